package rename

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
)

// collectGroup finds all that must keep the same name as a definition, and their uses. Each new member may bring more.
func (r *renamer) collectGroup(first descriptor.Definition) {
	r.grouped = map[facts.Sym]bool{}
	r.join(first)
	namesakes, ties, choice := r.byScope(r.named(r.old)), r.tiesByMember(), &choice{}
	given, followed := &resolve.Given{}, map[followedUse]bool{}
	for i, redeclared := 0, 0; i < len(r.group); i++ {
		d := r.group[i]
		if descriptor.IsMember(d.Def) {
			r.join(r.defs(r.resolver.Relatives(d.Sym))...)
			for _, members := range ties[d.Sym] {
				r.join(r.defs(*members)...)
				*members = nil
			}
			r.join(r.chosenNamesakes(d, choice)...)
		}
		uses := r.resolver.UsesBeyond(d.Sym, given)
		if r.rules.Scopes.TypesNameFields && d.Kind.IsType() {
			uses = slices.Concat(uses, r.resolver.EmbeddedUses(d.Sym))
		}
		for _, use := range uses {
			if key := (followedUse{keyOf(use.File, use.Ref), use.Certainty, descriptor.IsMember(d.Def)}); !followed[key] {
				followed[key] = true
				r.follow(d, use)
			}
		}
		// Redeclarations are sought pair by pair, so they wait until nothing else brings more.
		for ; i == len(r.group)-1 && redeclared <= i; redeclared++ {
			r.joinRedeclarations(r.group[redeclared], namesakes)
		}
	}
}

// followedUse is all about a use that decides what it brings into the group.
type followedUse struct {
	refKey
	certainty resolve.Certainty
	ofMember  bool
}

func (r *renamer) follow(d descriptor.Definition, use resolve.Use) {
	if r.rules.CompleteFacts {
		r.join(r.otherTargets(d, use)...)
	} else if targets, isCertain := r.overloadTargets(use); isCertain {
		r.join(targets...)
		use.Certainty = resolve.Exact
	}
	r.uses = append(r.uses, use)
}

func (r *renamer) join(defs ...descriptor.Definition) {
	for _, d := range defs {
		if !r.grouped[d.Sym] && d.Name == r.old && d.Kind != facts.Import {
			r.grouped[d.Sym], r.group = true, append(r.group, d)
		}
	}
}

func (r *renamer) inGroup(s facts.Sym) bool { return r.grouped[s] }

// scopeKey is the same for all definitions that may stand in one scope.
func (r *renamer) scopeKey(d descriptor.Definition) string {
	if r.rules.CompleteFacts {
		return d.Container()
	}
	return ""
}

func (r *renamer) byScope(defs []descriptor.Definition) map[string][]descriptor.Definition {
	scopes := map[string][]descriptor.Definition{}
	for _, d := range defs {
		scopes[r.scopeKey(d)] = append(scopes[r.scopeKey(d)], d)
	}
	return scopes
}

// joinRedeclarations tries the namesakes in a definition's scope, and a type's constructors. It drops those that no other
// definition need try.
func (r *renamer) joinRedeclarations(d descriptor.Definition, namesakes map[string][]descriptor.Definition) {
	keys := []string{r.scopeKey(d)}
	if r.rules.CompleteFacts && d.Kind.IsType() {
		keys = append(keys, d.Name)
	}
	for _, key := range keys {
		namesakes[key] = slices.DeleteFunc(namesakes[key], func(other descriptor.Definition) bool {
			if !r.inGroup(other.Sym) && r.isRedeclaration(d, other) {
				r.join(other)
			}
			isNever := other.Kind != facts.Constructor && (r.rules.OverloadsApart || !other.Visible())
			return isNever || r.inGroup(other.Sym)
		})
	}
}

// isRedeclaration reports whether a namesake declares the same thing as d: it is its constructor, an overload stub, a
// getter's setter, or a copy for another platform.
func (r *renamer) isRedeclaration(d, other descriptor.Definition) bool {
	isItsConstructor := other.Kind == facts.Constructor && other.Sym.File == d.Sym.File && other.Parent == d.Sym.Def
	switch {
	case isItsConstructor:
		return true
	case r.rules.OverloadsApart, !other.Visible(), r.mayShareName(d.Def, other.Def):
		return false
	case r.rules.CompleteFacts:
		return r.sameScope(d, other) && other.Trait == d.Trait
	}
	return r.isRedeclarationByNamespace(d, other)
}

// otherTargets lists all that a use of d means. That may be several definitions: those of a union's members, or of
// different platforms.
//
//	function greet(pet: Cat | Dog) {
//		pet.speak()   // ties Cat.speak to Dog.speak
//	}
func (r *renamer) otherTargets(d descriptor.Definition, use resolve.Use) []descriptor.Definition {
	if r.rules.OverloadsApart || use.Ref.Name != r.old || use.Certainty != resolve.Exact {
		return nil
	}
	// The shorthand `{a}` means both a field and a variable, which need not keep one name.
	return slices.DeleteFunc(r.defs(r.resolver.Bind(use.File, use.Ref).Targets), func(target descriptor.Definition) bool {
		return descriptor.IsMember(target.Def) != descriptor.IsMember(d.Def)
	})
}

// overloadTargets lists all that a use may mean, if it surely means one of them. Renaming them together leaves no call
// with the wrong name, whichever overload it meant. A use that is a definition's own name, as a prototype's is, brings
// that definition too.
//
//	void scale(int by);
//	void scale(double by);
//	scale(unknown());
func (r *renamer) overloadTargets(use resolve.Use) (targets []descriptor.Definition, isCertain bool) {
	if use.Ref.Name != r.old || use.Certainty == resolve.Dispatch {
		return nil, false
	}
	binding := r.resolver.BindAmong(use.File, use.Ref)
	mayBeAProgram := r.rules.Scopes.Files == descriptor.SourcedScripts
	if use.Certainty == resolve.Guess && (!binding.Among || mayBeAProgram) {
		return nil, false
	}
	targets = r.defs(binding.Targets)
	for _, d := range r.namedAt(use) {
		if d.Visible() {
			targets = append(targets, d)
		}
	}
	return targets, true
}

// namedAt lists the definitions of the old name whose own name is the place of a use.
func (r *renamer) namedAt(use resolve.Use) []descriptor.Definition {
	type namedKey facts.FileID
	return repo.Once(r.repo, namedKey(use.File), func() map[[2]int32][]descriptor.Definition {
		byPlace := map[[2]int32][]descriptor.Definition{}
		for id, d := range r.src.Facts(use.File).Named(r.old) {
			place := [2]int32{d.Line, d.Col}
			byPlace[place] = append(byPlace[place], r.def(facts.Sym{File: use.File, Def: id}))
		}
		return byPlace
	})[[2]int32{use.Ref.Line, use.Ref.Col}]
}

// sameScope reports whether two definitions stand in one scope, which may span files.
func (r *renamer) sameScope(a, b descriptor.Definition) bool {
	switch {
	case !r.rules.CompleteFacts:
		return r.sameNamespace(a, b)
	case a.Container() != b.Container():
		return false
	case a.Sym.File == b.Sym.File && a.Parent == b.Parent:
		return true
	case r.inOtherLanguage(b.Sym.File):
		return b.Kind.IsType() && r.namespace(a) == r.namespace(b)
	}
	return holdsFor(r.rules.Scopes.SameScope, a, b)
}

// mayShareName reports whether the language keeps two definitions of one scope in different name spaces. What an import
// brings is not known, so it may be in any.
func (r *renamer) mayShareName(a, b *facts.Def) bool {
	return a.Kind != facts.Import && b.Kind != facts.Import && holdsFor(r.rules.Scopes.MayShareName, a, b)
}
