package edit

import (
	"errors"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"greppy/filters/edit/move"
	"greppy/filters/edit/splice"
	"greppy/filters/internal/journal"
	"greppy/filters/internal/runner"
	"greppy/index/diff"
	"greppy/index/lang/moving"
	"greppy/schema"
)

func moveSymbolCommand() *cli.Command {
	return command(runner.Verb{
		Name: "move-symbol", Operands: "SYMBOL FILE", Min: 2, Max: 2,
		Summary: "move a top-level definition to another file, with its imports, and redirect its users",
		Details: "FILE is created if it is new. Overloads, methods and impls go along, and visibility is widened as needed. " +
			"A name clash, or an import cycle that would break, is refused. Strings and guesses are listed.",
		Examples: []string{"greppy move-symbol digest src/hashing.py"},
		Run: func(c *runner.Call) error {
			if err := refuseFilters(c); err != nil {
				return err
			}
			return transact(c, (*editor).moveSymbol)
		},
	})
}

func (e *editor) moveSymbol() error {
	symbol, err := e.definition(e.Args[0])
	if overloads, several := errors.AsType[*overloadsError](err); several {
		symbol = overloads.Candidates[0]
	} else if err != nil {
		return err
	}
	given := e.NewPath(e.Args[1]).Abs
	info, err := os.Stat(given)
	exists := err == nil
	if exists && info.IsDir() || strings.HasSuffix(e.Args[1], "/") {
		return schema.Errorf(schema.ExitMalformed, "%s names a directory; name the file that %s goes to", schema.DisplayPath(e.Args[1]), symbol.Name())
	}
	to, err := e.tx.Resolve(given)
	if err != nil {
		return err
	}
	if _, indexed := e.index.Snapshot.Lookup(to); exists && !indexed {
		return schema.Errorf(schema.ExitDoesNotFit, "cannot move %s: %s is ignored, and so not in the index", symbol.Name(), schema.DisplayPath(to))
	}
	if e.index.LeftOutWithUses(symbol) != "" {
		e.MentionLeftOut()
	}
	e.addressed = append(e.addressed, symbol.Path())
	plan, err := move.MakeSymbol(e.index.Snapshot, symbol.Sym, to)
	if refusal, ok := errors.AsType[*moving.Refusal](err); ok {
		return schema.Errorf(schema.ExitDoesNotFit, "cannot move %s: %w", symbol.Qualified(), refusal)
	} else if err != nil {
		return err
	}
	return e.stageMove(plan)
}

// moveWithImports is move-file --update-imports.
func (e *editor) moveWithImports(from, to string) error {
	if err := e.openIndex(); err != nil {
		return err
	}
	// The refusals of a plain move come first.
	if state, err := e.tx.Read(to); err != nil {
		return err
	} else if state.Exists && !strings.EqualFold(from, to) || from == to {
		return e.tx.Move(from, to)
	}
	state, err := e.tx.Read(from)
	if err != nil {
		return err
	}
	var plan *move.Plan
	if id, ok := e.index.Snapshot.Lookup(from); !ok || state.IsLink() {
		err = moving.Refuse("it is a link, or is not in the index")
	} else {
		plan, err = move.MakeFile(e.index.Snapshot, id, to)
	}
	if refusal, ok := errors.AsType[*moving.Refusal](err); ok {
		return schema.Errorf(schema.ExitDoesNotFit, "cannot move %s with its imports: %w", schema.DisplayPath(from), refusal).
			Try("greppy move-file %s %s, to move the file alone", schema.ShellQuote(e.Args[0]), schema.ShellQuote(e.Args[1]))
	} else if err != nil {
		return err
	}
	return e.stageMove(plan)
}

func (e *editor) stageMove(plan *move.Plan) error {
	for _, f := range plan.Files {
		if err := e.stageMoved(f); err != nil {
			return err
		}
	}
	e.leftovers.heading, e.leftovers.notes = "not updated", plan.Notes
	for _, left := range plan.Left {
		in, _ := e.index.Graph.LocateIn(left.File, int(left.Ref.Line))
		code := &schema.Code{Place: schema.Place{Type: schema.TypeMatch, File: left.Path, Line: left.Line, Symbol: in.Qualified()}, Test: in.Test()}
		code.SetText([]byte(left.Text))
		if left.IsProse {
			e.leftovers.prose = append(e.leftovers.prose, code)
			continue
		}
		e.leftovers.addGuess(code, left.Use)
	}
	return nil
}

func (e *editor) stageMoved(f move.File) error {
	if f.Was == "" {
		if state, err := e.tx.Read(f.Path); err != nil {
			return err
		} else if state.Exists {
			return schema.Errorf(schema.ExitDoesNotFit, "%s exists already, and is not in the index", schema.DisplayPath(f.Path))
		}
		return e.tx.Write(f.Path, f.Text)
	}
	d, err := e.indexed(f.ID)
	if err != nil {
		return err
	}
	if f.Path == "" {
		return e.tx.Set(d.path, journal.State{})
	}
	if err := e.rewrite(d, f.Text); err != nil || f.Path == f.Was {
		return err
	}
	return e.tx.Move(d.path, f.Path)
}

// rewrite stages a new text. Naming the bytes that change lets undo keep later edits elsewhere in the file.
func (e *editor) rewrite(d *document, text string) error {
	var splices []splice.Splice
	for _, s := range diff.CompareText(d.text, text) {
		splices = append(splices, splice.Splice{Start: s.Start, End: s.End, Text: text[s.NewStart:s.NewEnd]})
	}
	return e.splice(d, splices...)
}
