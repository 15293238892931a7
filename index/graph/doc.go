package graph

import (
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"greppy/index/facts"
	"greppy/schema"
	"greppy/schema/limits"
)

// Doc is Symbol.Doc for a caller that holds the file's text itself.
func Doc(text []byte, d *facts.Def) string {
	raw := strings.TrimSpace(strings.ToValidUTF8(string(cut(text, d.DocStart, d.DocEnd)), "\uFFFD"))
	body, quoted := unquote(raw)
	var lines []string
	signatures := false // RDoc lists them in a paragraph of their own
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		if !quoted {
			line = withoutMarkers(line)
		}
		switch line {
		case ":call-seq:", "call-seq:":
			signatures = true
		case "":
			signatures = false
		}
		if !signatures && !isDirective(line) {
			lines = append(lines, line)
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// unquote takes the quotes, and what introduces them, off a docstring.
func unquote(raw string) (body string, quoted bool) {
	if strings.HasPrefix(raw, "@") {
		_, raw, _ = strings.Cut(raw, " ") // @doc, @moduledoc
	}
	literal := strings.TrimLeft(raw, "rRuUbBsS~")
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		if body, ok := strings.CutPrefix(literal, quote); ok {
			return strings.TrimSuffix(body, quote), true
		}
	}
	return raw, false
}

func withoutMarkers(line string) string {
	if strings.HasPrefix(line, "#[") {
		return "" // an attribute among the lines of a Rust doc comment
	}
	if trimmed, ok := strings.CutSuffix(line, "*/"); ok {
		line = strings.TrimRight(trimmed, "*")
	}
	for _, marker := range [][2]string{{"//", "/!<"}, {"/*", "*!<"}, {"*", ""}, {"#", "#:"}, {"--", "-["}} {
		if rest, ok := strings.CutPrefix(line, marker[0]); ok {
			return strings.TrimSpace(strings.TrimLeft(rest, marker[1]))
		}
	}
	return strings.TrimSpace(line)
}

// isDirective reports whether a comment line speaks to a tool.
func isDirective(line string) bool {
	return slices.ContainsFunc([]string{
		"go:", "nolint", "lint:", "+build", "eslint-", "biome-ignore", "prettier-ignore", "@ts-", "@__", "noqa", "type: ignore",
		"pylint:", "rubocop:", "shellcheck ", "NOLINT",
	}, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
}

// FirstSentence returns the opening sentence of a doc comment, as plain text on one line.
func FirstSentence(doc string) string {
	var words []string
	for line := range strings.Lines(doc) {
		line = strings.TrimSpace(line)
		if rest, ok := strings.CutPrefix(line, "@deprecated"); ok && len(words) == 0 {
			line = "Deprecated:" + rest
		}
		for _, tag := range []string{"@brief ", "\\brief ", "@description ", "@summary ", "@internal "} {
			line = strings.TrimPrefix(line, tag)
		}
		if len(words) > 0 && (endsParagraph(line) || len(words) > limits.HintBytes) || startsSection(line) {
			break
		}
		if !endsParagraph(line) || strings.HasPrefix(line, "<p>") {
			words = append(words, strings.Fields(line)...)
		}
	}
	text := Plain(strings.Join(words, " "))
	return clip(strings.TrimRight(text[:sentenceEnd(text)], " :"), limits.HintBytes)
}

// endsParagraph is true of blank lines, rules and underlines.
func endsParagraph(line string) bool {
	hasWords := strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	isRule := !hasWords && len(line) != 1
	return isRule || strings.HasPrefix(line, "<p>") || line == "/"
}

// startsSection is true of the tags, headings and examples that follow a summary.
func startsSection(line string) bool {
	return slices.ContainsFunc([]string{
		"@", ":param", ":return", ":raise", ":meta", ".. ", "```", ">>>", "# ", "Args:", "Returns:", "<pre>", "<ul>", "<param", "TODO", "FIXME",
	}, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
}

func sentenceEnd(text string) int {
	depth, code := 0, false
	for at, r := range text {
		switch r {
		case '`':
			code = !code
		case '(':
			depth++
		case ')':
			depth = max(0, depth-1)
		case '。':
			return at + utf8.RuneLen(r)
		case '.', '!', '?':
			word := strings.ToLower(text[strings.LastIndexByte(text[:at], ' ')+1 : at])
			abbreviated := slices.Contains([]string{"e.g", "i.e", "eg", "ie", "vs", "cf", "a.k.a", "approx", "..", ""}, word)
			if strings.HasPrefix(text[at+1:], " ") && depth == 0 && !code && !abbreviated {
				return at + 1
			}
		}
	}
	return len(text)
}

// Plain removes the markup of Javadoc, JSDoc, reStructuredText, Markdown and XML
// comments. It is written by hand because compiling patterns would cost a query
// more than all its hints do.
func Plain(text string) string {
	var b strings.Builder
	for text != "" {
		shown, size := markup(text)
		if size == 0 {
			shown, size = text[:1], 1
		}
		b.WriteString(shown)
		text = text[size:]
	}
	return schema.Squeeze(html.UnescapeString(strings.ReplaceAll(b.String(), "``", "`")))
}

// markup reads the markup that text starts with, and returns what it shows and its length.
func markup(text string) (shown string, size int) {
	switch text[0] {
	case '{': // {@code x}, {@link Type#member}
		if inner, _, ok := strings.Cut(text, "}"); ok && strings.HasPrefix(text, "{@") {
			_, shown, _ = strings.Cut(inner, " ")
			return strings.ReplaceAll(strings.TrimPrefix(shown, "#"), "#", "."), len(inner) + 1
		}
	case ':': // :class:`~flask.Flask`
		if role, rest, ok := strings.Cut(text[1:], ":`"); ok && role != "" && strings.Trim(role, "abcdefghijklmnopqrstuvwxyz:") == "" {
			return "`", len(text) - len(strings.TrimLeft(rest, "~.!"))
		}
	case '[': // [text](target), [`Type`]
		if label, rest, ok := strings.Cut(text[1:], "]"); ok {
			target, _, closed := strings.Cut(rest, ")")
			if closed && strings.HasPrefix(rest, "(") && strings.ContainsAny(target, "/:#") {
				return label, len(label) + len(target) + 3
			} else if strings.HasPrefix(label, "`") {
				return label, len(label) + 2
			}
		}
	case '<':
		if tag, _, ok := strings.Cut(text[1:], ">"); ok {
			switch name, rest, _ := strings.Cut(strings.Trim(tag, "/"), " "); name {
			case "see", "paramref", "typeparamref":
				_, quoted, _ := strings.Cut(rest, `"`)
				return strings.TrimRight(quoted, `" `), len(tag) + 2
			case "p", "br", "summary":
				return " ", len(tag) + 2
			case "a", "b", "i", "c", "em", "strong", "code", "tt":
				return "", len(tag) + 2
			}
		}
	}
	return "", 0
}
