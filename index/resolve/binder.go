package resolve

import (
	"iter"

	"greppy/index/facts"
	"greppy/index/resolve/library"
	"greppy/index/resolve/repo"
)

// Binder evaluates expressions and remembers the results. It serves one goroutine. Its
// exported methods, and the Repo's, are what a language's Modules are written with.
type Binder struct {
	*repo.Repo
	languages Languages
	files     []loadedFile
	models    []loadedFile
	progress
	// A list is gathered in these, and then copied at its final size.
	siteBuffer []site
	useBuffer  []Use

	values          memo[nodeKey, *Value]
	lookups         memo[nodeKey, Found]
	topNames        memo[nameKey, Found]
	ownMembers      memo[memberKey, []facts.Sym]
	ancestries      memo[ancestryKey, *lineage]
	parameters      memo[facts.Sym, []facts.Sym]
	firstClasses    memo[facts.Sym, string]
	overloadKeys    memo[facts.Sym, string]
	declarers       memo[memberKey, declarers]
	demandedOf      memo[facts.Sym, bool]
	definedBelow    memo[nameKey, bool]
	extendingParts  memo[memberKey, []facts.Sym]
	containers      memo[facts.Sym, *string]
	modules         memo[nameKey, *Value]
	moduleLookups   memo[any, Found]
	subtypesOf      memo[facts.Sym, []facts.Sym]
	implsOf         memo[typeKey, []facts.Sym]
	traitMembers    memo[nameKey, []hit]
	demands         memo[facts.Sym, []facts.Sym]
	serves          memo[[2]facts.Sym, bool]
	standsFor       memo[[2]facts.Sym, bool] // a member overrides another, or a type is another's subtype
	heirsOf         memo[facts.Sym, []facts.Sym]
	linked          memo[facts.Sym, []facts.Sym]
	extenders       memo[facts.FileID, map[string][]facts.Sym]
	extendersByBase memo[extendersKey, map[facts.Sym][]facts.Sym]
	renamed         memo[facts.FileID, map[facts.Sym][]spelling]
	barrels         memo[facts.Sym, *barrel]
	groups          memo[groupsKey, map[string][]facts.Sym]

	// These are filled only where there are more than a few of something.
	places   map[facts.Sym][]int32 // the lengths of the lineages that start with a type
	folds    map[foldKey]any
	siblings map[nameKey]map[facts.DefID][]facts.Sym
	passedOn map[nameKey]Found
}

type loadedFile struct {
	facts *facts.File
	rules *Rules
}

// A nodeKey is one word, which maps hash and compare fastest. No file is large enough for 1<<28 nodes.
type nodeKey uint64

func keyOf(file facts.FileID, node facts.NodeID, space facts.Space) nodeKey {
	return nodeKey(uint32(file))<<32 | nodeKey(uint32(node))<<4 | nodeKey(space)
}

type nameKey struct {
	scope facts.Sym
	name  string
	space facts.Space
}

type memberKey struct {
	owner typeKey
	name  string
	asker *Rules // since each language has extensions of its own
}

type ancestryKey struct {
	typ   typeKey
	asker *Rules // since a library's type is known only by a name, which another language may have too
}

var noFile = loadedFile{&facts.File{}, &noRules}

// modelID is the file id of a library's model. Models take the ids below NoSym's, and
// have no path: the Repo's Path and Dir panic on them.
func modelID(l *library.Library) facts.FileID { return facts.FileID(-2 - l.Index) }

// inLibrary reports whether sym is outside the repository: in a model, or NoSym.
func inLibrary(sym facts.Sym) bool { return sym.File < 0 }

func (b *Binder) loaded(id facts.FileID) *loadedFile {
	if id >= 0 && int(id) < len(b.files) && b.files[id].facts != nil {
		return &b.files[id]
	}
	return b.load(id)
}

func (b *Binder) load(id facts.FileID) *loadedFile {
	switch {
	case id == NoSym.File:
		return &noFile
	case id < 0:
		index := int(-2 - id)
		if b.models[index].facts == nil {
			b.models[index] = b.withRules(library.At(index).Facts(), &containerRules)
		}
		return &b.models[index]
	}
	if more := int(id) + 1 - len(b.files); more > 0 { // an installed library's
		b.files = append(b.files, make([]loadedFile, more)...)
	}
	b.files[id] = b.withRules(b.Facts(id), &noRules)
	return &b.files[id]
}

func (b *Binder) withRules(f *facts.File, otherwise *Rules) loadedFile {
	if f == nil {
		return noFile
	}
	if r := b.languages.RulesOf(f.Language); r != nil {
		return loadedFile{f, r}
	}
	return loadedFile{f, otherwise}
}

// File is a file's facts. They are empty, and not nil, for a file that has none.
func (b *Binder) File(id facts.FileID) *facts.File { return b.loaded(id).facts }

func (b *Binder) rules(id facts.FileID) *Rules { return b.loaded(id).rules }

// SameRules reports whether two files are in languages that share all their names.
func (b *Binder) SameRules(x, y facts.FileID) bool { return b.rules(x) == b.rules(y) }

var noDef facts.Def

// Def is a definition. It is empty, and not nil, for the top of a file.
func (b *Binder) Def(sym facts.Sym) *facts.Def {
	if defs := b.File(sym.File).Defs; sym.Def >= 0 && int(sym.Def) < len(defs) {
		return &defs[sym.Def]
	}
	return &noDef
}

// Parent is the scope around a definition.
func (b *Binder) Parent(sym facts.Sym) facts.Sym {
	return facts.Sym{File: sym.File, Def: b.Def(sym).Parent}
}

// ParentKind is the kind of the definition around sym, and Module at the top level.
func (b *Binder) ParentKind(sym facts.Sym) facts.Kind {
	if parent := b.Parent(sym); parent.Def != facts.NoDef {
		return b.Def(parent).Kind
	}
	return facts.Module
}

// childrenOfKind lists the definitions of one kind directly inside scope, in source order.
func (b *Binder) childrenOfKind(scope facts.Sym, kind facts.Kind) (syms []facts.Sym) {
	defs := b.File(scope.File).Defs
	for id := scope.Def + 1; int(id) < len(defs) && defs[id].Parent >= scope.Def; id++ {
		if defs[id].Parent == scope.Def && defs[id].Kind == kind {
			syms = append(syms, facts.Sym{File: scope.File, Def: id})
		}
	}
	return syms
}

// Namesakes yields every definition called name in the languages that the file from sees.
func (b *Binder) Namesakes(from facts.FileID, name string) iter.Seq2[facts.Sym, *facts.Def] {
	return b.NamesakesIn(b.Defining(name), from, name)
}

// NamesakesIn is Namesakes within some of the files that define the name.
func (b *Binder) NamesakesIn(files []facts.FileID, from facts.FileID, name string) iter.Seq2[facts.Sym, *facts.Def] {
	return func(yield func(facts.Sym, *facts.Def) bool) {
		for _, id := range files {
			if !b.rules(from).Sees(b.rules(id)) {
				continue
			}
			for def, d := range b.File(id).Named(name) {
				if !yield(facts.Sym{File: id, Def: def}, d) {
					return
				}
			}
		}
	}
}

// Standard looks a name up in the model of the asking file's standard library.
func (b *Binder) Standard(q Query) Found { return b.inModel(b.rules(q.From).Library, q.Name) }

func (b *Binder) inModel(model *library.Library, name string) Found {
	if model == nil {
		return Found{}
	}
	return b.InScope(Top(modelID(model)), Query{From: modelID(model), Name: name}, nil)
}

// builtin is a value of one of a language's own types. The empty name stands for null.
func (b *Binder) builtin(r *Rules, name string, args ...*Value) *Value {
	if name == "" {
		return nothingValue
	}
	if v := b.installedType(r, name, args); v != nil {
		return v
	}
	if f := b.inModel(r.Library, name); f.Ok() {
		return b.instantiate(b.ValueOf(f), args)
	}
	return Foreign(name, args...)
}

// libraryName is the name of a library's type, and "" for any other value.
func (b *Binder) libraryName(v *Value) string {
	switch {
	case v.is(foreign):
		return v.name
	case v.modelled():
		return b.Def(v.sym).Name
	}
	return ""
}

// holdsMembers reports whether definitions inside one of this kind are its members.
func holdsMembers(k facts.Kind) bool {
	return k.IsType() || k == facts.Impl || k == facts.Object || k == facts.Variant
}

// IsMember reports whether a definition belongs to a type.
func (b *Binder) IsMember(sym facts.Sym) bool {
	d := b.Def(sym)
	return d.Owner != "" || d.Kind == facts.Field || d.Kind == facts.Method || holdsMembers(b.ParentKind(sym))
}

func (b *Binder) isCallable(h hit) bool { return b.Def(h.sym).Kind.Callable() }

// onlyFunctions reports whether a file is sure to have neither methods nor overloads.
func (b *Binder) onlyFunctions(file facts.FileID) bool {
	test := b.rules(file).OnlyFunctions
	return test != nil && file >= 0 && test(b.Path(file))
}
