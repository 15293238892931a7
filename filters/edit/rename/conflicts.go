package rename

import (
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
)

// checkCollisions refuses a name that is taken where the group is declared, or where it is imported.
//
//	from impl import save   # cannot become go
//	def go(): pass
func (r *renamer) checkCollisions() error {
	importers, scopes, inFile := r.importers(), r.byScope(r.group), map[facts.FileID][]descriptor.Definition{}
	for _, d := range r.group {
		inFile[d.Sym.File] = append(inFile[d.Sym.File], d)
	}
	for _, other := range r.named(r.name) {
		if other.Kind > facts.Import && other.Kind != facts.TypeParam {
			continue // blocks declare no name of their own
		}
		meetsImport := importers[other.Sym.File] && other.Parent == facts.NoDef
		collides := func(d descriptor.Definition) bool { return r.collide(d, other) }
		if meetsImport || slices.ContainsFunc(scopes[r.scopeKey(other)], collides) || slices.ContainsFunc(inFile[other.Sym.File], collides) {
			return refuse("it would collide with %s", describe(r.src, other.Sym))
		}
	}
	return nil
}

// importers are the files that import the definition under its own name.
func (r *renamer) importers() map[facts.FileID]bool {
	files := map[facts.FileID]bool{}
	for _, use := range r.uses {
		if use.Ref.Relation != facts.AsImport || use.Certainty != resolve.Exact {
			continue
		}
		for _, d := range r.src.Facts(use.File).Named(r.old) {
			if d.Kind == facts.Import {
				files[use.File] = true
			}
		}
	}
	return files
}

// collide reports whether other, which has the new name, rules it out for d.
func (r *renamer) collide(d, other descriptor.Definition) bool {
	switch {
	case holdsFor(r.rules.Scopes.Conflict, d, other):
		return true
	case r.mayShareName(d.Def, other.Def):
		return false
	case !r.rules.CompleteFacts && (r.mayOverride(d, other) || r.mayOverride(other, d)):
		return true
	}
	return r.sameScope(d, other)
}

// checkCaseCollisions refuses a name that differs from a neighbour's only in case, where the language ignores that.
//
//	function post() {}   // cannot become FLUSH
//	function flush() {}
func (r *renamer) checkCaseCollisions() error {
	for _, d := range r.group {
		if !r.ignoresCase(d.Def) {
			continue
		}
		for id, other := range d.File.Definitions() {
			isNeighbour := id != d.Sym.Def && other.Parent == d.Parent
			if isNeighbour && strings.EqualFold(other.Name, r.name) && !r.mayShareName(d.Def, other) {
				return refuse("it would collide with %s, as %s ignores case", describe(r.src, facts.Sym{File: d.Sym.File, Def: id}), r.language.Name)
			}
		}
	}
	return nil
}

// checkStaysExported refuses a name that would hide the definition from a package that needs it.
//
//	package main
//	var d store.Disk   // Disk cannot become disk
func (r *renamer) checkStaysExported() error {
	if !holds(r.names.IsExported, r.old) || holds(r.names.IsExported, r.name) {
		return nil
	}
	first := r.group[0]
	inOtherPackage := func(id facts.FileID) bool {
		return r.src.Facts(id).Package != first.File.Package || path.Dir(r.src.Path(id)) != path.Dir(first.Path)
	}
	for _, d := range r.group {
		if inOtherPackage(d.Sym.File) {
			return refuse("%s is not exported, and %s is in another package", r.name, describe(r.src, d.Sym))
		}
	}
	for _, use := range r.uses {
		if use.Certainty == resolve.Exact && inOtherPackage(use.File) {
			return refuse("%s is not exported, and %s:%d is in another package", r.name, r.src.Path(use.File), use.Ref.Line)
		}
	}
	return nil
}
