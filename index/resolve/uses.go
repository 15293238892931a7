// Package resolve binds references to definitions, as a compiler would, from the
// facts of source files alone.
//
// Nothing is bound ahead of time. A query takes the references that are spelled
// like its subject and evaluates each against the current facts, so an updated
// index cannot answer differently from a fresh one. Scopes (scope.go), types
// (eval.go, generics.go), members (member.go), calls (call.go, overload.go) and
// dispatch (dispatch.go) are shared by all languages; a language adds one file of
// rules (see rules.go and lookups.go) and a model of its standard containers (package
// library). The languages from C to Bash share one set of rules: namespaces.go,
// outward.go, extensions.go, signatures.go, rivals.go and blocks.go. Java, Kotlin and
// Scala meet in jvm.go and jvmnames.go.
package resolve

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"greppy/index/facts"
)

// Certainty says how firmly a reference is bound.
type Certainty uint8

// The certainties, firmest first.
const (
	Exact    Certainty = iota // bound by scope, import or receiver type
	Dispatch                  // reaches it through an interface, trait or overridden method
	Guess                     // has its name, and a receiver that is unknown
)

// String is the certainty as records spell it.
func (c Certainty) String() string { return [...]string{"exact", "dispatch", "guess"}[c] }

// Use is a reference to a definition.
type Use struct {
	File      facts.FileID
	Ref       facts.Ref
	Certainty Certainty
}

// Resolver answers questions about one state of a repository. It is safe for
// concurrent use, and gets faster as it is asked more.
type Resolver struct {
	project
	mu   sync.Mutex
	idle []*binder
}

// New makes a resolver. It does no work until it is asked something.
func New(src facts.Source) *Resolver { return &Resolver{project: project{src: src}} }

func (r *Resolver) acquire() *binder {
	r.mu.Lock()
	defer r.mu.Unlock()
	if n := len(r.idle); n > 0 {
		b := r.idle[n-1]
		r.idle = r.idle[:n-1]
		return b
	}
	return &binder{project: &r.project, files: make([]*facts.File, r.src.Len())}
}

func (r *Resolver) release(b *binder) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.idle = append(r.idle, b)
}

func (b *binder) spellingOf(sym facts.Sym) spelling {
	d := b.def(sym)
	s := spelling{rules: b.rules(sym.File), name: d.Name, file: -1}
	if !s.rules.embedding {
		return s
	}
	s.bare = !b.isMember(sym)
	// No other package can import a command or a test.
	unimportable := b.file(sym.File).Package == "main" || strings.HasSuffix(b.src.Path(sym.File), "_test.go")
	if !d.Is(facts.Exported) || s.bare && unimportable {
		s.private, s.dir = true, b.dir(sym.File)
	}
	return s
}

// Uses lists every reference that does or may mean sym, by file and line. It
// includes those under another name that an import gave it.
func (r *Resolver) Uses(sym facts.Sym) []Use {
	b := r.acquire()
	defer r.release(b)
	d := b.def(sym)
	judge := func(s *site) (Certainty, bool) { return b.judge(sym, s) }
	uses := r.collect(b, sym, judge)
	if d.Kind == facts.Constructor || d.Kind == facts.Method && d.Name == b.rules(sym.File).applies {
		uses = append(uses, r.constructions(b, sym)...)
	}
	return ordered(uses)
}

func ordered(uses []Use) []Use {
	place := func(x, y Use) int {
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Ref.Line, y.Ref.Line), cmp.Compare(x.Ref.Col, y.Ref.Col))
	}
	slices.SortStableFunc(uses, func(x, y Use) int { return cmp.Or(place(x, y), cmp.Compare(x.Certainty, y.Certainty)) })
	return slices.CompactFunc(uses, func(x, y Use) bool { return place(x, y) == 0 })
}

// collect judges the sites that are spelled like sym, or like any alias of it.
func (r *Resolver) collect(b *binder, sym facts.Sym, judge func(*site) (Certainty, bool)) (uses []Use) {
	d, queue := b.def(sym), []spelling{b.spellingOf(sym)}
	importable := !queue[0].rules.embedding && (!b.isMember(sym) || d.Kind == facts.Variant)
	scanned := map[facts.FileID]bool{}
	findAliases := func(file facts.FileID) {
		if importable && !scanned[file] {
			scanned[file] = true
			for _, alias := range b.aliases(file, sym) {
				if !slices.Contains(queue, alias) {
					queue = append(queue, alias)
				}
			}
		}
	}
	for _, name := range b.translations(sym) {
		queue = append(queue, spelling{rules: queue[0].rules, name: name, file: -1})
	}
	spelled := len(queue) // the rest are aliases
	findAliases(sym.File)
	for i := 0; i < len(queue); i++ {
		visit := func(s *site) {
			certainty, ok := judge(s)
			if !ok || i >= spelled && certainty == Guess || s.file == sym.File && s.ref.Line == d.Line && s.ref.Col == d.Col {
				return
			}
			if uses = append(uses, Use{s.file, s.ref, certainty}); certainty == Exact && s.ref.Relation != facts.AsCall {
				findAliases(s.file)
			}
		}
		r.sites(b, queue[i]).concerning(b, sym, visit)
	}
	return uses
}

// aliases lists the other names that a file's imports and exports give to sym.
func (b *binder) aliases(file facts.FileID, sym facts.Sym) (names []spelling) {
	f, r := b.file(file), b.rules(file)
	for i := range f.Defs {
		d := &f.Defs[i]
		if d.Kind != facts.Import || d.Name == "*" || d.Name == "_" {
			continue
		}
		n := f.Node(d.Type)
		if n.Name == d.Name || !slices.ContainsFunc(b.lookup(file, d.Type, facts.Any).hits, func(h hit) bool { return h.sym == sym }) {
			continue
		}
		alias := spelling{rules: r, name: d.Name, file: -1}
		if d.Name == facts.WholeExport {
			alias.name = facts.DefaultExport
		}
		if r.objects && !d.Is(facts.Exported) && d.Parent == facts.NoDef {
			alias.file = file
		}
		names = append(names, alias)
	}
	return names
}

// judge says whether a site uses sym, and how surely.
func (b *binder) judge(sym facts.Sym, s *site) (Certainty, bool) {
	is := func(h hit) bool { return h.sym == sym }
	reached := func(h hit) bool { return b.dispatches(h, sym) }
	switch {
	case slices.ContainsFunc(s.hits, is) && !s.ambiguous:
		return Exact, true
	case slices.ContainsFunc(s.hits, is), slices.ContainsFunc(s.maybe, is):
		return Guess, true
	case slices.ContainsFunc(s.hits, reached):
		if s.ambiguous {
			return Guess, true
		}
		return Dispatch, true
	}
	return Guess, s.open && b.plausible(sym, s.file, &s.ref)
}

// constructions lists the places that run a constructor by naming a class.
func (r *Resolver) constructions(b *binder, constructor facts.Sym) (uses []Use) {
	class := b.parent(constructor)
	if owner := b.ownerOf(constructor); owner.is(instance) {
		class = owner.sym
	}
	judge := func(s *site) (Certainty, bool) {
		if s.ref.Relation != facts.AsCall {
			return 0, false
		}
		if len(s.hits) == 0 {
			return Guess, b.mayConstruct(s, class, constructor)
		}
		hits, sure := b.constructed(s)
		runs, language := slices.ContainsFunc(hits, func(h hit) bool { return h.sym == constructor }), b.rules(s.file)
		if s.ambiguous && language.shared() != nil || !sure && language.overloads {
			return Guess, runs
		}
		return Exact, runs
	}
	classes := []facts.Sym{class}
	if !b.rules(class.File).overloads || b.def(constructor).Kind == facts.Method {
		classes = append(classes, b.subtypes(class)...)
	}
	for _, class := range classes {
		uses = append(uses, r.collect(b, class, judge)...)
	}
	for _, s := range r.sites(b, spelling{rules: b.rules(class.File), name: facts.Unspelled, file: -1}).all {
		if certainty, ok := judge(s); ok {
			uses = append(uses, Use{s.file, s.ref, certainty})
		}
	}
	return uses
}

// mayConstruct reports whether a call such as `new(x)`, whose class is unknown, could run a
// constructor. Nearly any could, so the file must name the class or the call a label.
func (b *binder) mayConstruct(s *site, class, constructor facts.Sym) bool {
	r := b.rules(s.file)
	if s.ref.Name != facts.Unspelled || !s.open || r.shared() == nil || !r.overloads || b.def(constructor).Kind != facts.Constructor {
		return false
	}
	named := s.file == class.File || slices.Contains(b.src.Mentioning(b.def(class).Name), s.file) ||
		slices.ContainsFunc(b.passed(arguments{s.file, b.file(s.file).Node(s.ref.Node).B}), labelled)
	return named && r.shared().suits(b, hit{sym: constructor}, s.file, &s.ref)
}

// constructed is the constructors that a call of a class may run.
func (b *binder) constructed(s *site) (hits []hit, sure bool) {
	class := b.valueOf(found{hits: s.hits})
	if hits = b.applied(class); hits == nil {
		hits = b.constructors(b.instantiate(class, nil))
	}
	if class.is(union) && b.rules(s.file).shared() != nil { // copies, of which one is meant
		for _, part := range class.args {
			hits = append(hits, b.constructors(b.instantiate(part, nil))...)
		}
	}
	if hits == nil {
		return nil, false
	}
	f := found{hits: hits, ambiguous: len(hits) > 1}
	if n := b.file(s.file).Node(s.ref.Node); n.Op == facts.OpCall {
		hits, sure = b.choose(hits, arguments{s.file, n.B})
		f = found{hits: hits, ambiguous: !sure}
	}
	f = b.rules(s.file).settle(b, s.file, &s.ref, f)
	return f.hits, !f.ambiguous
}

// EmbeddedUses lists the selectors that name a Go type as an embedded field. They
// are no uses of the type, but they must be renamed with it.
func (r *Resolver) EmbeddedUses(typ facts.Sym) (uses []Use) {
	b := r.acquire()
	defer r.release(b)
	embeds := func(h hit) bool {
		d := b.def(h.sym)
		return d.Is(facts.Embedded) && slices.ContainsFunc(b.lookup(h.sym.File, b.file(h.sym.File).Node(d.Type).A, facts.Any).hits,
			func(h hit) bool { return h.sym == typ })
	}
	selectors := b.spellingOf(typ)
	selectors.bare = false
	for _, s := range r.sites(b, selectors).all {
		if slices.ContainsFunc(s.hits, embeds) {
			uses = append(uses, Use{s.file, s.ref, Exact})
		}
	}
	return uses
}
