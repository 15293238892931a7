package account

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/lang/extract"
	"greppy/index/resolve"
	"greppy/index/store"
	"greppy/index/text"
	"greppy/schema/limits"
)

// unparsedFiles are those that may name code in ways that no facts record.
type unparsedFiles struct {
	// text can be searched: markup, configuration, and code that was skipped.
	text []int
	// large is text too, but more likely data, and slow to search.
	large []int
	// opaque is code that cannot: it is binary, or unreadable.
	opaque []facts.FileID
}

// unparsed lists those that may spell a name.
func (a *Accountant) unparsed(name string) unparsedFiles {
	return onceForNamesakes(a, name, unparsedKey(name), func() unparsedFiles {
		if candidates, narrowed := a.markup.Holding(name); narrowed {
			return unparsedAmong(a.src, candidates)
		}
		return a.allUnparsed()
	})
}

func unparsedAmong(src Source, candidates []int) (files unparsedFiles) {
	for _, candidate := range candidates {
		id := facts.FileID(candidate)
		switch searchable := src.Skip(id) != store.Binary && src.Skip(id) != store.Unreadable; {
		case !isUnparsed(src, id):
		case searchable && src.Tree().Stamp(int(id)).Size > limits.MarkupFileBytes:
			files.large = append(files.large, int(id))
		case searchable:
			files.text = append(files.text, int(id))
		case IsCode(src.Path(id)):
			files.opaque = append(files.opaque, id)
		}
	}
	return files
}

// inUnparsedFiles searches for a name of the definition where there are no facts.
func (s *subject) inUnparsedFiles(name string) (uses []resolve.Use) {
	if s.isLocal() {
		return nil
	}
	if s.repeats != nil {
		return s.inText(name, s.markupNamingOwner(name))
	}
	files := s.unparsed(name)
	for _, id := range files.opaque {
		if raw, err := s.src.Read(id); err != nil || bytes.Contains(raw, []byte(name)) {
			uses = append(uses, s.guess(id, 0, 0, resolve.Unparsed, false))
		}
	}
	lines := onceForNamesakes(s.Accountant, name, linesKey(name), func() []text.Line { return s.linesWith(name, files.text) })
	return append(uses, s.inLines(name, lines)...)
}

func (s *subject) inText(name string, files []int) []resolve.Use {
	if s.isLocal() {
		return nil
	}
	return s.inLines(name, s.linesWith(name, files))
}

func (s *subject) inLines(name string, lines []text.Line) (uses []resolve.Use) {
	namingOwner := s.filesNamingOwner(lines)
	for _, line := range lines {
		id := facts.FileID(line.File)
		if IsCode(s.src.Path(id)) {
			if sees := lang.For(s.src.Path(id)).Sees(s.language); sees || s.isNamedOutside() {
				uses = append(uses, s.guess(id, int32(line.Number), int32(line.Start+1), resolve.Unparsed, !sees && !s.isDistinctive(name)))
			}
			continue
		}
		best, at := unrelated, 0
		for start, end := range extract.Words([]byte(line.Text), line.Start) {
			if line.Text[start:end] != name || s.hasFactAt(id, name, line.Number, start+1) {
				continue
			}
			if v := s.judgeMarkup(id, line.Text, start, end, namingOwner[id]); v > best {
				best, at = v, start
			}
		}
		if best != unrelated {
			uses = append(uses, s.guess(id, int32(line.Number), int32(at+1), resolve.InMarkup, best == weak || isDocumentation(s.src.Path(id))))
		}
	}
	return uses
}

// filesNamingOwner finds those of the files with these lines that also name the definition's type.
func (s *subject) filesNamingOwner(lines []text.Line) map[facts.FileID]bool {
	if s.owner == "" || len(lines) == 0 {
		return nil
	}
	var files []int
	for _, line := range lines {
		files = append(files, line.File)
	}
	naming := map[facts.FileID]bool{}
	for _, line := range s.linesWith(s.owner, slices.Compact(files)) {
		naming[facts.FileID(line.File)] = true
	}
	return naming
}

// hasFactAt reports whether a place is the definition itself, or is in the code of a file that has both code and markup.
func (s *subject) hasFactAt(id facts.FileID, name string, line, col int) bool {
	if id == s.sym.File && int(s.Line) == line {
		return true
	}
	if language := lang.Named(s.src.Language(id)); !s.src.Parsed(id) || language == nil || !language.Sees(s.language) || language.Rules == nil {
		return false
	}
	f := s.src.Facts(id)
	for _, key := range [...]string{name, facts.CodeKey(name), facts.StringKey(name)} {
		for range f.RefsAt(key, int32(line), int32(col)) {
			return true
		}
	}
	for _, d := range f.Named(name) {
		if int(d.Line) == line && int(d.Col) == col {
			return true
		}
	}
	return false
}

// judgeMarkup judges a word by its line alone, since the formats are many.
//
//	<a onclick="save()">              strong: it is called
//	handler: shop.cart.save           strong if the path fits
//	{{ cart.total }}                  strong for a method, a distinctive name, or if the file names its type
//	<result property="total"/>        strong for a distinctive name, or if the file names its type
//	description: save the cart        prose
func (s *subject) judgeMarkup(file facts.FileID, line string, start, end int, namesOwner bool) verdict {
	name, before, after := line[start:end], line[:start], line[end:]
	isCalled := strings.HasPrefix(after, "(") && (s.Kind.Callable() || s.Kind.IsType())
	isSelected := strings.HasSuffix(before, ".")
	token, at := tokenAround(line, start, end)
	kind, qualifier, _ := extract.ClassifyText([]byte(token), at, at+len(name), true)
	isPlainCall := isCalled && !s.isMember() && !isSelected
	isBeside := path.Dir(s.src.Path(file)) == path.Dir(s.src.Path(s.sym.File)) // as assembly is
	likely := namesOwner || s.isDistinctive(name)
	switch {
	case isComment(before):
		return unrelated
	case isPlainCall && (isBeside || s.isNamedOutside()):
		return strong
	case !s.isNamedOutside():
		// A linker can set even a private variable, by its whole path.
		if kind == facts.InPath && qualifier != "" && s.judgePath("", qualifier) == strong {
			return strong
		}
		return unrelated
	case isCalled, inTemplate(before):
		return strongIf(likely || isSelected && s.Kind.Callable())
	case kind == facts.InPath:
		return max(s.judgePath(name, qualifier), strongIf(namesOwner))
	case strings.Trim(token, ":@$#*&!") != name: // part of a file name, or of words with hyphens
		return unrelated
	case standsAlone(line[:start-at], after):
		return strongIf(likely)
	case s.isDistinctive(name): // as an argument of a command
		return weak
	}
	return unrelated
}

// isNamedOutside reports whether a template, a build file or a framework's settings could name the definition.
func (s *subject) isNamedOutside() bool {
	return s.isReflected() || s.Is(facts.Exported) || s.language.Spelling.Strings == descriptor.StringsAreData && !s.Is(facts.Private)
}

// tokenAround widens a word to what stands between spaces, quotes and brackets, and gives its offset in that.
func tokenAround(line string, start, end int) (token string, at int) {
	const delimiters = " \t\"'`<>=,;()[]{}"
	from := strings.LastIndexAny(line[:start], delimiters) + 1
	to := end + strings.IndexAny(line[end:]+" ", delimiters)
	return line[from:to], start - from
}

func isComment(before string) bool {
	before = strings.TrimSpace(before)
	return slices.ContainsFunc([]string{"# ", "## ", "//", "<!--", "-- ", "/*", "* "}, func(mark string) bool {
		return strings.HasPrefix(before+" ", mark)
	})
}

// inTemplate reports whether a line has opened an expression of a template, and not closed it.
func inTemplate(before string) bool {
	for _, marks := range [...][2]string{{"{{", "}}"}, {"{%", "%}"}, {"<%", "%>"}, {"${", "}"}, {"#{", "}"}, {"={", "}"}, {"<?", "?>"}} {
		if open := strings.LastIndex(before, marks[0]); open >= 0 && !strings.Contains(before[open:], marks[1]) {
			return true
		}
	}
	return false
}

// standsAlone reports whether a word is a whole key, value or item, and not one of a sentence.
func standsAlone(before, after string) bool {
	before, after = strings.TrimRight(before, " \t"), strings.TrimLeft(after, " \t")
	opens := before == "" || strings.ContainsAny(before[len(before)-1:], "\"'`=:<>,[({-")
	closes := after == "" || strings.ContainsAny(after[:1], "\"'`=:<>,])}/;#")
	return opens && (closes || strings.HasSuffix(before, "<"))
}
