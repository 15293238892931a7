// Package sourcemaps leads from a place in a served script to the place in its source. A map is a page's
// content: it is fetched under the address rules, and nothing that it names is opened.
package sourcemaps

import (
	"context"
	"encoding/base64"
	"errors"
	"math"
	"net/url"
	"strings"

	"github.com/go-sourcemap/sourcemap"

	"greppy/index/bom"
	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/plain"
	"greppy/web/policy"
)

// A Map is the source map of one script.
type Map struct {
	consumer *sourcemap.Consumer
	base     *url.URL // what its sources are relative to
}

// A Place is a line of a source.
type Place struct {
	URL  string
	Line int
	Code string // as LineOf gives it; empty if the map does not hold the source
}

var errInvalid = errors.New("it is not a valid source map")

// Load gets the map that a script names, with the rights of the zone from.
func Load(ctx context.Context, guard *policy.Guard, from policy.Zone, scriptURL, mapURL string) (*Map, error) {
	base, err := url.Parse(scriptURL)
	if err != nil {
		return nil, errInvalid
	}
	if inline, ok := strings.CutPrefix(mapURL, "data:"); ok {
		text, err := decodeData(inline)
		if err != nil {
			return nil, errInvalid
		}
		return Parse(base, text)
	}
	if base, err = base.Parse(mapURL); err != nil {
		return nil, errInvalid
	}
	response, err := plain.GetUpTo(ctx, guard, base.String(), from, limits.WebSourceMapBytes)
	if err != nil {
		return nil, err
	}
	if response.Status >= 400 {
		return nil, schema.Errorf(schema.ExitWebEngine, "HTTP %d", response.Status)
	}
	return Parse(base, []byte(response.Body))
}

// decodeData returns the content of a data: URL, given what follows the colon.
func decodeData(rest string) ([]byte, error) {
	kind, data, _ := strings.Cut(rest, ",")
	if strings.HasSuffix(kind, ";base64") {
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(data, "="))
	}
	text, err := url.PathUnescape(data)
	return []byte(text), err
}

// Parse reads a map that came from base.
func Parse(base *url.URL, text []byte) (m *Map, err error) {
	// The library trusts a map's sections and indexes, and a page must not bring the runtime down.
	defer func() {
		if recover() != nil {
			m, err = nil, errInvalid
		}
	}()
	consumer, err := sourcemap.Parse("", text)
	if err != nil {
		return nil, errInvalid
	}
	return &Map{consumer, base}, nil
}

// Find takes a line from 1 and a column from 0. It fails for code that has no source, such as a bundler's own.
func (m *Map) Find(line, column int) (place Place, ok bool) {
	defer func() {
		if recover() != nil {
			ok = false
		}
	}()
	type position struct {
		source       string
		line, column int
	}
	lookUp := func(line, column int) (p position) {
		p.source, _, p.line, p.column, _ = m.consumer.Source(line, column)
		return p
	}
	found := lookUp(line, column)
	// For a line that has no mapping, the library answers with the last one above it.
	above := lookUp(line-1, math.MaxInt32)
	if found.source == "" || found.line < 1 || found == above && lookUp(line, math.MaxInt32) == above {
		return Place{}, false
	}
	place = Place{URL: found.source, Line: found.line, Code: LineOf(m.consumer.SourceContent(found.source), found.line)}
	if resolved, err := m.base.Parse(found.source); err == nil {
		place.URL = resolved.String()
	}
	return place, true
}

// LineOf returns a line of a text, from 1, in the form in which a source and a file are compared.
func LineOf(text string, number int) string {
	for line := range strings.Lines(bom.Trim(text)) {
		if number--; number == 0 {
			return schema.OneLine(line, limits.WebCodeChars)
		}
	}
	return ""
}
