package resolve

import (
	"cmp"
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve/repo"
)

// Use is a reference to a definition.
type Use struct {
	File      facts.FileID
	Ref       facts.Ref
	Certainty Certainty
	Why       Why // of a Guess
	// Weak marks a guess that only spells the name, in a string or in markup. Text folds those away.
	Weak bool
}

// IsReference reports whether the use is a reference in the facts under the definition's own name, and no mere word.
func (u Use) IsReference() bool {
	return u.Why == "" || slices.Contains([]Why{UnknownReceiver, LibraryReceiver, UnresolvedImport, WrongArity}, u.Why) || u.Why == InMacro && u.Ref.Node != 0
}

// Uses lists every reference that does or may mean sym, by file and line. It
// includes those under another name that an import gave it.
func (r *Resolver) Uses(sym facts.Sym) []Use { return r.UsesBeyond(sym, nil) }

// UsesBeyond is Uses, but may leave out the dispatched and guessed ones that a namesake was given.
func (r *Resolver) UsesBeyond(sym facts.Sym, given *Given) []Use {
	b := r.acquire()
	defer r.release(b)
	d := b.Def(sym)
	uses := r.collect(b, sym, given, func(s *site) (Use, bool) { return b.judge(sym, s) })
	if d.Kind == facts.Constructor || d.Kind == facts.Method && d.Name == b.rules(sym.File).Words.Apply {
		uses = append(uses, r.constructions(b, sym)...)
	}
	return ordered(uses)
}

// ordered sorts uses by place, and keeps the firmest of each.
func ordered(uses []Use) []Use {
	slices.SortStableFunc(uses, func(x, y Use) int { return cmp.Or(byPlace(x, y), cmp.Compare(x.Certainty, y.Certainty)) })
	return slices.CompactFunc(uses, func(x, y Use) bool { return byPlace(x, y) == 0 })
}

func byPlace(x, y Use) int {
	return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Ref.Line, y.Ref.Line), cmp.Compare(x.Ref.Col, y.Ref.Col))
}

// collect judges the sites that are spelled like sym, or like any alias of it.
func (r *Resolver) collect(b *Binder, sym facts.Sym, given *Given, judge func(*site) (Use, bool)) []Use {
	uses := b.useBuffer[:0]
	d, queue := b.Def(sym), []spelling{b.spellingOf(sym)}
	importable := queue[0].rules.Subtyping != Embedding && (!b.IsMember(sym) || d.Kind == facts.Variant)
	scanned, queued := map[facts.FileID]bool{}, map[spelling]bool{queue[0]: true}
	findAliases := func(file facts.FileID) {
		if !importable || scanned[file] {
			return
		}
		scanned[file] = true
		for _, alias := range b.aliases(file, sym) {
			if !queued[alias] {
				queue, queued[alias] = append(queue, alias), true
			}
		}
	}
	for _, name := range b.translations(sym) {
		queue = append(queue, anywhere(queue[0].rules, name))
	}
	firstAlias := len(queue)
	findAliases(sym.File)
	for i := 0; i < len(queue); i++ {
		r.sites(b, queue[i]).concerning(b, sym, given, func(s *site) bool {
			use, ok := judge(s)
			isItself := s.file == sym.File && s.ref.Line == d.Line && s.ref.Col == d.Col
			merelySpelled := use.Certainty == Guess && use.Why != UnresolvedImport && !has(s.maybe, sym)
			if !ok || isItself || i >= firstAlias && merelySpelled {
				return false
			}
			uses = append(uses, use)
			if use.Certainty == Exact && s.ref.Relation != facts.AsCall {
				findAliases(s.file)
			}
			return true
		})
	}
	b.useBuffer = uses
	return append([]Use(nil), uses...)
}

// aliases lists the other names that a file's imports and exports give to sym.
func (b *Binder) aliases(file facts.FileID, sym facts.Sym) []spelling {
	f, r := b.File(file), b.rules(file)
	return remember(b, &b.renamed, file, func() (names map[facts.Sym][]spelling) {
		for i := range f.Defs {
			d := &f.Defs[i]
			if d.Kind != facts.Import || d.Name == facts.Wildcard || d.Name == "_" {
				continue
			}
			if f.Node(d.Type).Name == d.Name {
				continue
			}
			alias := anywhere(r, d.Name)
			if d.Name == facts.WholeExport {
				alias.name = facts.DefaultExport
			}
			if r.Typing == PropertyBags && !d.Is(facts.Exported) && d.Parent == facts.NoDef {
				alias.file = file
			}
			for _, h := range b.lookup(file, d.Type, facts.Any).hits {
				store(&names, h.sym, append(names[h.sym], alias))
			}
		}
		return names
	})[sym]
}

func (s *site) use(certainty Certainty) Use {
	use := Use{File: s.file, Ref: s.ref, Certainty: certainty}
	if certainty == Guess {
		use.Why = UnknownReceiver
	}
	return use
}

// judge says whether a site uses sym, and how surely.
func (b *Binder) judge(sym facts.Sym, s *site) (Use, bool) {
	switch {
	case has(s.hits, sym) && !s.Ambiguous:
		return s.use(Exact), true
	case has(s.hits, sym), has(s.maybe, sym):
		use := s.use(Guess)
		isMisfit := func(h hit) bool { return h.sym == sym && h.misfit }
		if slices.ContainsFunc(s.hits, isMisfit) || slices.ContainsFunc(s.maybe, isMisfit) {
			use.Why = WrongArity
		}
		return use, true
	case slices.ContainsFunc(s.hits, func(h hit) bool { return b.dispatches(h, sym) }):
		if s.Ambiguous {
			return s.use(Guess), true
		}
		return s.use(Dispatch), true
	case !s.Open:
		return Use{}, false
	}
	why, ok := b.plausible(sym, s.file, &s.ref)
	if why == UnknownReceiver && s.Value.isThirdParty() {
		why = LibraryReceiver
	}
	return Use{File: s.file, Ref: s.ref, Certainty: Guess, Why: why}, ok
}

// constructions lists the places that run a constructor by naming a class.
func (r *Resolver) constructions(b *Binder, constructor facts.Sym) (uses []Use) {
	class := b.Parent(constructor)
	if owner := b.OwnerOf(constructor); owner.is(instance) {
		class = owner.sym
	}
	judge := func(s *site) (Use, bool) {
		if s.ref.Relation != facts.AsCall {
			return Use{}, false
		}
		if len(s.hits) == 0 {
			return s.use(Guess), b.mayConstruct(s, class, constructor)
		}
		hits, certainty := b.constructorsRun(s)
		return s.use(certainty), has(hits, constructor)
	}
	classes := []facts.Sym{class}
	inherited := !b.rules(class.File).overloadsByType() || b.Def(constructor).Kind == facts.Method
	if inherited {
		classes = append(classes, b.subtypes(class)...)
	}
	for _, class := range classes {
		uses = append(uses, r.collect(b, class, nil, judge)...)
	}
	unnamed := r.unnamedConstructions(b, b.rules(class.File))
	for _, s := range slices.Concat(unnamed[constructor], unnamed[NoSym]) {
		if use, ok := judge(s); ok {
			uses = append(uses, use)
		}
	}
	return uses
}

// constructorsRun lists those that a call of a known class runs.
func (b *Binder) constructorsRun(s *site) ([]hit, Certainty) {
	hits, sure := b.constructed(s)
	if s.Ambiguous || !sure && b.rules(s.file).overloadsByType() {
		return hits, Guess
	}
	return hits, Exact
}

type unnamedKey struct{ *Rules }

// unnamedConstructions has the calls such as `super(x)` by the constructors that they run, and under NoSym those of an unknown class.
func (r *Resolver) unnamedConstructions(b *Binder, rules *Rules) map[facts.Sym][]*site {
	all := r.sites(b, anywhere(rules, facts.Unspelled)).all
	return repo.Once(r.repo, unnamedKey{rules}, func() (byConstructor map[facts.Sym][]*site) {
		for _, s := range all {
			hits := []hit{{sym: NoSym}}
			if len(s.hits) > 0 {
				hits, _ = b.constructed(s)
			}
			for _, h := range hits {
				store(&byConstructor, h.sym, append(byConstructor[h.sym], s))
			}
		}
		return byConstructor
	})
}

// mayConstruct reports whether a call such as `new(x)`, whose class is unknown, could run a
// constructor. Nearly any could, so the file must name the class or the call a label.
func (b *Binder) mayConstruct(s *site, class, constructor facts.Sym) bool {
	if s.ref.Name != facts.Unspelled || !s.Open {
		return false
	}
	if !b.rules(s.file).overloadsByType() || b.Def(constructor).Kind != facts.Constructor {
		return false
	}
	named := s.file == class.File || slices.Contains(b.Mentioning(b.Def(class).Name), s.file) ||
		slices.ContainsFunc(b.passed(arguments{s.file, b.File(s.file).Node(s.ref.Node).B}), labelled)
	return named && b.takesCall(hit{sym: constructor}, s.file, &s.ref)
}

// EmbeddedUses lists the selectors that name a type as an embedded field. They are no
// uses of the type, but they must be renamed with it.
func (r *Resolver) EmbeddedUses(typ facts.Sym) (uses []Use) {
	b := r.acquire()
	defer r.release(b)
	embeds := func(h hit) bool {
		d := b.Def(h.sym)
		return d.Is(facts.Embedded) && has(b.lookup(h.sym.File, b.File(h.sym.File).Node(d.Type).A, facts.Any).hits, typ)
	}
	selectors := b.spellingOf(typ)
	selectors.bare = false
	for _, s := range r.sites(b, selectors).all {
		if slices.ContainsFunc(s.hits, embeds) {
			uses = append(uses, s.use(Exact))
		}
	}
	return uses
}
