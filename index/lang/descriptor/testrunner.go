package descriptor

import (
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve/repo"
	"greppy/schema"
	"greppy/schema/limits"
)

// TestRunner is how some of a project's tests are run.
type TestRunner struct {
	// IsTest reports whether the runner can be asked for a piece of test code. Its ID is NoDef for a whole file.
	IsTest func(d Declaration) bool
	// Serves lists what the runner runs a definition or a file's top level for, though nothing names it, as it does a fixture.
	// It reports false for any other code, and may be nil.
	Serves func(p *repo.Repo, d Declaration) ([]facts.Sym, bool)
	// Commands gives each file of the tests a shell command that runs its share of them from the root. It should make few.
	Commands func(p *repo.Repo, tests []facts.Sym) map[facts.FileID]string
}

// CommandsBy groups tests by a key of their file, and gives the files of each group one command.
func CommandsBy[K comparable](tests []facts.Sym, key func(facts.FileID) K, command func(K, []facts.Sym) string) map[facts.FileID]string {
	keys, groups := map[facts.FileID]K{}, map[K][]facts.Sym{}
	for _, test := range tests {
		if _, known := keys[test.File]; !known {
			keys[test.File] = key(test.File)
		}
		groups[keys[test.File]] = append(groups[keys[test.File]], test)
	}
	commands := map[facts.FileID]string{}
	for k, group := range groups {
		line := command(k, group)
		for _, test := range group {
			commands[test.File] = line
		}
	}
	return commands
}

// OutermostDirs lists the directories of the tests' files, less those below another, for a runner that descends.
func OutermostDirs(tests []facts.Sym, fileOf func(facts.Sym) string) []string {
	dirs := Distinct(tests, func(test facts.Sym) string { return path.Dir(fileOf(test)) })
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		for strings.Contains(dir, "/") {
			dir = dir[:strings.LastIndexByte(dir, '/')]
			if _, listed := slices.BinarySearch(dirs, dir); listed {
				return true
			}
		}
		return false
	})
}

// Distinct lists what name gives for the tests, each once, in order.
func Distinct(tests []facts.Sym, name func(facts.Sym) string) []string {
	names := make([]string, len(tests))
	for i, test := range tests {
		names[i] = name(test)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Narrowest picks the first list of arguments that is short enough to print, or else the last.
func Narrowest(choices ...[]string) []string {
	for _, arguments := range choices {
		if len(strings.Join(arguments, " ")) <= limits.TestCommandBytes {
			return arguments
		}
	}
	return choices[len(choices)-1]
}

// CommandIn writes a program and its arguments for a shell at the root, which it leaves there. Only the arguments are quoted.
func CommandIn(dir, program string, arguments []string) string {
	for _, argument := range arguments {
		program += " " + schema.ShellQuote(argument)
	}
	if dir == "" {
		return program
	}
	return "(cd " + schema.ShellQuote(PathFrom("", dir)) + " && " + program + ")"
}

// PathFrom is the path of a file from a directory above it, in a form that cannot be taken for a flag.
func PathFrom(dir, file string) string {
	file = strings.TrimPrefix(strings.TrimPrefix(file, dir), "/")
	if strings.HasPrefix(file, "-") {
		return "./" + file
	}
	return file
}

// ProjectDir is the directory of the nearest of some manifests above a file, or the root.
func ProjectDir(p *repo.Repo, file facts.FileID, manifests ...string) string {
	if manifest, ok := p.Nearest(p.Dir(file), manifests...); ok {
		return p.Dir(manifest)
	}
	return ""
}

// Marks is what stands before a definition's name: its comment, attributes and modifiers.
func (d Declaration) Marks() string { return d.Text[:min(len(d.Text), int(max(0, d.NameAt-d.Start)))] }
