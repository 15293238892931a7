package rename

import (
	"maps"
	"slices"
	"sort"
	"strings"

	"greppy/filters/edit/splice"
	"greppy/index/diff"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/overlay"
	"greppy/index/resolve"
)

// draft is the repository as the plan would leave it.
type draft struct {
	facts.Source
	files map[facts.FileID]*draftFile
}

type draftFile struct {
	*text
	facts *facts.File
	spans []diff.Span
	// origins has the definitions as they were, once one is asked for.
	origins map[origin]facts.DefID
}

// origin tells a definition by its kind, and its name and the place of that in the draft.
type origin struct {
	kind facts.Kind
	name string
	at   int
}

// moved is where the name that stood at an offset is after the splices, if it is called name now. A splice ends in that
// name, unless it is the key of an expanded shorthand, as in `name: old`, or the language has respelled it.
func (f *draftFile) moved(at int, name string) int {
	shift := 0
	// Of the splices that end before it, only the last one counts.
	first := max(sort.Search(len(f.spans), func(i int) bool { return f.spans[i].End >= at })-1, 0)
	last := sort.Search(len(f.spans), func(i int) bool { return f.spans[i].Start > at })
	for _, s := range f.spans[first:last] {
		switch {
		case s.Start == at && strings.HasPrefix(f.content[s.NewStart:s.NewEnd], name+": "):
			return s.NewStart
		case s.Start <= at && at < max(s.End, s.Start+1):
			return s.NewStart + max(strings.LastIndex(f.content[s.NewStart:s.NewEnd], name), 0)
		case s.Start < at:
			shift = s.NewEnd - s.End
		}
	}
	return at + shift
}

func (r *renamer) draft() (*draft, error) {
	files, laid := map[facts.FileID]*draftFile{}, map[string]*overlay.File{}
	for _, id := range r.files() {
		if !r.src.Parsed(id) {
			continue
		}
		content, spans, err := splice.Apply(r.texts[id].content, r.Splices[id])
		f := &overlay.File{Text: []byte(content)}
		if err == nil {
			f.Encoded, err = lang.Extract(r.src.Path(id), f.Text)
		}
		if err == nil {
			f.Facts, err = f.Encoded.File()
		}
		if err != nil {
			return nil, err
		}
		files[id], laid[r.src.Path(id)] = &draftFile{text: newText(content), facts: f.Facts, spans: spans}, f
	}
	// No file is added, so all keep their ids.
	return &draft{overlay.New(r.src, laid), files}, nil
}

// origin finds the definition that one of the draft was before.
func (r *renamer) origin(d *draft, s facts.Sym) facts.Sym {
	f := d.files[s.File]
	if f == nil || len(f.facts.Defs) == len(r.src.Facts(s.File).Defs) {
		return s
	}
	if f.origins == nil {
		f.origins = map[origin]facts.DefID{}
		for id, was := range slices.Backward(r.src.Facts(s.File).Defs) {
			for _, name := range [...]string{was.Name, r.name} {
				f.origins[origin{was.Kind, name, f.moved(int(was.NameAt), name)}] = facts.DefID(id)
			}
		}
	}
	now := &f.facts.Defs[s.Def]
	if id, ok := f.origins[origin{now.Kind, now.Name, int(now.NameAt)}]; ok {
		return facts.Sym{File: s.File, Def: id}
	}
	return resolve.Top(s.File)
}

// checkBindings binds every reference that has the new name in the draft. Those that were renamed must reach the group,
// and those that had the name already must not.
func (r *renamer) checkBindings() error {
	d, err := r.draft()
	if err != nil {
		return err
	}
	after := lang.NewResolver(d)
	files := slices.AppendSeq(slices.Clone(r.src.Mentioning(r.name)), maps.Keys(d.files))
	slices.Sort(files)
	for _, id := range slices.Compact(files) {
		if err := r.checkCaptures(d, after, id); err != nil {
			return err
		}
		if err := r.checkNewOverrides(d, after, id); err != nil {
			return err
		}
	}
	return nil
}

// wasInGroup reports whether a definition of the draft is one that was renamed.
func (r *renamer) wasInGroup(d *draft, s facts.Sym) bool { return r.inGroup(r.origin(d, s)) }

// checkCaptures refuses a name under which a reference of a file would mean another definition than it did.
//
//	local := 1
//	return helper() + len(s)   // helper can become neither local nor len
func (r *renamer) checkCaptures(d *draft, after *resolve.Resolver, id facts.FileID) error {
	file := d.files[id]
	renamedLines := map[int]int32{} // by offset in the draft
	for ref := range r.src.Facts(id).RefsNamed(r.old) {
		if r.renamed[keyOf(id, ref)] {
			renamedLines[file.moved(r.texts[id].offset(ref), r.name)] = ref.Line
		}
	}
	lost := maps.Clone(renamedLines)
	for ref := range d.Facts(id).RefsNamed(r.name) {
		wasRenamed := false
		if file != nil {
			_, wasRenamed = renamedLines[file.offset(ref)]
			delete(lost, file.offset(ref))
		}
		binding := after.Bind(id, ref)
		if binding.Certainty != resolve.Exact || len(binding.Targets) == 0 {
			continue
		}
		target := binding.Targets[0]
		reachesGroup := slices.ContainsFunc(binding.Targets, func(s facts.Sym) bool { return r.wasInGroup(d, s) })
		// An embedded field is not in the group, but takes its name from the type.
		isEmbeddedField := d.Facts(target.File).Defs[target.Def].Is(facts.Embedded)
		switch {
		case wasRenamed && !reachesGroup && !isEmbeddedField:
			return refuse("the use at %s:%d would be captured by %s", r.src.Path(id), ref.Line, describe(d, target))
		case !wasRenamed && reachesGroup:
			return refuse("it would capture the %s at %s:%d, which means something else", r.name, r.src.Path(id), ref.Line)
		}
	}
	// A name that a local variable takes is no reference at all.
	if len(lost) > 0 {
		return refuse("the use at %s:%d would be captured by a local %s", r.src.Path(id), slices.Min(slices.Collect(maps.Values(lost))), r.name)
	}
	return nil
}

// checkNewOverrides refuses a name under which a member would override another, or be overridden.
//
//	class Base:
//	    def pause(self): ...   # cannot become stop, if a subclass has that
func (r *renamer) checkNewOverrides(d *draft, after *resolve.Resolver, id facts.FileID) error {
	if r.rules.Scopes.ImplicitInterfaces {
		return nil
	}
	for def, now := range d.Facts(id).Named(r.name) {
		s := facts.Sym{File: id, Def: def}
		if !descriptor.IsMember(now) || !r.wasInGroup(d, s) {
			continue
		}
		for _, other := range after.Relatives(s) {
			if !r.wasInGroup(d, other) {
				return refuse("it would collide, through inheritance, with %s", describe(d, other))
			}
		}
	}
	return nil
}
