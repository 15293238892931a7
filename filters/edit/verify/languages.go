package verify

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"greppy/schema"
)

// filesIn lists the entries of dir that match a pattern, as "./name".
func filesIn(dir, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(dir), pattern)
	for i := range names {
		names[i] = "./" + names[i]
	}
	return names
}

// rust checks the crate, and then the kinds of target that only some of the touched files belong to.
func (v *verifier) rust(crate string, files []string) []Result {
	cargo := v.tool("cargo", v.root)
	switch {
	case crate == "":
		return skip(files, "no Cargo.toml")
	case cargo == "":
		return skip(files, "cargo is not installed")
	}
	var targets []string
	for _, file := range files {
		text, _ := os.ReadFile(file)
		switch top, _, _ := strings.Cut(strings.TrimPrefix(relative(crate, file), "./"), "/"); {
		case top == "tests" || top == "examples" || top == "benches":
			targets = append(targets, "--"+top)
		case bytes.Contains(text, []byte("cfg(test)")) || bytes.Contains(text, []byte("test]")):
			targets = append(targets, "--tests")
		}
	}
	slices.Sort(targets)
	r := v.run(files, crate, nil, cargo, "check")
	if r.Status == Passed && len(targets) > 0 {
		r = v.run(files, crate, nil, cargo, append([]string{"check"}, slices.Compact(targets)...)...)
	}
	return []Result{r}
}

// typescript tries the project's configurations until one includes each file. The main one often includes none, and
// only refers to the others.
func (v *verifier) typescript(project string, files []string) (results []Result) {
	tsc := v.tool("tsc", filepath.Dir(files[0]), "node_modules/.bin/tsc")
	switch {
	case tsc == "":
		return skip(files, "tsc is not installed")
	case project == "":
		return skip(files, "no tsconfig.json")
	}
	for _, config := range append([]string{"./tsconfig.json"}, filesIn(project, "tsconfig.*.json")...) {
		r := v.run(nil, project, nil, tsc, "--noEmit", "--pretty", "false", "--listFiles", "--project", config)
		included := map[string]bool{}
		var messages []byte
		for line := range bytes.Lines(r.Output) {
			if name := string(bytes.TrimSpace(line)); filepath.IsAbs(name) && exists(name) {
				included[name] = true
			} else {
				messages = append(messages, line...)
			}
		}
		broken := r.Status == Failed && len(included) == 0
		r.Files, files = partition(files, func(file string) bool { return broken || included[file] || len(included) > 0 && !exists(file) })
		if r.Output = messages; len(r.Files) > 0 {
			results = append(results, r.named("tsc --noEmit -p "+relative(v.root, filepath.Join(project, config))))
		}
		if len(files) == 0 {
			break
		}
	}
	return append(results, skip(files, "in no tsconfig")...)
}

func (v *verifier) python(_ string, files []string) []Result {
	present, deleted := partition(files, exists)
	results := skip(deleted, "deleted")
	if len(present) == 0 {
		return results
	}
	dir, names := filepath.Dir(present[0]), relatives(v.root, present)
	if ruff := v.tool("ruff", dir, ".venv/bin/ruff", "venv/bin/ruff"); ruff != "" {
		// A project may have told ruff to fix what it finds, which would be an edit outside the journal.
		args := append([]string{"check", "--no-fix", "--no-fix-only", "--no-cache", "--no-force-exclude", "--output-format", "concise"}, names...)
		return append(results, v.run(present, v.root, nil, ruff, args...).named("ruff check"))
	}
	python := cmp.Or(v.tool("python3", dir, ".venv/bin/python", "venv/bin/python"), v.tool("python", dir))
	if python == "" {
		return append(results, skip(present, "neither ruff nor python is installed")...)
	}
	// -I keeps the project's own modules from shadowing the standard ones.
	args := append([]string{"-I", "-X", "pycache_prefix=" + v.scratch, "-m", "py_compile"}, names...)
	return append(results, v.run(present, v.root, nil, python, args...).named("python -m py_compile"))
}

func (v *verifier) java(project string, files []string) []Result {
	switch {
	case project == "":
		return v.javac(files)
	case exists(filepath.Join(project, "pom.xml")):
		return v.maven(project, files)
	}
	gradle := v.tool("gradle", project, "gradlew")
	if gradle == "" {
		return skip(files, "gradle is not installed")
	}
	return []Result{v.run(files, project, nil, gradle, "-q", "testClasses")}
}

// maven builds a module from the top of its reactor, so that its siblings need not be installed.
func (v *verifier) maven(module string, files []string) []Result {
	mvn := v.tool("mvn", module, "mvnw")
	if mvn == "" {
		return skip(files, "mvn is not installed")
	}
	top := module
	for top != v.root {
		parent := v.nearest(filepath.Dir(top), "pom.xml")
		pom, _ := os.ReadFile(filepath.Join(parent, "pom.xml"))
		if parent == "" || !bytes.Contains(pom, []byte("<module>"+strings.TrimPrefix(relative(parent, top), "./")+"</module>")) {
			break
		}
		top = parent
	}
	args := []string{"-q", "-B", "test-compile"}
	if top != module {
		args = append(args, "-pl", relative(top, module), "-am")
	}
	r := v.run(files, top, nil, mvn, args...)
	shared := slices.ContainsFunc(files, func(file string) bool { return !strings.HasPrefix(relative(module, file), "./src/test/") })
	// The tests of other modules often need a packaged jar, and would fail whatever the edit was.
	if modules := dependents(top, artifact(module)); r.Status == Passed && shared && len(modules) > 0 {
		r = v.run(files, top, nil, mvn, "-q", "-B", "compile", "-pl", strings.Join(relatives(top, modules), ","), "-am")
		if r.Status == Passed {
			r.What = "mvn test-compile, then compile for " + schema.Count(len(modules), "dependent module")
		}
	}
	return []Result{r}
}

// artifact is a Maven module's own artifactId element.
func artifact(module string) []byte {
	pom, _ := os.ReadFile(filepath.Join(module, "pom.xml"))
	pom = regexp.MustCompile(`(?s)<parent>.*?</parent>`).ReplaceAll(pom, nil)
	return regexp.MustCompile(`<artifactId>[^<]+</artifactId>`).Find(pom)
}

// dependents lists the modules under dir that depend directly on an artifact. Maven's own -amd would leave out what else they need.
func dependents(dir string, artifact []byte) (modules []string) {
	pom, _ := os.ReadFile(filepath.Join(dir, "pom.xml"))
	// What is commented out, or only in a profile, is not in the reactor.
	pom = regexp.MustCompile(`(?s)<!--.*?-->|<profiles>.*?</profiles>|<dependencyManagement>.*?</dependencyManagement>`).ReplaceAll(pom, nil)
	needs := func(dependency []byte) bool { return artifact != nil && bytes.Contains(dependency, artifact) }
	if slices.ContainsFunc(regexp.MustCompile(`(?s)<dependency>.*?</dependency>`).FindAll(pom, -1), needs) {
		modules = append(modules, dir)
	}
	for _, m := range regexp.MustCompile(`<module>([^<]+)</module>`).FindAllSubmatch(pom, -1) {
		if child := filepath.Join(dir, string(m[1])); strings.HasPrefix(child, dir+"/") {
			modules = append(modules, dependents(child, artifact)...)
		}
	}
	return modules
}

// javac compiles the touched files with the rest of their packages, and finds other classes by the package statements.
func (v *verifier) javac(files []string) []Result {
	javac := v.tool("javac", v.root)
	if javac == "" {
		return skip(files, "javac is not installed")
	}
	statement := regexp.MustCompile(`(?m)^\s*package\s+([\w.]+)\s*;`)
	var sources, roots []string
	for _, file := range files {
		dir := filepath.Dir(file)
		for _, name := range filesIn(dir, "*.java") {
			sources = append(sources, relative(v.root, filepath.Join(dir, name)))
		}
		text, _ := os.ReadFile(file)
		if m := statement.FindSubmatch(text); m != nil {
			dir = strings.TrimSuffix(dir, "/"+strings.ReplaceAll(string(m[1]), ".", "/"))
		}
		roots = append(roots, relative(v.root, dir))
	}
	if len(sources) == 0 {
		return skip(files, "deleted")
	}
	slices.Sort(sources)
	args := append([]string{"-proc:none", "-d", v.scratch, "-sourcepath", strings.Join(roots, ":")}, slices.Compact(sources)...)
	return []Result{v.run(files, v.root, nil, javac, args...).named("javac")}
}

func (v *verifier) csharp(project string, files []string) []Result {
	dotnet := v.tool("dotnet", v.root)
	switch {
	case project == "":
		return skip(files, "no .csproj")
	case dotnet == "":
		return skip(files, "dotnet is not installed")
	}
	// A build server would outlive the check.
	return []Result{v.run(files, project, nil, dotnet, "build", "--nologo", "--disable-build-servers", filesIn(project, "*.csproj")[0]).named("dotnet build")}
}

func (v *verifier) elixir(project string, files []string) []Result {
	mix := v.tool("mix", v.root)
	switch {
	case project == "":
		return skip(files, "no mix.exs")
	case mix == "":
		return skip(files, "mix is not installed")
	}
	built, others := partition(files, func(file string) bool { return strings.HasPrefix(relative(project, file), "./lib/") })
	results := skip(others, "not under lib")
	if len(built) > 0 {
		results = append(results, v.run(built, project, nil, mix, "compile"))
	}
	return results
}

// syntaxOnly checks each file with an interpreter's flags for parsing without running.
func syntaxOnly(name string, flags ...string) checker {
	return checker{nil, func(v *verifier, _ string, files []string) []Result {
		program := v.tool(name, v.root)
		if program == "" {
			return skip(files, name+" is not installed")
		}
		present, deleted := partition(files, exists)
		result := Result{Status: Passed, Files: present, What: name + " " + strings.Join(flags, " ") + " (syntax only)", Dir: v.root}
		for _, file := range present {
			if r := v.run(nil, v.root, nil, program, append(slices.Clip(flags), relative(v.root, file))...); r.Status == Failed {
				result.Status, result.Output = Failed, append(result.Output, r.Output...)
			}
		}
		if len(present) == 0 {
			return skip(deleted, "deleted")
		}
		return append(skip(deleted, "deleted"), result)
	}}
}
