package resolve

import (
	"runtime"
	"sync"

	"greppy/index/facts"
	"greppy/index/resolve/library"
	"greppy/index/resolve/repo"
)

// Certainty says how firmly a reference is bound.
type Certainty uint8

// The certainties, firmest first.
const (
	Exact    Certainty = iota // bound by scope, import or receiver type
	Dispatch                  // reaches it through an interface, trait or overridden method
	Guess                     // may mean it; a Why says what is not known
)

// String is the certainty as records spell it.
func (c Certainty) String() string { return [...]string{"exact", "dispatch", "guess"}[c] }

// Resolver answers questions about one state of a repository. It is safe for
// concurrent use, and gets faster as it is asked more.
type Resolver struct {
	repo      *repo.Repo
	languages Languages
	mu        sync.Mutex
	idle      []*Binder
	busy      int
}

// New makes a resolver. It does no work until it is asked something.
func New(src facts.Source, languages Languages) *Resolver {
	return &Resolver{repo: repo.New(src), languages: languages}
}

func (r *Resolver) acquire() *Binder {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.take()
}

// acquireSpare returns nil unless a core is without a binder.
func (r *Resolver) acquireSpare() *Binder {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.busy >= runtime.GOMAXPROCS(0) {
		return nil
	}
	return r.take()
}

func (r *Resolver) take() *Binder {
	r.busy++
	if n := len(r.idle); n > 0 {
		b := r.idle[n-1]
		r.idle = r.idle[:n-1]
		return b
	}
	return &Binder{
		Repo: r.repo, languages: r.languages,
		files: make([]loadedFile, r.repo.Len()), models: make([]loadedFile, library.Count()),
	}
}

func (r *Resolver) release(b *Binder) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.idle, r.busy = append(r.idle, b), r.busy-1
}

// Binding is what one reference means.
type Binding struct {
	// Targets are the definitions that it means, or for a Guess those that it might.
	Targets []facts.Sym
	// Misfits are the namesakes that a Guess might mean if its arguments are wrong.
	Misfits   []facts.Sym
	Certainty Certainty
	// Library says that it means something outside the repository.
	Library bool
	// Among says that a Guess surely means one of Targets, as a call of overloads does.
	Among bool
	// Translated says that it spells a name which another language derives, as getSize is from size.
	Translated bool
}

// Bind resolves one reference of a file.
func (r *Resolver) Bind(file facts.FileID, ref facts.Ref) Binding {
	b := r.acquire()
	defer r.release(b)
	return b.binding(file, &ref)
}

// BindAmong is Bind, but a guess that could mean any namesake is tried only against these, as there may be thousands.
func (r *Resolver) BindAmong(file facts.FileID, ref facts.Ref, namesakes ...facts.Sym) Binding {
	b := r.acquire()
	defer r.release(b)
	return b.bindingAmong(file, &ref, func() []facts.Sym { return namesakes })
}

func (b *Binder) binding(file facts.FileID, ref *facts.Ref) Binding {
	return b.bindingAmong(file, ref, func() (all []facts.Sym) {
		for sym := range b.Namesakes(file, ref.Name) {
			all = append(all, sym)
		}
		return all
	})
}

func (b *Binder) bindingAmong(file facts.FileID, ref *facts.Ref, namesakes func() []facts.Sym) (result Binding) {
	defer func() { result.Targets = b.withoutPrototypes(result.Targets) }()
	f := b.bind(file, ref)
	added := map[facts.Sym]bool{}
	add := func(sym facts.Sym) {
		if !inLibrary(sym) && b.Def(sym).Addressable() && !added[sym] {
			result.Targets, added[sym] = append(result.Targets, sym), true
		}
	}
	if ref.Name == facts.Unspelled {
		hits, sure := b.constructed(&site{file, *ref, f})
		f.hits, f.Ambiguous = hits, !sure
	}
	for _, h := range f.hits {
		add(h.sym)
		result.Translated = result.Translated || h.view&respelled != 0
	}
	if len(result.Targets) > 0 && !f.Ambiguous {
		return result
	}
	result.Among = len(result.Targets) > 0 && len(f.maybe) == 0 && !f.Open
	for _, h := range f.maybe {
		if h.misfit {
			result.Misfits = append(result.Misfits, h.sym)
		} else {
			add(h.sym)
		}
	}
	if f.Open {
		for _, sym := range namesakes() {
			if why, ok := b.plausible(sym, file, ref); ok && why == WrongArity {
				result.Misfits = append(result.Misfits, sym)
			} else if d := b.Def(sym); ok && (d.Visible() || d.IsWholeFile()) {
				add(sym)
			}
		}
	}
	result.Library = len(result.Targets) == 0 && len(result.Misfits) == 0 && !f.Open
	if !result.Library {
		result.Certainty = Guess
	}
	return result
}

// Call is a call in a definition, with one thing that it calls.
type Call struct {
	Ref       facts.Ref
	Target    facts.Sym
	Certainty Certainty
}

// Callees lists what a definition calls in the repository, in source order. It
// includes the calls of the definitions nested in it.
func (r *Resolver) Callees(sym facts.Sym) (calls []Call) {
	b := r.acquire()
	defer r.release(b)
	f := b.File(sym.File)
	for _, ref := range f.Refs(func(ref *facts.Ref) bool { return ref.Relation == facts.AsCall && f.Within(ref.In, sym.Def) }) {
		binding := b.binding(sym.File, &ref)
		for _, target := range binding.Targets {
			if b.Def(target).Visible() {
				calls = append(calls, Call{ref, target, binding.Certainty})
			}
		}
	}
	return calls
}

// Member finds a type's members by name, inherited ones too.
func (r *Resolver) Member(typ facts.Sym, name string) (members []facts.Sym) {
	b := r.acquire()
	defer r.release(b)
	for _, h := range b.Member(b.ValueOf(Definitions(typ)), Query{From: typ.File, Name: name}).hits {
		if !inLibrary(h.sym) && b.Def(h.sym).Visible() {
			members = append(members, h.sym)
		}
	}
	return members
}
