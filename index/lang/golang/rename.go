package golang

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve/repo"
)

// A Go type does not say which interfaces it implements, so nothing in the repository shows that a library needs a
// method's name. These functions look at the libraries themselves.

// Packages whose interfaces are satisfied, through fmt or reflection, by types that never import them.
const ambientPackages = "builtin fmt io sort encoding encoding/json"

// libraryInterface names an interface outside the repository that has the method, and all of whose methods the
// method's type has too.
//
//	func (Disk) WriteByte(byte) error   // io.ByteWriter
func libraryInterface(method descriptor.Definition) string {
	if !mayServeLibrary(method) {
		return ""
	}
	owner := describeOwner(method)
	for _, demand := range demandsOn(method, owner) {
		file, required := demand.file, demand.method
		if countParams(file, required) == countParams(method.File, method.Def) && owner.mayImplement(method, file, required.Parent) {
			return strings.TrimPrefix(file.Package+"."+file.Defs[required.Parent].Name, "builtin.")
		}
	}
	return ""
}

func mayServeLibrary(method descriptor.Definition) bool {
	return method.Kind == facts.Method && method.Is(facts.Exported) && method.Container() != ""
}

// demand is a method of a library's interface.
type demand struct {
	file   *facts.File
	method *facts.Def
}

// The keys under which a rename keeps what it has learnt.
type (
	ownerKey    string
	demandsKey  string
	contentsKey facts.FileID
	dirsKey     struct{}
)

// demandsOn lists the namesakes of a method in the public interfaces of the libraries that its owner may meet.
func demandsOn(method descriptor.Definition, owner *methodOwner) []demand {
	return repo.Once(method.Renaming.Source(), demandsKey(method.Container()), func() (demands []demand) {
		dirs := libraryDirs(method.Renaming)
		for _, library := range append(strings.Fields(ambientPackages), slices.Sorted(maps.Keys(owner.imports))...) {
			if dirs[library] == "" {
				continue
			}
			for _, file := range filesWithMethod(method.Renaming, dirs[library], method.Name) {
				for _, required := range file.Named(method.Name) {
					if required.Parent != facts.NoDef && isPublicInterface(&file.Defs[required.Parent]) {
						demands = append(demands, demand{file, required})
					}
				}
			}
		}
		return demands
	})
}

func isPublicInterface(d *facts.Def) bool {
	return d.Kind == facts.Interface && (d.Is(facts.Exported) || d.Name == "error")
}

// methodOwner is the types of the name that a method's own has.
type methodOwner struct {
	// files define or mention it, and imports is all that they import.
	files   []facts.FileID
	imports map[string]bool
	// members has their names with their directories, and embeds the directories in which one is embedded.
	members map[[2]string]bool
	embeds  map[string]bool
}

func describeOwner(method descriptor.Definition) *methodOwner {
	src, name := method.Renaming.Source(), method.Container()
	return repo.Once(src, ownerKey(name), func() *methodOwner {
		owner := &methodOwner{slices.Concat(src.Defining(name), src.Mentioning(name)), map[string]bool{}, map[[2]string]bool{}, map[string]bool{}}
		for _, id := range owner.files {
			if src.Facts(id).Language != method.File.Language {
				continue
			}
			contents := contentsOf(src, id)
			for _, library := range contents.imports {
				owner.imports[library] = true
			}
			for _, d := range contents.members[name] {
				owner.members[[2]string{src.Dir(id), d.Name}] = true
				owner.embeds[src.Dir(id)] = owner.embeds[src.Dir(id)] || d.Is(facts.Embedded)
			}
		}
		return owner
	})
}

// contents is what a file imports, and its definitions by the types that they belong to.
type contents struct {
	imports []string
	members map[string][]*facts.Def
}

func contentsOf(src *repo.Repo, id facts.FileID) contents {
	return repo.Once(src, contentsKey(id), func() contents {
		file, c := src.Facts(id), contents{members: map[string][]*facts.Def{}}
		for _, d := range file.Inside(facts.NoDef) {
			if owner := descriptor.Container(file, d); d.Kind == facts.Import {
				c.imports = append(c.imports, file.Node(d.Type).Name)
			} else if owner != "" {
				c.members[owner] = append(c.members[owner], d)
			}
		}
		return c
	})
}

// mayImplement reports whether a method's type has every method of an interface. What an embedded field brings is not
// listed, so it is taken to be the rest if some file names both the type and the interface.
func (o *methodOwner) mayImplement(method descriptor.Definition, file *facts.File, in facts.DefID) bool {
	dir := repo.ParentDir(method.Path)
	isMissing := func(d facts.Def) bool {
		return d.Parent == in && d.Kind == facts.Method && !o.members[[2]string{dir, d.Name}]
	}
	if !slices.ContainsFunc(file.Defs, isMissing) {
		return true
	}
	naming := method.Renaming.Source().Mentioning(file.Defs[in].Name)
	return o.embeds[dir] && slices.ContainsFunc(o.files, func(id facts.FileID) bool {
		_, namesBoth := slices.BinarySearch(naming, id)
		return namesBoth
	})
}

func countParams(f *facts.File, d *facts.Def) int { return len(slices.Collect(f.List(d.Params))) }

// libraryDirs asks the go command where the packages are that any of the group may meet, without letting it download anything.
func libraryDirs(r descriptor.Renaming) map[string]string {
	return repo.Once(r.Source(), dirsKey{}, func() map[string]string {
		imports, isListed := map[string]bool{}, map[*methodOwner]bool{}
		for _, method := range r.Group() {
			if mayServeLibrary(method) && !isListed[describeOwner(method)] {
				isListed[describeOwner(method)] = true
				maps.Copy(imports, describeOwner(method).imports)
			}
		}
		const format = `{{if not (and .Module .Module.Main)}}{{range .Match}}{{.}} {{$.Dir}}{{"\n"}}{{end}}{{end}}`
		args := slices.Concat([]string{"list", "-e", "-find", "-f", format, "--"}, strings.Fields(ambientPackages), slices.Sorted(maps.Keys(imports)))
		list := exec.Command("go", args...)
		list.Dir = filepath.Join(r.Root(), path.Dir(r.Group()[0].Path))
		list.Env = append(list.Environ(), "GOPROXY=off", "GOTOOLCHAIN=local")
		output, _ := list.Output() // without Go, or with a broken module, this check has nothing to go on
		dirs := map[string]string{}
		for line := range strings.Lines(string(output)) {
			library, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
			dirs[library] = dir
		}
		return dirs
	})
}

// filesWithMethod parses the files of a directory that may declare a method in an interface.
func filesWithMethod(r descriptor.Renaming, dir, method string) []*facts.File {
	return r.ParseOutside(dir, func(name string) bool {
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return false
		}
		text, _ := os.ReadFile(filepath.Join(dir, name))
		return bytes.Contains(text, []byte("\t"+method+"(")) || bytes.Contains(text, []byte("{ "+method+"("))
	})
}
