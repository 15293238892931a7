package edit

import (
	"errors"
	"maps"
	"slices"

	"github.com/urfave/cli/v3"

	"greppy/filters/edit/move"
	"greppy/filters/edit/splice"
	"greppy/filters/internal/runner"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/lang"
	"greppy/index/resolve"
	"greppy/schema"
)

func deleteCommand() *cli.Command {
	return command(runner.Verb{
		Name: "delete", Operands: "SYMBOL...", Min: 1, Max: runner.Many,
		Summary: "delete definitions, with their doc comments and attributes",
		Details: "A name takes all its overloads, and an id only one. Licences, banners and directives stay. " +
			"With - for SYMBOL, it deletes the piped definition records. More than one of those needs --expect.",
		Flags: []cli.Flag{
			expectFlag("there must be `N` definitions"),
			&cli.BoolFlag{Name: "update-imports", Usage: "also drop the imports that only they needed, in the languages of move-symbol"},
		},
		Examples: []string{"greppy delete Mailer.legacy_send", "greppy search-symbol legacy --json | greppy delete - --expect 3"},
		Run: func(c *runner.Call) error {
			switch {
			case !slices.Contains(c.Args, "-"):
				return transact(c, (*editor).deleteNamed)
			case len(c.Args) > 1:
				return runner.Usagef("delete takes symbols or a pipe, and not both")
			}
			return transactPiped(c, (*editor).deletePiped)
		},
	})
}

func (e *editor) deleteNamed() error {
	var symbols []graph.Symbol
	named, isListed := 0, map[graph.Symbol]bool{}
	for _, operand := range e.Args {
		symbol, err := e.definition(operand)
		set := []graph.Symbol{symbol}
		if namesakes, ok := errors.AsType[*overloadsError](err); ok && isOverloadSet(namesakes.Candidates) {
			set = namesakes.Candidates
		} else if err != nil {
			return err
		}
		set = slices.DeleteFunc(set, func(s graph.Symbol) bool { return isListed[s] })
		for _, s := range set {
			isListed[s] = true
		}
		symbols, named = append(symbols, set...), named+min(len(set), 1)
	}
	if want := e.Flags.Int("expect"); want > 0 && want != named && want != len(symbols) {
		return wrongCount(symbols, want)
	}
	return e.delete(symbols)
}

// isOverloadSet tells the forms of one function from definitions that only share a name: the fmt of two traits, a
// type and a value, a class's method and its instances', two bodies with one signature.
func isOverloadSet(namesakes []graph.Symbol) bool {
	first, rules := namesakes[0].Def(), lang.Named(namesakes[0].Language()).Rules
	byTypes := rules != nil && rules.Overloading >= resolve.ByTypes
	implemented := map[facts.Signature]bool{}
	for _, s := range namesakes {
		d := s.Def()
		sameOwner := d.Parent == first.Parent && d.Trait == first.Trait && (byTypes || d.Is(facts.Static) == first.Is(facts.Static))
		if !d.Kind.Callable() || !sameOwner {
			return false
		}
		if !d.Is(facts.Abstract) && implemented[d.Signature] {
			return false
		}
		implemented[d.Signature] = implemented[d.Signature] || !d.Is(facts.Abstract)
	}
	return true
}

func (e *editor) deletePiped(mentions []mention) error {
	for _, m := range mentions {
		// The record of a use names the definition that it sits in, which is never what is meant.
		if m.Record.Get("type").Str != schema.TypeDefinition {
			return m.refuse(schema.ExitMalformed, "is no definition record; delete - takes only those, as --json prints them")
		}
	}
	symbols, err := mentionedDefinitions(mentions)
	if err != nil {
		return err
	}
	if want := max(e.Flags.Int("expect"), 1); len(symbols) != want {
		return wrongCount(symbols, want)
	}
	return e.delete(symbols)
}

func wrongCount(symbols []graph.Symbol, want int) error {
	return schema.Errorf(schema.ExitDoesNotFit, "nothing was changed: that names %s, not %d; say how many with --expect%s",
		schema.Count(len(symbols), "definition"), want, listSites(len(symbols), func(i int) string { return symbols[i].ID() }))
}

func (e *editor) delete(symbols []graph.Symbol) error {
	dropper := move.NewImportDropper(e.index.Snapshot)
	byFile := definitionsByFile(symbols)
	for _, id := range slices.Sorted(maps.Keys(byFile)) {
		d, err := e.indexed(id)
		if err != nil {
			return err
		}
		if err := refuseWrapped(d.path); err != nil {
			return err
		}
		file := e.fitting(d, id)
		cuts, err := file.Delete(byFile[id])
		if err != nil {
			return schema.Errorf(schema.ExitDoesNotFit, "nothing was changed: %w; name both, or use replace-text", err)
		}
		if e.Flags.Bool("update-imports") && file.Check(cuts, "") == nil {
			err = e.cutWithImports(d, id, cuts, dropper)
		} else {
			err = e.spliceGuarded(d, file, "", cuts...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *editor) cutWithImports(d *document, id facts.FileID, cuts []splice.Splice, dropper move.ImportDropper) error {
	text, _, err := splice.Apply(d.text, cuts)
	if err == nil {
		text, err = dropper.Drop(id, text)
	}
	if err != nil {
		return schema.Errorf(schema.ExitDoesNotFit, "nothing was changed: the imports of %s cannot be updated: %w", schema.DisplayPath(d.path), err)
	}
	return e.rewrite(d, text)
}
