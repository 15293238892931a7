// Package external says what a name that a user wrote means in the repository's libraries, and how the repository uses those.
//
// A name is not a reference: `conn.close` may stand in ten places, and mean two things there. So the places that spell it are bound,
// and an answer is sure only if every one of them surely means it.
//
//	name.go     a name, and the places that spell it
//	find.go     the ways to read a name, in the order in which they are tried
//	tally.go    how the bindings of many places become one answer
//	own.go      when a definition of the repository's may not be the one that was meant
//	uses.go     the uses of a library's definition, and the library calls of one of ours
package external

import (
	"slices"
	"strings"
	"sync"

	"greppy/index/facts"
	"greppy/index/resolve"
	"greppy/index/resolve/installed"
	"greppy/schema/limits"
)

// Finder answers for one state of a repository. It serves one goroutine.
type Finder struct {
	Files     *installed.Files
	source    facts.Source // the repository's files alone
	resolver  *resolve.Resolver
	libraries func() *resolve.LibraryResolver
	// aliases has the last word of each name that Find was given.
	aliases []string
}

// New does no work until it is asked something.
func New(resolver *resolve.Resolver, files *installed.Files) *Finder {
	libraries := sync.OnceValue(func() *resolve.LibraryResolver { return resolver.Libraries(files) })
	return &Finder{Files: files, source: files.Source, resolver: resolver, libraries: libraries}
}

// Match is what a name may mean in the libraries.
type Match struct {
	// Things has the declarations of each thing, the most used first. The first Common of them are not rare.
	Things [][]facts.Sym
	Common int
	// Sure says that there is one thing, and that nothing speaks against it.
	Sure bool
	// Spelled says that the things are what the code means by these very words, and ByLastWord that they only share the last.
	Spelled, ByLastWord bool
	// Mostly says that the code means a library's definition by these words more often than one of the repository's.
	Mostly bool
	// Missing, where there are no things, is a library that might have had one.
	Missing *installed.Missing
}

// Find looks a name up as the repository's code would mean it.
func (f *Finder) Find(n Name) Match {
	f.libraries().Reset()
	f.aliases = append(f.aliases, n.last())
	sites := f.telling(n, f.spelled(n, f.everywhere(n)))
	spelled := f.poll(sites)
	if spelled.found() || n.line != 0 && len(sites) == 0 {
		match := f.match(spelled)
		match.Spelled, match.Mostly = true, spelled.lead > 0
		return match
	}
	// A library that these very words lead to explains why they could not be bound. One that a later reading meets may not,
	// and the last tries modules that exist nowhere.
	missing := f.Files.TakeMissing()
	t := f.qualified(n)
	if len(sites) == 0 {
		missing = f.Files.TakeMissing()
	}
	onlyMembers := len(sites) > 0 && !slices.ContainsFunc(sites, f.standsAlone)
	if !t.found() && (len(n.parts) > 1 || !onlyMembers) {
		t = f.unimported(n)
	}
	hasUnknownReceiver := onlyMembers && spelled.open && !strings.Contains(n.written, "::")
	mayBeMissing := missing != nil && len(n.parts) > 1
	byLastWord := !t.found() && hasUnknownReceiver && !mayBeMissing
	if byLastWord {
		t = f.byLastWord(n, sites)
	}
	if !t.found() {
		return Match{Missing: missing}
	}
	t.doubt = t.doubt || len(sites) > 0 // where the code has these words, they mean something else, or something unknown
	match := f.match(t)
	match.ByLastWord = byLastWord
	return match
}

// qualified takes the words before the last for a module or a type that the code uses.
func (f *Finder) qualified(n Name) (t tally) {
	if len(n.parts) == 1 {
		return t
	}
	for _, read := range []func(Name) tally{f.fromImports, f.inUsedType, f.byOwner, f.fromAnyImport} {
		if t = read(n); t.found() {
			break
		}
	}
	return t
}

// Code finds the code behind a declaration that has only its types, given the name that led to it.
func (f *Finder) Code(n Name, declaration facts.Sym) (facts.Sym, bool) {
	if !f.libraries().IsDeclaration(declaration) {
		return resolve.NoSym, false
	}
	f.Files.CodeOnly = true
	defer func() { f.Files.CodeOnly = false }()
	if match := New(f.resolver, f.Files).Find(n); match.Sure {
		return match.Things[0][0], true
	}
	return resolve.NoSym, false
}

// telling keeps the places that say most about a name: calls, if there are any, and for a word that stands alone
// somewhere, not the members of that name.
func (f *Finder) telling(n Name, sites []Site) []Site {
	if len(n.parts) == 1 && slices.ContainsFunc(sites, func(s Site) bool { return f.standsAlone(s) && isCall(s) }) {
		sites = slices.DeleteFunc(sites, func(s Site) bool { return !s.whole() })
	}
	if slices.ContainsFunc(sites, isCall) {
		sites = slices.DeleteFunc(sites, func(s Site) bool { return !isCall(s) })
	}
	return sites
}

func isCall(s Site) bool { return s.Ref.Relation == facts.AsCall }

// fromImports reads the name at the top of each file that mentions a part of it.
func (f *Finder) fromImports(n Name) tally {
	var files []facts.FileID
	for _, part := range n.parts {
		files = append(files, f.source.Mentioning(part)...)
	}
	slices.Sort(files)
	return f.atTopOf(n, slices.Compact(files))
}

// fromAnyImport finds strings.Cut where the code imports strings, and never cuts.
func (f *Finder) fromAnyImport(n Name) tally {
	if n.files != nil {
		return f.atTopOf(n, n.files)
	}
	var files []facts.FileID
	for id := range facts.FileID(min(f.source.Len(), limits.ImportScanFiles)) {
		files = append(files, id)
	}
	return f.atTopOf(n, files)
}

func (f *Finder) atTopOf(n Name, files []facts.FileID) (t tally) {
	for _, file := range f.asked(n, files) {
		t.add(f.libraries().AtTop(file, n.parts), true)
	}
	return t
}

// inUsedType finds Builder.Grow where the code uses strings.Builder.
func (f *Finder) inUsedType(n Name) (t tally) {
	owners := f.byOwner(Name{parts: n.qualifiers(), files: n.files})
	for _, typ := range f.match(owners).Things {
		t.add(f.libraries().Along(typ[0].File, resolve.Definitions(typ...), []string{n.last()}), true)
	}
	return t
}

// byOwner goes by the uses of the last word, and keeps what belongs to the type or package that was written before it.
func (f *Finder) byOwner(n Name) (t tally) {
	sites := shuffled(f.everywhere(n))
	for i, site := range sites {
		if i >= limits.MostLibrarySites || i >= limits.LibrarySites && t.found() {
			break
		}
		binding := f.libraries().Bind(site.File, site.Ref)
		binding.Targets = slices.DeleteFunc(binding.Targets, func(sym facts.Sym) bool { return !f.belongs(sym, n.qualifiers()) })
		binding.Certainty = resolve.Exact // the user has said whose it is
		t.add(binding, true)
	}
	return t
}

// belongs reports whether some words lead to a definition, through its file's path and its owners.
func (f *Finder) belongs(sym facts.Sym, wanted []string) bool {
	b := f.libraries().Binder()
	owners := strings.Split(b.File(sym.File).Qualified(sym.Def), "::")
	owners = owners[:len(owners)-1]
	if len(wanted) > 0 && b.IsMember(sym) && (len(owners) == 0 || owners[len(owners)-1] != wanted[len(wanted)-1]) {
		return false
	}
	path := strings.FieldsFunc(f.Files.Path(sym.File), func(r rune) bool { return strings.ContainsRune("/.@", r) })
	for _, part := range append(path, owners...) {
		if len(wanted) > 0 && part == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// unimported reads the name as a global's, or as a module's and then a member's, for one file of each language.
func (f *Finder) unimported(n Name) (t tally) {
	for _, file := range f.oneOfEachLanguage(n) {
		binding, end := f.libraries().Global(file, n.parts), 0
		for i, part := range n.qualifiers() {
			if len(binding.Targets) > 0 {
				break
			}
			end += strings.Index(n.written[end:], part) + len(part)
			binding = f.libraries().Imported(file, n.written[:end], n.parts[i+1:])
		}
		t.add(binding, true)
	}
	return t
}

// oneOfEachLanguage takes the files nearest to the root, which are likeliest to be the main project's.
func (f *Finder) oneOfEachLanguage(n Name) (files []facts.FileID) {
	if n.files != nil {
		return n.files
	}
	depth := func(id facts.FileID) int { return strings.Count(f.source.Path(id), "/") }
	at := map[*resolve.Rules]int{}
	for id := range facts.FileID(f.source.Len()) {
		rules := f.resolver.Followed(f.source.Path(id))
		switch i, seen := at[rules]; {
		case rules == nil:
		case !seen:
			at[rules], files = len(files), append(files, id)
		case depth(id) < depth(files[i]):
			files[i] = id
		}
	}
	return files
}

// byLastWord is the last resort for a receiver of unknown type: the member of a type that its file imports, or else
// what that member is elsewhere in the repository.
func (f *Finder) byLastWord(n Name, sites []Site) (t tally) {
	for _, site := range sites[:min(len(sites), limits.LibrarySites)] {
		for _, d := range f.source.Facts(site.File).Defs {
			if d.Kind == facts.Import && (isTypeName(d.Name) || d.Name == "_") { // `use Write as _` names a trait
				t.add(f.libraries().InImported(site.File, &d, n.last()), true)
			}
		}
	}
	if t.found() {
		return t
	}
	return f.poll(slices.DeleteFunc(f.everywhere(Name{parts: []string{n.last()}}), f.standsAlone))
}
