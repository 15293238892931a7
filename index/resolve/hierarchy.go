package resolve

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// IsSubtype reports whether a value of one type can stand for another, by what it declares or by its methods.
func (r *Resolver) IsSubtype(typ, target facts.Sym) bool {
	b := r.acquire()
	defer r.release(b)
	return b.isSubtype(typ, target)
}

// LibrarySupertypes names what a type extends or implements outside the repository, other than the root of all types.
func (r *Resolver) LibrarySupertypes(typ facts.Sym) (names []string) {
	b := r.acquire()
	defer r.release(b)
	for super := range b.ancestryOf(typ).others {
		if name := b.libraryName(super); name != "" && name != library.Object && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
