package edit

import (
	"slices"
	"sort"
	"strings"

	"greppy/filters/edit/splice"
	"greppy/index/diff"
	"greppy/index/facts"
	"greppy/index/lang"
)

// callReader finds how far the calls of one document reach.
type callReader struct {
	*document
	starts []int
	refs   map[int32][]facts.Ref // by line
	// code is the text without its comments and strings, once it is needed.
	code []byte
}

func newCallReader(d *document, file *facts.File) *callReader {
	r := &callReader{document: d, starts: splice.LineStarts(d.text), refs: map[int32][]facts.Ref{}}
	if file != nil && !lang.IsWrapped(d.path) {
		for _, ref := range file.Refs(nil) {
			r.refs[ref.Line] = append(r.refs[ref.Line], ref)
		}
	}
	return r
}

// at lists the use at a line and a column. Without a column it lists all on the line.
func (r *callReader) at(line, col int) []facts.Ref {
	refs := r.refs[int32(line)]
	if col == 0 {
		return refs
	}
	from := func(col int) int { return sort.Search(len(refs), func(i int) bool { return int(refs[i].Col) >= col }) }
	return refs[from(col):from(col+1)]
}

func (r *callReader) offset(ref facts.Ref) int { return r.starts[ref.Line-1] + int(ref.Col) - 1 }

// onlyNames reports whether the uses at a place are imports or closing tags, which never have arguments.
func (r *callReader) onlyNames(line, col int) bool {
	refs := r.at(line, col)
	return len(refs) > 0 && !slices.ContainsFunc(refs, func(ref facts.Ref) bool {
		return ref.Relation != facts.AsImport && !strings.HasSuffix(r.beforePath(r.offset(ref)), "</")
	})
}

// beforePath is the text before a name and its qualifiers.
func (r *callReader) beforePath(name int) string {
	for name > 0 && (diff.IsWordByte(r.text[name-1]) || r.text[name-1] == '.') {
		name--
	}
	return r.text[:name]
}

// span covers the uses at a place, each from its name to the end of its arguments.
func (r *callReader) span(line, col int) (start, end int) {
	start, end = r.starts[line], r.starts[line-1]
	for _, ref := range r.at(line, col) {
		at := r.offset(ref)
		start, end = min(start, at), max(end, r.end(ref, at))
	}
	return start, end
}

// end is the offset after the arguments of the reference at an offset, which take these forms:
//
//	send(a)    send::<T>(a)    send!(a)    send(a) { b }    Mail{a: 1}    <Mail a={1} />    send a, b
func (r *callReader) end(ref facts.Ref, at int) int {
	r.blankProse()
	name := at
	for at < len(r.code) && (diff.IsWordByte(r.code[at]) || at == name || strings.IndexByte("$?!", r.code[at]) >= 0) {
		at++
	}
	if ref.Relation == facts.AsImport {
		return at
	}
	if r.isTag(name) && ref.Relation != facts.AsType {
		return r.pastTag(at)
	}
	end, isCall := at, ref.Relation == facts.AsCall
	for _, link := range []string{"::", "."} { // of send::<T>() and send?.()
		if rest, ok := strings.CutPrefix(r.ahead(at), link); ok && strings.IndexAny(rest, "<(") == 0 {
			at += len(link)
		}
	}
	if opener := r.next(at); opener == '<' && r.ahead(at)[0] == '<' || opener == '[' && isCall {
		at = r.pastBrackets(at)
	}
	if r.next(at) == '(' || r.next(at) == '[' && isCall {
		at = r.pastBrackets(at)
		end = at
	} else if isCall && r.next(at) != '{' {
		return r.pastBareArguments(end)
	}
	// A block is an argument only within a simple statement: that of `if ready() {` is none.
	if r.next(at) == '{' {
		isOnlyArgument := isCall && r.code[end-1] != ')'
		if past := r.pastBrackets(at); isOnlyArgument || past <= r.starts[min(int(ref.Statement.Last), len(r.starts)-1)] {
			return past
		}
	}
	return end
}

func (r *callReader) blankProse() {
	if r.code != nil {
		return
	}
	r.code = []byte(r.text)
	for _, span := range lang.Prose(r.path, []byte(r.text)) {
		for at := span[0]; at < span[1]; at++ {
			r.code[at] = '"'
		}
	}
	// A character, as in '(', is no prose.
	for at := 1; at+1 < len(r.code); at++ {
		if r.code[at-1] == '\'' && r.code[at+1] == '\'' && r.code[at] != ',' {
			r.code[at] = '"'
		}
	}
}

// ahead is a few bytes of code from an offset on.
func (r *callReader) ahead(at int) string { return string(r.code[at:min(at+3, len(r.code))]) }

// next is the first byte from an offset on that is no blank, or 0.
func (r *callReader) next(at int) byte {
	for ; at < len(r.code); at++ {
		if r.code[at] != ' ' && r.code[at] != '\t' {
			return r.code[at]
		}
	}
	return 0
}

// pastBrackets is the offset after the bracket that closes the next one, or at itself if none does.
func (r *callReader) pastBrackets(at int) int {
	opener, depth := r.next(at), 0
	closer := ")]}>"[strings.IndexByte("([{<", opener)]
	for i := at; i < len(r.code); i++ {
		switch c := r.code[i]; {
		case c == opener:
			depth++
		case c != closer, c == '>' && (r.code[i-1] == '-' || r.code[i-1] == '='):
		case depth == 1:
			return i + 1
		default:
			depth--
		}
	}
	return at
}

// isTag reports whether a name opens an element, as in `<Mail` or `<ui.Mail`.
func (r *callReader) isTag(name int) bool {
	name = len(r.beforePath(name))
	return name > 1 && r.code[name-1] == '<' && !diff.IsWordByte(r.code[name-2]) && r.code[name-2] != '<'
}

func (r *callReader) pastTag(at int) int {
	for ; at < len(r.code) && r.code[at] != '>'; at++ {
		if r.code[at] == '{' {
			at = max(r.pastBrackets(at)-1, at)
		}
	}
	return min(at+1, len(r.code))
}

// pastBareArguments reads to the end of the line, and on while a comma, a backslash or an open bracket says so.
func (r *callReader) pastBareArguments(at int) int {
	var last byte
	for ; at < len(r.code); at++ {
		switch c := r.code[at]; c {
		case '(', '[', '{':
			at, last = max(r.pastBrackets(at)-1, at), c
		case ')', ']', '}', ';':
			return at
		case '\n':
			if last != ',' && last != '\\' {
				return at
			}
		case '"':
			if !r.isCommentAt(at) {
				last = c
			}
			for at+1 < len(r.code) && r.code[at+1] == '"' {
				at++
			}
		case ' ', '\t', '\r':
		default:
			last = c
		}
	}
	return at
}

// isCommentAt reports whether the prose that starts at an offset is a comment, and no string.
func (r *callReader) isCommentAt(at int) bool { return strings.IndexByte("#/-", r.text[at]) >= 0 }
