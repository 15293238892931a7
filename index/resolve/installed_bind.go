package resolve

import (
	"cmp"
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve/installed"
)

// LibraryResolver binds references and paths to definitions in installed libraries. It serves one goroutine.
type LibraryResolver struct {
	Files *installed.Files
	// plain stops at the repository's edge, and deep goes on.
	plain, deep *Binder
}

// Libraries makes a resolver over the same repository and its libraries. Several may share files, each of which is parsed once.
func (r *Resolver) Libraries(files *installed.Files) *LibraryResolver {
	languages := withLibraries{r.languages, files, map[*Rules]*Rules{}}
	return &LibraryResolver{Files: files, plain: r.acquire(), deep: New(files, languages).acquire()}
}

// Reset forgets what was bound, so that a missing library is met, and noted, again.
func (l *LibraryResolver) Reset() {
	l.deep = New(l.Files, l.deep.languages).acquire()
	l.Files.TakeMissing()
}

// Binder sees the repository's files and the libraries'.
func (l *LibraryResolver) Binder() *Binder { return l.deep }

// Followed returns the rules of a file's language if its imports can be followed into libraries, and else nil.
func (r *Resolver) Followed(path string) *Rules {
	if rules := r.languages.RulesAt(path); rules != nil && rules.Libraries != nil {
		return rules
	}
	return nil
}

// LibraryBinding is what a name means in the libraries.
type LibraryBinding struct {
	// Targets are the declarations of one thing, or for a Guess of each that it might be.
	Targets   []facts.Sym
	Certainty Certainty
	// Open says that the receiver's type is not known, so that any member of that name may be meant.
	Open bool
	// Ours says that the reference means one of the repository's definitions.
	Ours bool
}

// ask makes a file the one whose project chooses the libraries, and reports whether its language has any.
func (l *LibraryResolver) ask(file facts.FileID) bool {
	if !l.Files.Holds(file) {
		l.Files.Asker = file
	}
	return l.deep.rules(file).libraries != nil
}

// Bind resolves a reference of the repository's. It has no targets if the reference means one of the repository's own definitions.
func (l *LibraryResolver) Bind(file facts.FileID, ref facts.Ref) LibraryBinding {
	b := l.deep
	if !l.ask(file) {
		return LibraryBinding{}
	}
	if l.isOurs(file, ref) {
		return LibraryBinding{Ours: true}
	}
	f, name := b.bind(file, &ref), nameNode(b.File(file), ref.Node)
	q := b.queryOf(file, name, name.Space)
	switch {
	case slices.ContainsFunc(f.hits, func(h hit) bool { return !inLibrary(h.sym) }):
		f.Open = f.Open || l.IsOnFuture(file, ref)
		return l.installedPart(file, f)
	case name.Op == facts.OpMember:
		binding := l.guessMember(name.A, q)
		binding.Open = binding.Open && (f.Open || f.Value.IsForeign() || len(f.hits) > 0)
		return binding
	case name.Op == facts.OpName && len(f.hits) > 0: // the model's
		return l.installedPart(file, b.rules(file).libraries.Global(b, q))
	}
	return LibraryBinding{}
}

// isOurs reports whether a reference means one of the repository's definitions, whatever the libraries have. A method
// that our trait gives to a library's type yields to one of the type's own.
func (l *LibraryResolver) isOurs(file facts.FileID, ref facts.Ref) bool {
	own := l.plain.binding(file, &ref)
	mayYield := func(sym facts.Sym) bool { return l.plain.Def(sym).Trait != "" && l.plain.OwnerOf(sym).fromLibrary() }
	return len(own.Targets) > 0 && (own.Certainty != Guess || own.Among) && !slices.ContainsFunc(own.Targets, mayYield)
}

// IsOnFuture reports whether a member is taken from a call of an async function. The binder gives that the type of the awaited
// result, whose members are not the future's.
func (l *LibraryResolver) IsOnFuture(file facts.FileID, ref facts.Ref) bool {
	b := l.deep
	name := nameNode(b.File(file), ref.Node)
	call := b.File(file).Node(name.A)
	if name.Op != facts.OpMember || call.Op != facts.OpCall || b.inBags(Top(file)) {
		return false
	}
	l.ask(file)
	callee := b.Eval(file, call.A)
	return callee.is(callable) && b.Def(callee.hits[0].sym).Is(facts.Async)
}

// IsMemberRef reports whether a reference follows a receiver or a qualifier.
func IsMemberRef(f *facts.File, ref facts.Ref) bool {
	return nameNode(f, ref.Node).Op == facts.OpMember
}

// guessMember goes by the models, where the source did not give the receiver's type. A model merges similar types, so this is a guess.
func (l *LibraryResolver) guessMember(receiver facts.NodeID, q Query) LibraryBinding {
	b, r := l.deep, l.deep.rules(q.From)
	name := cmp.Or(b.libraryType(q.From, receiver), l.plain.libraryType(q.From, receiver))
	var binding LibraryBinding
	if name != "" {
		binding = l.installedPart(q.From, b.Member(b.installedType(r, name, nil), q))
	}
	open := len(binding.Targets) == 0
	if guesser, ok := r.libraries.(memberGuesser); ok && open {
		binding = l.installedPart(q.From, Definitions(guesser.Likely(b, name, q)...))
	}
	binding.Certainty, binding.Open = Guess, open
	return binding
}

// libraryType names the type of a node's value, or of what that points at, if it is a library's and has no source.
func (b *Binder) libraryType(file facts.FileID, node facts.NodeID) string {
	for _, v := range b.Eval(file, node).Alternatives() {
		if v.ours() && b.rules(file).Subtyping == Traits {
			v = b.deref(file, v)
		}
		if name := b.libraryName(v); name != "" {
			return name
		}
	}
	return ""
}

// AtTop binds a path such as strings.Builder.Grow as it would be at the top of a file.
func (l *LibraryResolver) AtTop(file facts.FileID, path []string) LibraryBinding {
	if !l.ask(file) {
		return LibraryBinding{}
	}
	return l.Along(file, l.deep.InScope(Top(file), Query{From: file, Name: path[0]}, nil), path[1:])
}

// InImported finds a member of the type that one of a file's imports names.
func (l *LibraryResolver) InImported(file facts.FileID, imported *facts.Def, member string) LibraryBinding {
	if !l.ask(file) {
		return LibraryBinding{}
	}
	b := l.deep
	typ := b.ValueOf(b.lookup(file, imported.Type, facts.Types))
	q := Query{From: file, Name: member}
	if guesser, ok := b.rules(file).libraries.(memberGuesser); ok && typ.namedForeign() { // a macro declares it
		return l.installedPart(file, Definitions(guesser.Likely(b, typ.name, q)...))
	}
	if !typ.is(static) {
		return LibraryBinding{}
	}
	f := b.Member(b.instantiate(typ, nil), q)
	f.hits = kept(f.hits, func(h hit) bool { return !b.Def(h.sym).Is(facts.Static) })
	return l.installedPart(file, f)
}

// Global binds a path whose first name needs no import.
func (l *LibraryResolver) Global(file facts.FileID, path []string) LibraryBinding {
	if !l.ask(file) {
		return LibraryBinding{}
	}
	return l.Along(file, l.deep.rules(file).libraries.Global(l.deep, Query{From: file, Name: path[0]}), path[1:])
}

// Imported binds a path within a module, as if the file had imported that.
func (l *LibraryResolver) Imported(file facts.FileID, specifier string, path []string) LibraryBinding {
	if !l.ask(file) {
		return LibraryBinding{}
	}
	if m := l.deep.rules(file).libraries.Import(l.deep, Top(file), specifier); m.is(module) {
		return l.Along(file, Found{Value: m}, path)
	}
	return LibraryBinding{}
}

// Along takes one member after another from what was found.
func (l *LibraryResolver) Along(from facts.FileID, f Found, members []string) LibraryBinding {
	b := l.deep
	for _, name := range members {
		owner := b.ValueOf(f)
		f = b.Member(owner, Query{From: from, Name: name})
		if len(f.hits) == 0 && f.Value == nil && owner.compound() { // Array is a type, and a value with other members
			f = b.Member(b.instantiate(owner, nil), Query{From: from, Name: name})
		}
	}
	return l.installedPart(from, f)
}

// installedPart keeps what a lookup found in the libraries. It is sure only if that is one thing, and all that was found.
func (l *LibraryResolver) installedPart(from facts.FileID, f Found) (binding LibraryBinding) {
	b, sure := l.deep, !f.Ambiguous && !f.Open
	for _, h := range f.hits {
		if !b.isInstalled(h.sym) || !b.Def(h.sym).Addressable() {
			sure = sure && (inLibrary(h.sym) || b.isInstalled(h.sym))
			continue
		}
		sure = sure && !l.Files.InDoubt(h.sym.File)
		syms := []facts.Sym{h.sym}
		if follower, ok := b.rules(from).libraries.(stubFollower); ok {
			if source := follower.Described(b, h.sym); len(source) > 0 {
				syms = source
			}
		}
		binding.Targets = append(binding.Targets, kept(syms, func(sym facts.Sym) bool { return !slices.Contains(binding.Targets, sym) })...)
	}
	if !sure || len(l.Things(binding.Targets)) > 1 {
		binding.Certainty = Guess
	}
	return binding
}

// Things groups declarations by the thing that they declare: overloads, or the parts of a merged interface.
func (l *LibraryResolver) Things(syms []facts.Sym) (groups [][]facts.Sym) {
	b := l.deep
	isSame := func(x, y facts.Sym) bool {
		merged := b.rules(x.File).MergesDeclarations && b.Dir(x.File) == b.Dir(y.File)
		return (x.File == y.File || merged) && b.File(x.File).Qualified(x.Def) == b.File(y.File).Qualified(y.Def)
	}
	for _, sym := range syms {
		at := slices.IndexFunc(groups, func(group []facts.Sym) bool { return isSame(group[0], sym) })
		if at < 0 {
			groups = append(groups, []facts.Sym{sym})
		} else if !slices.Contains(groups[at], sym) {
			groups[at] = append(groups[at], sym)
		}
	}
	return groups
}

// IsDeclaration reports whether a library's definition has only the types of code that stands elsewhere.
func (l *LibraryResolver) IsDeclaration(sym facts.Sym) bool {
	d, ok := l.deep.rules(sym.File).libraries.(declarer)
	return ok && d.DeclaresPackage(l.Files.Path(sym.File))
}
