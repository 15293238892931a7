package corpus

import (
	"strings"

	"github.com/zeebo/xxh3"

	"greppy/index/bom"
	"greppy/index/facts"
	"greppy/index/meaning/vectors"
	"greppy/index/store"
)

// An Entry is what ranking must know about a definition without opening its file.
type Entry struct {
	// keys are those of the text that stands for it, in each form.
	keys [forms]vectors.Key
	// Def is facts.NoDef in the entry of a file.
	Def facts.DefID
	// Name is the NameHash of its name, and Owner that of the type or function that it belongs to, or 0.
	Name, Owner uint32
	// Lines is its height in the source.
	Lines int32
	// Lengths counts the words of each field.
	Lengths [Fields]uint16
	Kind    facts.Kind
	Traits  Traits
}

// Traits qualify an entry.
type Traits uint8

// The traits of an entry.
const (
	Test      Traits = 1 << iota
	Generated        // its file is
	Exported
	Local         // it is defined inside a function
	SharesPassage // it says too little to be embedded, and has the passage of what encloses it
)

// Is reports whether the entry has any of the traits.
func (e *Entry) Is(traits Traits) bool { return e.Traits&traits != 0 }

// NameHash stands for a name, in its exact spelling.
func NameHash(name string) uint32 { return uint32(xxh3.HashString(name)) }

// A source is a file's text, with the facts that were drawn from it.
type source struct {
	path  string
	text  []byte
	facts *facts.File
}

// readSource fails if the file is no longer what the snapshot saw.
func readSource(snapshot *store.Snapshot, id facts.FileID) (source, bool) {
	raw, err := snapshot.Read(id)
	s := source{snapshot.Path(id), bom.Decode(raw), snapshot.Facts(id)}
	return s, err == nil && s.facts != nil && xxh3.Hash(raw) == snapshot.Hash(id)
}

// each visits the file, then its definitions. The passages are empty where they are shared.
func (s source) each(visit func(entry Entry, description *Description, passages [forms]string)) {
	var shared Traits
	if s.facts.Test {
		shared |= Test
	}
	if s.facts.Generated {
		shared |= Generated
	}
	keys := make([][forms]vectors.Key, len(s.facts.Defs)+1) // by DefID+1
	describe := func(entry Entry) {
		description := Describe(s.path, s.text, s.facts, entry.Def)
		var passages [forms]string
		if entry.Def != facts.NoDef && s.sharesPassage(&s.facts.Defs[entry.Def], &description) {
			entry.Traits |= SharesPassage
			entry.keys = keys[s.facts.Enclosing(entry.Def)+1]
		} else {
			passages = [forms]string{AsWords: description.wordPassage(s.path), AsCode: s.codePassage(entry.Def, &description)}
			entry.keys = [forms]vectors.Key{vectors.KeyOf(passages[0]), vectors.KeyOf(passages[1])}
		}
		keys[entry.Def+1] = entry.keys
		visit(entry, &description, passages)
	}
	describe(Entry{Def: facts.NoDef, Traits: shared})
	for id, d := range s.facts.Definitions() {
		entry, parent := Entry{Def: id, Name: NameHash(d.Name), Lines: d.EndLine - d.Line + 1, Kind: d.Kind, Traits: shared}, s.facts.Enclosing(id)
		if owners, ok := strings.CutSuffix(s.facts.Qualified(id), "::"+d.Name); ok {
			entry.Owner = NameHash(owners[strings.LastIndexByte(owners, ':')+1:])
		}
		if d.Is(facts.Test) {
			entry.Traits |= Test
		}
		if d.Is(facts.Exported) {
			entry.Traits |= Exported
		}
		if parent != facts.NoDef && s.facts.Defs[parent].Kind.Callable() {
			entry.Traits |= Local
		}
		describe(entry)
	}
}

// uses lists, by DefID+1, the hashes of the names that each definition refers to.
func (s source) uses() [][]uint32 {
	uses := make([][]uint32, len(s.facts.Defs)+1)
	s.facts.Refs(func(r *facts.Ref) bool {
		// References come name by name, so a repeat is always the last.
		if list, name := uses[r.In+1], NameHash(r.Name); len(list) == 0 || list[len(list)-1] != name {
			uses[r.In+1] = append(list, name)
		}
		return false
	})
	return uses
}

// sharesPassage picks out bare members and generated tables, which can outnumber everything else.
func (s source) sharesPassage(d *facts.Def, description *Description) bool {
	if description[Summary] != "" || d.Kind.Callable() {
		return false
	}
	isMember := d.Kind == facts.Field || d.Kind == facts.Variant || d.Kind == facts.Key
	return isMember || d.Is(facts.Inline) || s.facts.Generated
}

// Passages calls visit with the text behind each key of a file. It visits nothing
// if the file has changed since the snapshot.
func (c *Corpus) Passages(id facts.FileID, visit func(key vectors.Key, passage string)) {
	if s, ok := readSource(c.snapshot, id); ok {
		s.each(func(entry Entry, _ *Description, passages [forms]string) {
			if !entry.Is(SharesPassage) {
				visit(c.Key(&entry), passages[c.Form])
			}
		})
	}
}
