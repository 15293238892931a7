package facts

import (
	"iter"
	"strings"
)

// A Word is a place that spells a name, and is no definition, reference, local or prose.
// With the references, the words are all the places where a file may use a name.
type Word struct {
	Line, Col int32
	Kind      WordKind
	// Context is, for a WholeString, the function or variable that it is given to, or
	// InSubscript. For InPath it is the part before, and empty on the first part.
	Context string
	// InAnnotation marks a string in an annotation, an attribute or a directive.
	InAnnotation bool
	Store        Store
}

// WordKind says where a word stands.
type WordKind uint8

// The kinds of word. They are stored in the place of a node's Space, so there can be eight.
const (
	InCode      WordKind = iota // in syntax that the extractor does not follow
	AsLabel                     // the size of `Box(size = 1)`
	InMacro                     // among a macro's tokens
	InGap                       // in a region that did not parse
	WholeString                 // "send"
	InPath                      // "mail.Mailer.send"
	InText                      // in a longer string that reads like code: "call mailer.send()"
)

// InSubscript is the context of the string in `table["size"]`.
const InSubscript = "[]"

// Marks set the words apart in the tables of names, so that nothing takes them for references. Plain
// strings have their own, since they are many, and most definitions cannot be reached through one.
const codeMark, stringMark = "'", `"`

// CodeKey is the name under which the words in code and in annotations are listed, by Words and by Source.Mentioning.
func CodeKey(name string) string { return codeMark + name }

// StringKey is CodeKey for the words in other strings.
func StringKey(name string) string { return stringMark + name }

func isWordKey(name string) bool {
	return strings.HasPrefix(name, codeMark) || strings.HasPrefix(name, stringMark)
}

// Words yields the words under a key, in source order.
func (f *File) Words(key string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for ref := range f.RefsNamed(key) {
			n := f.Node(ref.Node)
			kind := WordKind(n.Space)
			if !yield(Word{ref.Line, ref.Col, kind, n.Name, kind >= WholeString && strings.HasPrefix(key, codeMark), ref.Store}) {
				return
			}
		}
	}
}

// Word records the word in a span of the text.
func (b *Builder) Word(from, to int32, kind WordKind, context string) {
	if kind < WholeString {
		b.word(codeMark, from, to, kind, context)
	} else {
		b.word(stringMark, from, to, kind, context)
	}
}

// AnnotationWord is Word for a string that a compiler or a framework reads.
func (b *Builder) AnnotationWord(from, to int32, kind WordKind, context string) {
	b.word(codeMark, from, to, kind, context)
}

func (b *Builder) word(mark string, from, to int32, kind WordKind, context string) {
	b.refs = append(b.refs, b.wordSite(mark+string(b.text[from:to]), from, kind, context))
}

// WordAs is AnnotationWord for a name that the text spells in another way, as findByOwner spells owner.
func (b *Builder) WordAs(name string, at int32, kind WordKind, context string) {
	b.refs = append(b.refs, b.wordSite(codeMark+name, at, kind, context))
}

func (b *Builder) wordSite(key string, at int32, kind WordKind, context string) site {
	return site{
		name: b.names.ID(key), at: at, statement: span{at, at}, in: NoDef,
		node: b.Named(OpName, Space(kind), context, 0, 0), bits: uint8(AsValue), args: AnyArgs,
	}
}

// Explained reports, for each offset of the text, whether it is in a reference or in a definition's name. The result lasts until Finish.
func (b *Builder) Explained() []bool {
	b.explained = zeroed(b.explained, len(b.text)+1)
	explained := b.explained
	// mark takes the first byte on trust if told to, since a default import is not spelled as it is named.
	mark := func(at int32, name string, trusted bool) {
		from := min(max(int(at), 0), len(b.text))
		explained[from] = explained[from] || trusted
		if to := from + len(name); to <= len(b.text) && string(b.text[from:to]) == name {
			for i := from; i < to; i++ {
				explained[i] = true
			}
		}
	}
	for _, s := range b.refs {
		mark(s.at, b.names.Names[s.name], true)
	}
	for i := range b.Defs {
		// The name of an Impl block is a use of its type.
		if d := &b.Defs[i]; d.Kind != Impl {
			mark(d.NameAt, d.Name, d.Kind == Import)
		}
	}
	return explained
}

// Gaps lists the spans that did not parse.
func (b *Builder) Gaps() iter.Seq2[int32, int32] {
	return func(yield func(int32, int32) bool) {
		for _, gap := range b.gaps {
			if !yield(gap.from, min(gap.to, int32(len(b.text)))) {
				return
			}
		}
	}
}
