package browser

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"greppy/schema"
	"greppy/schema/limits"
)

// mask is what stands for a secret. page/dom.js uses the same.
const mask = "••••"

// secrets keeps the values of --from-env and --value-stdin out of a session's
// output, wherever the page echoes them: in text, markup, a URL, JSON or a log.
type secrets struct {
	mu      sync.Mutex
	values  []string
	pattern *regexp.Regexp
}

var errTooManySecrets = schema.Errorf(schema.ExitWebLimit, "the session's secrets are too many to be masked; close it, and start another")

// add fails if the value could not be masked, and it must then not reach the page.
func (s *secrets) add(value string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	value = strings.TrimSpace(value)
	if value == "" || slices.Contains(s.values, value) {
		return nil
	}
	values := append(slices.Clip(s.values), value)
	var forms []string
	for _, value := range values {
		forms = append(forms, boundedPattern(value, escapedForms), boundedPattern(base64.RawStdEncoding.EncodeToString([]byte(value)), regexp.QuoteMeta))
	}
	// Case is ignored for the sake of hex digits, and of pages that change it.
	pattern, err := regexp.Compile("(?i)" + strings.Join(forms, "|"))
	if err != nil {
		return errTooManySecrets // and not err, which quotes the pattern
	}
	pattern.Longest()
	s.values, s.pattern = values, pattern
	return nil
}

// boundedPattern gives a long value a pattern for its two ends and whatever is between them.
// One for all of it would take minutes to compile.
func boundedPattern(value string, pattern func(string) string) string {
	const end = 256
	if len(value) <= limits.WebSecretBytes {
		return pattern(value)
	}
	return pattern(strings.ToValidUTF8(value[:end], "")) + "(?s:.*)" + pattern(strings.ToValidUTF8(value[len(value)-end:], ""))
}

// escapedForms returns a pattern for a value in which each character may be
// escaped or not, since no two encoders agree on which to escape. That for a&b also
// matches a%26b, a%2526b, a&amp;b, a&#38;b and a\u0026b.
func escapedForms(value string) string {
	entities := map[rune]string{'&': "|&amp;", '<': "|&lt;", '>': "|&gt;", '"': "|&quot;", '\'': "|&apos;"}
	var pattern strings.Builder
	for i, word := range strings.Fields(value) {
		if i > 0 {
			pattern.WriteString(`(?:[\s\p{Z}+]|%20|%0[9AD]|\\[nrt]|&nbsp;)*`)
		}
		for _, r := range word {
			if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
				pattern.WriteRune(r)
				continue
			}
			percent := ""
			for _, b := range []byte(string(r)) {
				percent += fmt.Sprintf("%%(?:25)*%02x", b)
			}
			fmt.Fprintf(&pattern, `(?:\\*%s|%s|\\u%04x|&#0*%d;|&#x0*%x;%s)`, regexp.QuoteMeta(string(r)), percent, r, r, r, entities[r])
		}
	}
	return pattern.String()
}

// scrub masks the secrets in every string of an outcome.
func (s *secrets) scrub(outcome *Outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pattern != nil {
		s.walk(reflect.ValueOf(outcome))
	}
}

// occurIn reports whether text holds one of the secrets, in any of its forms.
func (s *secrets) occurIn(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pattern != nil && s.pattern.MatchString(text)
}

// masked returns text with the secrets replaced.
func (s *secrets) masked(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pattern == nil {
		return text
	}
	return s.hide(text)
}

func (s *secrets) hide(text string) string { return s.pattern.ReplaceAllLiteralString(text, mask) }

// walk goes by reflection so that a field added later cannot be forgotten.
func (s *secrets) walk(v reflect.Value) {
	switch value := v.Interface().(type) {
	case []byte:
		return
	case json.RawMessage:
		hidden := []byte(s.hide(string(value)))
		if !json.Valid(hidden) {
			hidden, _ = json.Marshal(string(hidden))
		}
		v.SetBytes(hidden)
		return
	case map[string]string:
		for key, text := range value {
			value[key] = s.hide(text)
		}
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(s.hide(v.String()))
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			s.walk(v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			s.walk(v.Index(i))
		}
	case reflect.Struct:
		// These hold greppy's own words, which a short secret must not garble.
		own := []string{"Type", "Ref", "Verb", "Outcome", "Event", "Change", "States", "Name", "Staged"}
		for field, value := range v.Fields() {
			if !slices.Contains(own, field.Name) {
				s.walk(value)
			}
		}
	}
}
