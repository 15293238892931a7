package move

import (
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/moving"
	"greppy/index/resolve"
)

// link is an import that the move gives to a file.
type link struct {
	file *moving.File
	moving.Import
}

// order says that one module uses a name of another while it loads, so that the other must have run.
type order struct {
	user, provider *moving.File
	name           string
}

// listOrders finds the uses across the new boundary that run at load time.
func (e *engine) listOrders() {
	add := func(use moving.Use, target facts.Sym) {
		f, d := e.Def(target)
		user, provider := e.Home(use.File, use.At), e.Home(f, int(d.NameAt))
		isHoisted := d.Kind == facts.Function && use.Relation != facts.AsCall && strings.Contains(f.Text[d.Decl:max(d.Decl, d.NameAt)], "function")
		runs := e.Rules.Modules.When(use.File, use.At) == moving.AtLoad && use.File.ImportAt(use.At) == nil
		if user != provider && runs && !isHoisted && moving.IsTopLevel(d) {
			e.orders = append(e.orders, order{user, provider, d.Name})
		}
	}
	for _, use := range e.Uses(e.Symbol) {
		if use.Exact && use.Relation != facts.AsImport {
			add(use, e.Symbol)
		}
	}
	for _, use := range e.MovedRefs() {
		if binding := e.Bind(use.File, use.Ref); binding.Certainty == resolve.Exact && len(binding.Targets) > 0 {
			add(use, binding.Targets[0])
		}
	}
}

// loaded is the module that an import runs, or nil.
func (e *engine) loaded(f *moving.File, imp moving.Import) *moving.File {
	if imp.ForTypes || imp.Level == moving.Local {
		return nil
	}
	target := ""
	if submodule := e.Rules.Modules.Submodule; submodule != nil && imp.Name != "" {
		target = e.WillMean(f, submodule(imp))
	}
	if target == "" {
		target = e.WillMean(f, imp.Module)
	}
	isType := func(s facts.Sym) bool {
		return e.before.Def(s).Kind == facts.Interface || e.before.Def(s).Kind == facts.Type
	}
	meant := e.lookUp(f, imp.Binds)
	isErased := !e.Rules.Modules.TakesValues(f) && len(meant) > 0 && !slices.ContainsFunc(meant, func(s facts.Sym) bool { return !isType(s) })
	if target == "" || isErased {
		return nil
	}
	if found := e.Find(target); found.IsNew() || e.speaks(found.ID) {
		return found
	}
	return nil
}

// loads lists the modules that a file runs as it loads, in order.
func (e *engine) loads(f *moving.File) (modules []*moving.File) {
	for _, imp := range f.Imports() {
		if target := e.loaded(f, imp); target != nil && target != f {
			modules = append(modules, target)
		}
	}
	return modules
}

// cycle names the files by which a module that one file imports comes to import that file, or is "".
func (e *engine) cycle(from, to *moving.File) string {
	if to == nil {
		return ""
	}
	if e.loadedBy[to] == nil {
		loaded := map[*moving.File]bool{}
		moving.Route(to, nil, func(f *moving.File) []*moving.File {
			loaded[f] = true
			return e.loads(f)
		})
		e.loadedBy[to] = loaded
	}
	if !e.loadedBy[to][from] {
		return ""
	}
	names := []string{from.Path}
	for _, f := range moving.Route(to, from, e.loads) {
		names = append(names, f.Path)
	}
	return strings.Join(names, " → ")
}

// checkCycles refuses an import cycle that would break, unless it can be opened by putting imports off.
func (e *engine) checkCycles() error {
	if e.Rules.Modules == nil {
		return nil
	}
	e.links = slices.DeleteFunc(e.links, func(l link) bool { return !e.Rules.Modules.TakesValues(l.file) })
	e.loadedBy, e.linksOf = map[*moving.File]map[*moving.File]bool{}, map[*moving.File][]link{}
	for _, l := range e.links {
		e.linksOf[l.file] = append(e.linksOf[l.file], l)
	}
	for _, l := range e.links {
		if err := e.putOff(l); err != nil {
			return err
		}
	}
	for _, l := range e.links {
		if cycle := e.cycle(l.file, e.loaded(l.file, l.Import)); cycle != "" && len(e.standing(l)) > 0 {
			return moving.Refuse("it would make an import cycle, and %s needs %s while it loads: %s", l.file.Path, l.Binds, cycle)
		}
	}
	return e.checkOrders()
}

// standing lists the imports of a link's file that are links to the same module, and still run as the file loads.
func (e *engine) standing(l link) []moving.Import {
	return slices.DeleteFunc(slices.Clone(l.file.Imports()), func(imp moving.Import) bool {
		isLink := slices.ContainsFunc(e.linksOf[l.file], func(other link) bool { return other.Same(imp) })
		return !isLink || imp.Level == moving.Local || e.loaded(l.file, imp) != e.loaded(l.file, l.Import)
	})
}

func (e *engine) putOff(l link) error {
	target := e.loaded(l.file, l.Import)
	if e.cycle(l.file, target) == "" {
		return nil
	}
	if imports := e.standing(l); len(imports) == 0 || !e.Rules.Modules.Defer(e.Move, l.file, imports) {
		return nil
	}
	e.Note("%s imports from %s only where it needs to, since an import at its top would make a cycle", l.file.Path, target.Path)
	clear(e.loadedBy)
	return e.addWanted()
}

// checkOrders loads the program from each module that nothing imports, and refuses a use of what has not run by then.
//
//	// a.ts                        // b.ts
//	import { B } from "./b"        import { A } from "./a"
//	export class A {}              export class B extends A {}   // fails if a.ts is imported first
func (e *engine) checkOrders() error {
	isListed := map[[2]*moving.File]bool{}
	e.orders = slices.DeleteFunc(e.orders, func(o order) bool {
		isRepeat := isListed[[2]*moving.File{o.user, o.provider}]
		isListed[[2]*moving.File{o.user, o.provider}] = true
		return isRepeat || e.Rules.Modules.TakesValues(o.user) || e.cycle(o.user, o.provider) == ""
	})
	if len(e.orders) == 0 {
		return nil
	}
	for _, id := range e.ownFiles() {
		e.Open(facts.FileID(id))
	}
	graph, isImported := map[*moving.File][]*moving.File{}, map[*moving.File]bool{}
	files := slices.Clone(e.files)
	for _, f := range files {
		graph[f] = e.loads(f)
		for _, target := range graph[f] {
			isImported[target] = true
		}
	}
	entries := slices.DeleteFunc(files, func(f *moving.File) bool { return isImported[f] })
	for _, o := range e.orders {
		reached := false
		for i, entry := range slices.Concat(entries, []*moving.File{e.From, e.To}) {
			if i == len(entries) && reached {
				break
			}
			finished := finishingOrder(entry, graph)
			if reached = reached || finished[o.user] > 0; finished[o.user] > 0 && finished[o.user] < finished[o.provider] {
				return moving.Refuse("it would make an import cycle in which %s uses %s before that is defined: %s", o.user.Path, o.name, e.cycle(o.user, o.provider))
			}
		}
	}
	return nil
}

// finishingOrder numbers the modules from 1 as they run, when a program starts with one of them.
func finishingOrder(entry *moving.File, graph map[*moving.File][]*moving.File) map[*moving.File]int {
	finished, count := map[*moving.File]int{}, 0
	var load func(f *moving.File)
	load = func(f *moving.File) {
		if _, started := finished[f]; started {
			return
		}
		finished[f] = 0
		for _, next := range graph[f] {
			load(next)
		}
		count++
		finished[f] = count
	}
	load(entry)
	return finished
}
