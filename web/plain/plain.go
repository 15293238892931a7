// Package plain fetches a URL without a browser, under the same address rules.
package plain

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"greppy/index/bom"
	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/policy"
)

const maxRedirects = 20

// A Response is text, decoded to UTF-8.
type Response struct {
	URL    string // after redirects
	Status int
	Type   string // the media type, without parameters
	Body   string
}

// Get fetches a URL that a page in the zone from has led to. Errors carry exit
// codes, and quote nothing that the server chose.
func Get(ctx context.Context, guard *policy.Guard, rawURL string, from policy.Zone) (*Response, error) {
	return GetUpTo(ctx, guard, rawURL, from, limits.WebDocumentBytes)
}

// GetUpTo is Get with another limit on the size, in bytes.
func GetUpTo(ctx context.Context, guard *policy.Guard, rawURL string, from policy.Zone, limit int) (*Response, error) {
	response, err := get(ctx, guard, rawURL, from, limit)
	if refusal, ok := errors.AsType[*policy.Refusal](err); ok {
		return nil, schema.Errorf(schema.ExitWebPolicy, "refused: %s", refusal.Reason)
	}
	switch _, coded := errors.AsType[*schema.Error](err); {
	case err == nil || coded:
		return response, err
	case ctx.Err() != nil:
		return nil, schema.Errorf(schema.ExitWebTimeout, "no answer in time").Try("the same command with a longer --timeout")
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	// net/http quotes a malformed reply after saying what is wrong with it.
	cause, _, _ := strings.Cut(err.Error(), ` "`)
	return nil, schema.Errorf(schema.ExitWebEngine, "the page did not load: %s", schema.Defang(cause))
}

func get(ctx context.Context, guard *policy.Guard, rawURL string, from policy.Zone, limit int) (*Response, error) {
	zone, err := guard.Check(ctx, from, rawURL)
	if err != nil {
		return nil, err
	}
	client := http.Client{
		Transport: &http.Transport{
			DialContext:       func(ctx context.Context, _, endpoint string) (net.Conn, error) { return guard.Dial(ctx, endpoint) },
			ForceAttemptHTTP2: true, DisableKeepAlives: true,
		},
		CheckRedirect: func(next *http.Request, via []*http.Request) (err error) {
			if len(via) > maxRedirects {
				return errors.New("too many redirects")
			}
			zone, err = guard.Check(ctx, zone, next.URL.String())
			return err
		},
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, rawURL, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; greppy/"+schema.Version+")")
	request.Header.Set("Accept", "text/html, */*;q=0.8")
	request.Header.Set("Accept-Language", "en, *;q=0.5")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(body) > limit {
		return nil, schema.Errorf(schema.ExitWebLimit, "the page is larger than %d MiB", limit>>20)
	}
	declared, sniffed := response.Header.Get("Content-Type"), http.DetectContentType(body)
	if !strings.HasPrefix(sniffed, "text/") && !strings.HasPrefix(declared, "text/") {
		return nil, ErrNotText
	}
	// Only the first kilobyte is sniffed, which takes most UTF-8 for Latin-1.
	if encoding, _, certain := charset.DetermineEncoding(body, declared); certain || !utf8.Valid(body) {
		if body, err = encoding.NewDecoder().Bytes(body); err != nil {
			return nil, err
		}
	}
	mediaType, _, _ := mime.ParseMediaType(cmp.Or(declared, sniffed))
	return &Response{response.Request.URL.String(), response.StatusCode, mediaType, bom.Trim(string(body))}, nil
}

// ErrNotText is the error for an image, a PDF or another binary file.
var ErrNotText = schema.Errorf(schema.ExitWebArtifact, "that is a binary file, not a page")
