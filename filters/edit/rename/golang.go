package rename

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"greppy/filters/edit/fit"
	"greppy/index/facts"
)

// A Go type does not say which interfaces it implements, so nothing in the repository shows that a library needs a
// method's name. These functions look at the libraries themselves.

// Packages whose interfaces are satisfied, through fmt or reflection, by types that never import them.
const ambientPackages = "builtin fmt io sort encoding encoding/json"

// foreignInterface names an interface outside the repository that has the method, and all of whose methods the
// method's type has too.
func (r *renamer) foreignInterface(method facts.Sym) string {
	f := r.src.Facts(method.File)
	d := &f.Defs[method.Def]
	owner, dir := container(f, d), path.Dir(r.src.Path(method.File))
	if !d.Is(facts.Exported) || owner == "" {
		return ""
	}
	has, embeds, imports := map[string]bool{}, false, map[string]bool{}
	for _, id := range slices.Concat(r.src.Defining(owner), r.src.Mentioning(owner)) {
		file := r.src.Facts(id)
		for i := range file.Defs {
			switch other := &file.Defs[i]; {
			case file.Language != "go":
			case other.Kind == facts.Import:
				imports[file.Node(other.Type).Name] = true
			case path.Dir(r.src.Path(id)) == dir && container(file, other) == owner:
				has[other.Name], embeds = true, embeds || other.Is(facts.Embedded)
			}
		}
	}
	for _, library := range r.libraryDirs(slices.Sorted(maps.Keys(imports))) {
		for _, file := range r.filesWithMethod(library) {
			for _, required := range file.Facts.Named(r.old) {
				if required.Parent == facts.NoDef || arity(file.Facts, required) != arity(f, d) {
					continue
				}
				in := &file.Facts.Defs[required.Parent]
				satisfied := !slices.ContainsFunc(file.Facts.Defs, func(m facts.Def) bool {
					return m.Parent == required.Parent && m.Kind == facts.Method && !has[m.Name]
				})
				// What an embedded field brings is not listed, so it may be the rest.
				if in.Kind == facts.Interface && (in.Is(facts.Exported) || in.Name == "error") && (satisfied || embeds && r.names(owner, in.Name)) {
					return strings.TrimPrefix(file.Facts.Package+"."+in.Name, "builtin.")
				}
			}
		}
	}
	return ""
}

// names reports whether some file mentions both names.
func (r *renamer) names(a, b string) bool {
	files := r.src.Mentioning(b)
	return slices.ContainsFunc(slices.Concat(r.src.Defining(a), r.src.Mentioning(a)), func(id facts.FileID) bool { return slices.Contains(files, id) })
}

func arity(f *facts.File, d *facts.Def) int { return len(slices.Collect(f.List(d.Params))) }

// libraryDirs asks the go command where the packages are, without letting it download anything.
func (r *renamer) libraryDirs(imports []string) (dirs []string) {
	args := slices.Concat([]string{"list", "-e", "-find", "-f", "{{if not (and .Module .Module.Main)}}{{.Dir}}{{end}}", "--"}, strings.Fields(ambientPackages), imports)
	list := exec.Command("go", args...)
	list.Dir = filepath.Join(r.root, path.Dir(r.src.Path(r.family[0].File)))
	list.Env = append(list.Environ(), "GOPROXY=off", "GOTOOLCHAIN=local")
	output, _ := list.Output() // without Go, or with a broken module, this check has nothing to go on
	for line := range strings.Lines(string(output)) {
		if dir := strings.TrimSpace(line); dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// filesWithMethod parses the files of a directory that may declare the old name in an interface.
func (r *renamer) filesWithMethod(dir string) []fit.File {
	if files, ok := r.libraries[dir]; ok {
		return files
	}
	var files []fit.File
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			text, _ := os.ReadFile(filepath.Join(dir, name))
			if bytes.Contains(text, []byte("\t"+r.old+"(")) || bytes.Contains(text, []byte("{ "+r.old+"(")) {
				files = append(files, fit.Parse(name, string(text)))
			}
		}
	}
	r.libraries[dir] = files
	return files
}
