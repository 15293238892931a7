package rename

import (
	"maps"
	"slices"
	"strings"

	"greppy/filters/edit/splice"
	"greppy/index/diff"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/resolve"
)

// draft is the repository as the plan would leave it.
type draft struct {
	facts.Source
	files map[facts.FileID]*draftFile
}

type draftFile struct {
	*text
	encoded *facts.Encoded
	facts   *facts.File
	spans   []diff.Span
}

func (d *draft) Facts(id facts.FileID) *facts.File {
	if f := d.files[id]; f != nil {
		return f.facts
	}
	return d.Source.Facts(id)
}

func (d *draft) Read(id facts.FileID) ([]byte, error) {
	if f := d.files[id]; f != nil {
		return []byte(f.content), nil
	}
	return d.Source.Read(id)
}

func (d *draft) Defining(name string) []facts.FileID {
	return d.amend(d.Source.Defining(name), name, func(e *facts.Encoded) []string { return e.Defined })
}

func (d *draft) Mentioning(name string) []facts.FileID {
	return d.amend(d.Source.Mentioning(name), name, func(e *facts.Encoded) []string { return e.Mentioned })
}

func (d *draft) amend(ids []facts.FileID, name string, names func(*facts.Encoded) []string) []facts.FileID {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id facts.FileID) bool { return d.files[id] != nil })
	for id, f := range d.files {
		if _, ok := slices.BinarySearch(names(f.encoded), name); ok {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// moved is where the name that stood at an offset is after the splices, if it is called name now.
func (f *draftFile) moved(at int, name string) int {
	shift := 0
	for _, s := range f.spans {
		if s.Start == at {
			if replacement := f.content[s.NewStart:s.NewEnd]; !strings.HasPrefix(replacement, name+": ") {
				return s.NewEnd - len(name)
			}
			return s.NewStart
		} else if s.Start < at {
			shift = s.NewEnd - s.End
		}
	}
	return at + shift
}

func (r *renamer) draft() (*draft, error) {
	d := &draft{Source: r.src, files: map[facts.FileID]*draftFile{}}
	for _, id := range r.files() {
		content, spans, err := splice.Apply(r.texts[id].content, r.Splices[id])
		f := &draftFile{text: newText(content), spans: spans}
		if err == nil {
			f.encoded, err = lang.Extract(r.src.Path(id), []byte(content))
		}
		if err == nil {
			f.facts, err = f.encoded.File()
		}
		if err != nil {
			return nil, err
		}
		d.files[id] = f
	}
	return d, nil
}

// origin finds the definition that one of the draft was before.
func (r *renamer) origin(d *draft, s facts.Sym) facts.Sym {
	f := d.files[s.File]
	if f == nil || len(f.facts.Defs) == len(r.src.Facts(s.File).Defs) {
		return s
	}
	now := &f.facts.Defs[s.Def]
	return facts.Sym{File: s.File, Def: facts.DefID(slices.IndexFunc(r.src.Facts(s.File).Defs, func(was facts.Def) bool {
		return was.Kind == now.Kind && f.moved(int(was.NameAt), now.Name) == int(now.NameAt)
	}))}
}

// prove binds every reference that has the new name in the draft. Those that were renamed must reach the family, and
// those that had the name already must not.
func (r *renamer) prove() error {
	d, err := r.draft()
	if err != nil {
		return err
	}
	after := resolve.New(d)
	inFamily := func(s facts.Sym) bool { return slices.Contains(r.family, r.origin(d, s)) }
	files := slices.Concat(r.files(), r.src.Mentioning(r.name))
	slices.Sort(files)
	for _, id := range slices.Compact(files) {
		renamedAt, lineOf := map[int]bool{}, map[int]int32{}
		for ref := range r.src.Facts(id).RefsNamed(r.old) {
			if r.renamed[placeOf(id, ref)] {
				at := d.files[id].moved(r.texts[id].offset(ref), r.name)
				renamedAt[at], lineOf[at] = true, ref.Line
			}
		}
		for ref := range d.Facts(id).RefsNamed(r.name) {
			binding := after.Bind(id, ref)
			exact := binding.Certainty == resolve.Exact && len(binding.Targets) > 0
			ours := slices.ContainsFunc(binding.Targets, inFamily)
			switch f := d.files[id]; {
			case f != nil && renamedAt[f.offset(ref)]:
				delete(lineOf, f.offset(ref))
				if exact && !ours && !d.Facts(binding.Targets[0].File).Defs[binding.Targets[0].Def].Is(facts.Embedded) {
					return refuse("the use at %s:%d would be captured by %s", r.src.Path(id), ref.Line, describe(d, binding.Targets[0]))
				}
			case exact && ours:
				return refuse("it would capture the %s at %s:%d, which means something else", r.name, r.src.Path(id), ref.Line)
			}
		}
		// A name that a local variable takes is no reference at all.
		if len(lineOf) > 0 {
			return refuse("the use at %s:%d would be captured by a local %s", r.src.Path(id), slices.Min(slices.Collect(maps.Values(lineOf))), r.name)
		}
		if err := r.proveOverrides(d, after, id, inFamily); err != nil {
			return err
		}
	}
	return nil
}

// proveOverrides refuses a name under which a member would override another, or be overridden.
func (r *renamer) proveOverrides(d *draft, after *resolve.Resolver, id facts.FileID, inFamily func(facts.Sym) bool) error {
	for def, now := range d.Facts(id).Named(r.name) {
		s := facts.Sym{File: id, Def: def}
		// A Go method that comes to satisfy one more interface changes nothing that runs.
		if r.language == "go" || !isMember(now) || !inFamily(s) {
			continue
		}
		for _, other := range related(after, s) {
			if !inFamily(other) {
				return refuse("it would collide, through inheritance, with %s", describe(d, other))
			}
		}
	}
	return nil
}
