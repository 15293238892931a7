package params

import (
	"slices"
	"strings"

	"greppy/filters/edit/splice"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/overlay"
	"greppy/index/resolve"
)

// noteUnknownNames binds the names of a new parameter and its value where they now stand, and lists those that mean
// nothing there, as `context` does in a file that lacks the import.
func (c *changer) noteUnknownNames() error {
	if c.Add == nil {
		return nil
	}
	names := slices.DeleteFunc(namesIn(c.Add.Declaration+" "+c.Add.Value), c.rules.IsPredeclared)
	laid := map[string]*overlay.File{}
	for id, text := range c.texts() {
		after := &overlay.File{Text: []byte(text)}
		var err error
		if after.Encoded, err = lang.Extract(c.src.Path(id), after.Text); err != nil {
			return err
		}
		if after.Facts, err = after.Encoded.File(); err != nil {
			return err
		}
		laid[c.src.Path(id)] = after
	}
	// No file comes or goes, so each keeps its id.
	resolver := lang.NewResolver(overlay.New(c.src, laid))
	for _, f := range c.files {
		if after := laid[f.path]; after != nil {
			for _, name := range names {
				c.noteUnknown(resolver, f, after.Facts, name)
			}
		}
	}
	return nil
}

func (c *changer) noteUnknown(resolver *resolve.Resolver, f *file, known *facts.File, name string) {
	if imports(known, name) {
		return
	}
	starts := splice.LineStarts(f.text)
	for ref := range known.RefsNamed(name) {
		at := starts[ref.Line-1] + int(ref.Col) - 1
		if !f.isNew(at) || !isUnknown(resolver, f.id, known, ref) {
			continue
		}
		c.note(f.mark(at), Unknown, "%s seems to be neither declared nor imported here", name)
		// One import serves the whole file, but a variable is needed in each function.
		if rest := f.text[at+len(name):]; descriptor.IsCapitalized(name) || strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "::") {
			return
		}
	}
}

func imports(f *facts.File, name string) bool {
	for _, d := range f.Named(name) {
		if d.Kind == facts.Import {
			return true
		}
	}
	return false
}

// isUnknown judges a name that the file does not import.
func isUnknown(resolver *resolve.Resolver, id facts.FileID, known *facts.File, ref facts.Ref) bool {
	if known.Node(known.CalleeID(ref.Node)).Op != facts.OpName {
		return false
	}
	fate := resolver.Fate(id, ref)
	if fate == resolve.Bound {
		// The binder knows the standard library's types even where they are not imported.
		return resolver.BindAmong(id, ref).Library && !imports(known, facts.Wildcard)
	}
	return fate == resolve.Undeclared || fate == resolve.InPackage
}
