package script

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
	"greppy/index/manifest"
	"greppy/index/resolve/repo"
	"greppy/schema/limits"
)

var testRunner = descriptor.TestRunner{IsTest: isTestFile, Commands: testCommands}

// isTestFile is for a file whose tests have no titles that greppy can read.
func isTestFile(d descriptor.Declaration) bool {
	name := path.Base(d.Path)
	return d.ID == facts.NoDef && (strings.Contains(name, ".test.") || strings.Contains(name, ".spec."))
}

// A testSetup is a runner, and the directory that it is run from.
type testSetup struct{ dir, runner string }

// setupOf finds the nearest package whose test script runs Vitest or Jest, or that depends on one.
func setupOf(p *repo.Repo, file facts.FileID) testSetup {
	for dir := p.Dir(file); ; dir = repo.ParentDir(dir) {
		if id, ok := p.Lookup(repo.Join(dir, "package.json")); ok {
			pkg := repo.Manifest(p, id, manifest.ParsePackageJSON)
			runners := []string{"vitest", "jest"}
			at := slices.IndexFunc(runners, func(name string) bool { return slices.Contains(strings.Fields(pkg.Scripts["test"]), name) })
			if at < 0 {
				at = slices.IndexFunc(runners, func(name string) bool { return pkg.Dependencies[name] != "" })
			}
			if at >= 0 {
				return testSetup{dir, runners[at]}
			}
		}
		if dir == "" {
			return testSetup{}
		}
	}
}

func testCommands(p *repo.Repo, tests []facts.Sym) map[facts.FileID]string {
	type group struct {
		testSetup
		file facts.FileID
	}
	// A runner is slow to start, so only a few files get a command each.
	areFew := len(descriptor.Distinct(tests, func(test facts.Sym) string { return p.Path(test.File) })) <= limits.TestCommands
	groupOf := func(file facts.FileID) group {
		g := group{testSetup: setupOf(p, file)}
		if areFew {
			g.file = file
		}
		return g
	}
	return descriptor.CommandsBy(tests, groupOf, func(g group, tests []facts.Sym) string {
		fileOf := func(test facts.Sym) string { return descriptor.PathFrom(g.dir, p.Path(test.File)) }
		files := descriptor.Distinct(tests, fileOf)
		dirs := descriptor.OutermostDirs(tests, fileOf)
		// --no keeps npx from downloading a runner that is not installed.
		program := "npx --no -- vitest run"
		switch g.runner {
		case "":
			return ""
		case "jest": // to which a path is a pattern
			program, files = "npx --no -- jest", append([]string{"--runTestsByPath"}, files...)
			for i, dir := range dirs {
				dirs[i] = regexp.QuoteMeta(dir)
			}
		}
		choices := [][]string{files, dirs, nil}
		if titles := descriptor.Distinct(tests, func(test facts.Sym) string { return titlePattern(p.Facts(test.File), test.Def) }); titles[0] != "" {
			choices = slices.Insert(choices, 0, slices.Concat(files, []string{"--testNamePattern=" + strings.Join(titles, "|")}))
		}
		return descriptor.CommandIn(g.dir, program, descriptor.Narrowest(choices...))
	})
}

// titlePattern matches a test's title, or if that is computed the title of the nearest suite around it. It is empty if there is none.
func titlePattern(f *facts.File, id facts.DefID) string {
	for ; id != facts.NoDef && f.Defs[id].Kind.IsTitled(); id = f.Defs[id].Parent {
		if d := &f.Defs[id]; !d.Is(facts.Computed) {
			return regexp.QuoteMeta(d.Name)
		}
	}
	return ""
}
