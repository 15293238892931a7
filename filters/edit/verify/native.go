package verify

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

const database = "compile_commands.json"

// A unit is an entry of a compilation database. It has either Command, for the shell, or Arguments.
type unit struct {
	Directory, File, Command string
	Arguments                []string
}

// native compiles the touched sources, and those that include a touched file, as the build would. Without the build's
// flags a compiler finds faults that are none, so there is no other way.
func (v *verifier) native(project string, files []string) []Result {
	if project == "" {
		return skip(files, "no "+database+" (cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON writes one)")
	}
	text, err := os.ReadFile(filepath.Join(project, database))
	if err != nil {
		text, err = os.ReadFile(filepath.Join(project, "build", database))
	}
	var units []unit
	if err == nil {
		err = json.Unmarshal(text, &units)
	}
	if err != nil {
		return skip(files, database+": "+err.Error())
	}
	result, covered := Result{Status: Passed, What: "the commands of " + database + ", with -fsyntax-only", Dir: v.root}, map[string]bool{}
	include := regexp.MustCompile(`(?m)^\s*#\s*include\s*["<]([^">]+)`)
	for _, u := range units {
		source := u.File
		if !filepath.IsAbs(source) {
			source = filepath.Join(u.Directory, source)
		}
		source, _ = filepath.EvalSymlinks(source)
		text, _ := os.ReadFile(source) // a unit that has gone includes nothing
		included := include.FindAllSubmatch(text, -1)
		reached, _ := partition(files, func(file string) bool {
			return file == source || slices.ContainsFunc(included, func(m [][]byte) bool { return filepath.Base(string(m[1])) == filepath.Base(file) })
		})
		for _, file := range reached {
			covered[file] = true
		}
		// A fault in a header would be repeated for every unit.
		if len(reached) == 0 || result.Status == Failed {
			continue
		}
		command := append(u.Arguments, "-fsyntax-only")
		if len(u.Arguments) == 0 {
			command = []string{"/bin/sh", "-c", u.Command + " -fsyntax-only"}
		}
		r := v.run(nil, u.Directory, nil, command[0], command[1:]...)
		result.Status, result.Dir, result.Output = r.Status, r.Dir, r.Output
	}
	_, rest := partition(files, func(file string) bool { return covered[file] })
	if result.Files = slices.Sorted(maps.Keys(covered)); len(covered) == 0 {
		return skip(rest, "no command of "+database+" reads it")
	}
	return append(skip(rest, "no command of "+database+" reads it"), result)
}
