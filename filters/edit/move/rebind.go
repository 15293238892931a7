package move

import (
	"cmp"
	"slices"

	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/moving"
	"greppy/index/resolve"
)

// site stands for the references that are spelled alike in one definition. Unlike an offset, it outlasts the move.
type site struct {
	file     *moving.File
	in, name string
}

// meaning is a top-level definition, by the path that it will have. The zero meaning is something of a library's.
type meaning struct{ path, name string }

// reference is one reference before the move.
type reference struct {
	site
	means meaning
	was   resolve.Use
}

// meanings binds the references that the move could disturb: all that moves, the names that it defines, and the bare
// names of the destination.
func (e *engine) meanings() (references []reference) {
	uses := e.MovedRefs()
	// A site may have a namesake too, whose meaning must be known as well.
	seen := map[site]bool{}
	for _, sym := range e.MovedDefs() {
		if !moving.IsTopLevel(e.before.Def(sym)) {
			continue
		}
		for _, use := range e.resolver.Uses(sym) {
			f := e.Open(use.File)
			if inFile := (site{file: f, name: use.Ref.Name}); !seen[inFile] {
				seen[inFile] = true
				for ref := range f.Indexed.RefsNamed(use.Ref.Name) {
					uses = append(uses, moving.UseOf(f, ref))
				}
			}
		}
	}
	for _, use := range append(uses, moving.UsesIn(e.To, e.Staying(e.To))...) {
		binding := e.Bind(use.File, use.Ref)
		r := reference{
			site: site{e.Home(use.File, use.At), e.NameOf(facts.Sym{File: use.File.ID, Def: use.In}), use.Name},
			was:  resolve.Use{File: use.File.ID, Ref: use.Ref, Certainty: resolve.Guess, Why: resolve.UnresolvedImport},
		}
		switch {
		case binding.Library && use.IsBare():
		case binding.Certainty == resolve.Exact && len(binding.Targets) > 0 && moving.IsTopLevel(e.before.Def(binding.Targets[0])):
			target := binding.Targets[0]
			r.means, r.name = meaning{e.newPath(target), e.NameOf(target)}, cmp.Or(e.renamed[target], r.name)
		default:
			continue
		}
		references = append(references, r)
	}
	return references
}

func (e *engine) newPath(sym facts.Sym) string {
	if e.MovesDef(sym) && !e.IsWholeFile() {
		return e.To.Path
	}
	if f := e.byID[sym.File]; f != nil {
		return f.Path
	}
	return e.src.Path(sym.File)
}

// rebind binds the same references in the draft. It refuses one that now means another definition, and lists those
// that no longer reach theirs.
//
//	def fresh(): return id(x)   # cannot go to a module that defines id
func (e *engine) rebind(references []reference) (lost []resolve.Use, err error) {
	resolver := lang.NewResolver(e.draft())
	after := resolver.Binder()
	had := map[site][]meaning{}
	for _, r := range references {
		if !slices.Contains(had[r.site], r.means) {
			had[r.site] = append(had[r.site], r.means)
		}
	}
	outcomes, refs, isRead := map[site]bool{}, map[site][]facts.Ref{}, map[site]bool{}
	for _, r := range references {
		id, ok := after.Lookup(r.file.Path)
		isLost, known := outcomes[r.site]
		if inFile := (site{file: r.file, name: r.name}); ok && !isRead[inFile] {
			isRead[inFile] = true
			for ref := range after.File(id).RefsNamed(r.name) {
				at := site{r.file, after.Def(facts.Sym{File: id, Def: ref.In}).Name, r.name}
				refs[at] = append(refs[at], ref)
			}
		}
		if !known && ok {
			if isLost, err = rebindSite(resolver, after, id, r.site, refs[r.site], had[r.site]); err != nil {
				return nil, err
			}
			outcomes[r.site] = isLost
		}
		if isLost && r.means != (meaning{}) {
			lost = append(lost, r.was)
		}
	}
	return lost, nil
}

// rebindSite reports whether a site has references left, of which fewer reach a definition than did.
func rebindSite(resolver *resolve.Resolver, after *resolve.Binder, id facts.FileID, s site, refs []facts.Ref, had []meaning) (isLost bool, err error) {
	unbound, bound := 0, 0
	for _, ref := range refs {
		binding := resolver.Bind(id, ref)
		if binding.Certainty != resolve.Exact || len(binding.Targets) == 0 {
			unbound++
			continue
		}
		meansTheSame := slices.ContainsFunc(binding.Targets, func(t facts.Sym) bool {
			return slices.Contains(had, meaning{after.Path(t.File), after.Def(t).Name})
		})
		switch target := binding.Targets[0]; {
		case meansTheSame:
			bound++
		case moving.IsTopLevel(after.Def(target)) && ref.Relation != facts.AsImport:
			return false, moving.Refuse("%s in %s would come to mean the one in %s", s.name, cmp.Or(s.in, s.file.Path), after.Path(target.File))
		}
	}
	return unbound > 0 && bound == 0, nil
}
