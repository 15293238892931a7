package verify

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"

	"greppy/schema"
)

type goPackage struct {
	Dir, ImportPath                                    string
	IgnoredGoFiles, Imports, TestImports, XTestImports []string
	Module                                             struct{ Path string }
}

// golang vets the touched packages and those that import them, which is where a changed signature shows.
func (v *verifier) golang(module string, files []string) []Result {
	program := v.tool("go", v.root)
	if program == "" {
		return skip(files, "go is not installed")
	}
	if module == "" {
		return v.looseGo(program, files)
	}
	list := exec.CommandContext(v.ctx, program, "list", "-e", "-json=Dir,ImportPath,IgnoredGoFiles,Imports,TestImports,XTestImports,Module", "./...")
	list.Dir = module
	output, err := list.Output()
	if err != nil || slices.Contains(files, filepath.Join(module, "go.mod")) {
		return []Result{v.run(files, module, nil, program, "vet", "./...")}
	}
	var packages []goPackage
	for decoder := json.NewDecoder(bytes.NewReader(output)); ; {
		var p goPackage
		if decoder.Decode(&p) != nil {
			break
		}
		packages = append(packages, p)
	}
	// go vet would pass without having read a file that is for another platform, or in testdata.
	built, ignored := partition(files, func(file string) bool {
		return !exists(file) || slices.ContainsFunc(packages, func(p goPackage) bool {
			return p.Dir == filepath.Dir(file) && !slices.Contains(p.IgnoredGoFiles, filepath.Base(file))
		})
	})
	var dirs []string
	for _, p := range packages {
		imports := slices.Concat(p.Imports, p.TestImports, p.XTestImports, []string{p.ImportPath})
		if slices.ContainsFunc(built, func(file string) bool {
			return slices.Contains(imports, filepath.Join(p.Module.Path, relative(module, filepath.Dir(file)))) || p.Dir == filepath.Dir(file)
		}) {
			dirs = append(dirs, relative(module, p.Dir))
		}
	}
	if len(dirs) == 0 {
		return skip(files, "not part of the Go build here")
	}
	r := v.run(built, module, nil, program, append([]string{"vet"}, dirs...)...)
	if len(dirs) > 3 {
		r = r.named("go vet, " + schema.Count(len(dirs), "package"))
	}
	return append(skip(ignored, "not part of the Go build here"), r)
}

// looseGo vets each directory's files as one package, which needs no module.
func (v *verifier) looseGo(program string, files []string) (results []Result) {
	for len(files) > 0 {
		dir := filepath.Dir(files[0])
		var here []string
		here, files = partition(files, func(file string) bool { return filepath.Dir(file) == dir })
		if all := filesIn(dir, "*.go"); len(all) == 0 {
			results = append(results, skip(here, "no Go package is left")...)
		} else {
			results = append(results, v.run(here, dir, nil, program, append([]string{"vet"}, all...)...).named("go vet"))
		}
	}
	return results
}
