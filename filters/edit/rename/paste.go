package rename

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"greppy/filters/edit/splice"
	"greppy/index/facts"
)

// paster names a C macro that can put the old name together with ##, from words that some macro is given. Such a use
// spells the name nowhere.
func (r *renamer) paster() string {
	chain := regexp.MustCompile(`\w+(?:[ \t]*##[ \t]*\w+)+`)
	for id, content := range r.filesWith("##") {
		for _, span := range chain.FindAllStringIndex(content, -1) {
			if parts := r.pasted(parametersBefore(content[:span[0]]), content[span[0]:span[1]]); len(parts) > 0 && r.areArguments(id, parts) {
				return fmt.Sprintf("the macro at %s:%d, which pastes it together", r.src.Path(id), splice.LineOf(content, span[0]))
			}
		}
	}
	return ""
}

// parametersBefore lists the parameters of the last macro that a text starts.
func parametersBefore(text string) []string {
	_, head, _ := strings.Cut(text[max(strings.LastIndex(text, "define "), 0):], "(")
	head, _, _ = strings.Cut(head, ")")
	return strings.FieldsFunc(head, func(c rune) bool { return strings.ContainsRune(", \t\r\n\\", c) })
}

// pasted gives the arguments with which a chain such as `uv_ ## kind ## _t` becomes the old name.
func (r *renamer) pasted(parameters []string, chain string) []string {
	pattern, literal := "", false
	for part := range strings.SplitSeq(chain, "##") {
		if part = strings.TrimSpace(part); slices.Contains(parameters, part) {
			pattern += `(\w+)`
		} else {
			pattern, literal = pattern+part, literal || part != "_"
		}
	}
	if found := regexp.MustCompile("^" + pattern + "$").FindStringSubmatch(r.old); literal && found != nil {
		return found[1:]
	}
	return nil
}

// areArguments reports whether each word is given to a macro, in the file or in a header.
func (r *renamer) areArguments(file facts.FileID, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool {
		argument := regexp.MustCompile(`\b[A-Z][A-Z0-9_]*\((?:[^()\n]*,)?\s*` + word + `\s*[,)]`)
		for id, content := range r.filesWith(word) {
			if (id == file || isHeader(r.src.Path(id)) || isHeader(r.src.Path(file))) && argument.MatchString(content) {
				return false
			}
		}
		return true
	})
}
