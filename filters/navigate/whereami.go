package navigate

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/kept"
	"greppy/index/parallel"
	"greppy/index/survey"
	"greppy/schema"
	"greppy/schema/limits"
)

func whereAmICommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name:     "where-am-i",
		Summary:  "describe the repository on one screen",
		Details:  "Languages, modules and their most used symbols, entry points, test roots, and the build and test commands.",
		Examples: []string{"greppy where-am-i", "greppy where-am-i --path src/net"},
		Run:      whereAmI,
	})
}

func whereAmI(c *runner.Call) error {
	q, err := query.Open(c)
	if err != nil {
		return err
	}
	var files []facts.FileID
	for id := range facts.FileID(q.Snapshot.Len()) {
		if q.Graph.HasCode(id) && c.WantsFile(q.Snapshot.Path(id)) {
			files = append(files, id)
		}
	}
	if len(files) == 0 {
		c.Say("no source in a language of the graph, among %s in %s", schema.Count(q.Snapshot.Len(), "file"), c.Root())
	} else {
		c.Print("# %s", schema.DisplayPath(c.Root()))
	}
	section(c, survey.Languages(q.Snapshot, files), limits.SurveyRows, "language", func(l survey.Count) schema.Record {
		return &schema.Language{Type: schema.TypeLanguage, Language: l.Name, Files: l.Files}
	})
	modules, shown := survey.Modules(q.Snapshot, files), limits.SurveyModules
	if minor := slices.IndexFunc(modules, func(m survey.Module) bool { return m.Minor }); minor > 0 {
		shown = min(shown, minor)
	}
	mostUsed := mostUsedIn(q, modules[:listed(c, len(modules), shown)])
	section(c, modules, shown, "module", func(m survey.Module) schema.Record {
		module := &schema.Module{Type: schema.TypeModule, Dir: cmp.Or(m.Dir, "./"), Files: len(m.Files), Symbols: []schema.Code{}}
		for _, s := range mostUsed[m.Files[0]] {
			module.Symbols = append(module.Symbols, *q.Describe(s, c.JSON))
		}
		return module
	})
	entries := slices.DeleteFunc(survey.EntryPoints(q.Snapshot, q.Graph), func(s graph.Symbol) bool { return !c.WantsFile(s.Path()) })
	section(c, entries, limits.SurveyRows, "entry point", func(s graph.Symbol) schema.Record {
		entry := &schema.Entry{Code: *q.Describe(s, c.JSON)}
		entry.Type = schema.TypeEntry
		return entry
	})
	section(c, survey.TestRoots(q.Snapshot, files), limits.SurveyRows, "test root", func(t survey.Count) schema.Record {
		return &schema.Tests{Type: schema.TypeTests, Root: t.Name, Files: t.Files}
	})
	for _, command := range survey.Commands(q.Snapshot) {
		line := command.Line
		if dir := filepath.Dir(command.Manifest); dir != "." {
			line = "cd " + schema.ShellQuote("./"+dir) + " && " + line
		}
		putUnfiltered(c, &schema.Command{Type: schema.TypeCommand, Purpose: command.Purpose, Command: line, Manifest: command.Manifest})
	}
	return nil
}

// mostUsedIn gives the most used symbols of each module, by its first file.
func mostUsedIn(q *query.Query, modules []survey.Module) map[facts.FileID][]graph.Symbol {
	groups := make([][]facts.FileID, len(modules))
	for i, m := range modules {
		groups[i] = m.Files
	}
	q.Graph.Kept = kept.Of(q.Snapshot)
	byFirstFile := map[facts.FileID][]graph.Symbol{}
	for i, symbols := range q.Graph.MostUsed(groups, limits.SurveySymbols) {
		byFirstFile[groups[i][0]] = symbols
	}
	return byFirstFile
}

// listed is how many of a section's items are printed.
func listed(c *runner.Call, items, most int) int {
	if c.Uncapped() || items <= most+1 {
		return items
	}
	return most
}

// section prints one kind of record. Each kind has a cap of its own in text, so that
// no long list pushes the commands off the screen.
func section[T any](c *runner.Call, items []T, most int, noun string, record func(T) schema.Record) {
	most = listed(c, len(items), most)
	for _, r := range parallel.Map(items[:most], record) {
		putUnfiltered(c, r)
	}
	if left := len(items) - most; left > 0 {
		c.Print("# %d more %ss; --all lists them", left, noun)
	}
}

// putUnfiltered prints a record within --offset and --limit, whatever --path, --kind and the caps say.
func putUnfiltered(c *runner.Call, record schema.Record) {
	if wanted, _ := c.Admit(); wanted {
		c.Put(record)
	}
}
