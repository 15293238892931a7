package navigate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/parallel"
	"greppy/schema"
)

func whoCallsCommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name: "who-calls", Operands: "SYMBOL|FILE...", Min: 1, Max: runner.Many,
		Summary: "list every use of a definition, or the importers of a file",
		Details: "Calls, imports, type references, function values and implementations, one row a site. " +
			"Calls through an interface (dispatch) follow the exact ones, and guesses come last: every other place that spells the name, " +
			"unless it is prose or is known to mean something else. Weak guesses in strings and markup are folded into one line.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "relation", Usage: "only uses of that `KIND`: call, import, type, value or implements", Validator: checkRelation},
			&cli.BoolFlag{Name: "writes", Usage: "only where a field or variable is given a value, its declaration included"},
		},
		Examples: []string{"greppy who-calls Mailer.send", "greppy who-calls Open --code --path src", "greppy who-calls src/mail.py"},
		Run: func(c *runner.Call) error {
			q, err := query.Open(c)
			if err != nil {
				return err
			}
			q.WholeFiles, q.ReachUnindexed = true, true
			answerEach(c, q, whoCalls)
			return nil
		},
	})
}

var relations = [...]facts.Relation{facts.AsCall, facts.AsType, facts.AsValue, facts.Implements, facts.AsImport}

func checkRelation(name string) error {
	if !slices.ContainsFunc(relations[:], func(r facts.Relation) bool { return r.String() == name }) {
		return errors.New("the relations are call, import, type, value and implements")
	}
	return nil
}

func whoCalls(q question) bool {
	uses, caveat := usesOf(q)
	if q.Flags.Bool("writes") {
		if !slices.ContainsFunc(q.symbols, holdsValue) && !slices.ContainsFunc(uses, isWrite) {
			refuseWrites(q)
			return true
		}
		uses, caveat = onlyWrites(q, uses)
	}
	uses = filter(q, uses, "use", func(u graph.Use) graph.Symbol { return u.In })
	if relation, total := q.Flags.String("relation"), len(uses); relation != "" {
		uses = slices.DeleteFunc(uses, func(u graph.Use) bool { return u.Ref.Relation.String() != relation })
		if len(uses) == 0 && total > 0 {
			q.Say("%s with --relation %s; %d without", q.none("uses"), relation, total)
		}
	}
	uses, weak := splitWeak(uses)
	if !q.JSON {
		uses = forReading(uses)
	}
	more := list(q, uses, "uses of", func(u graph.Use, hinted bool) *schema.Code { return useRecord(q.Call, u, hinted) })
	if more {
		q.Fold(parallel.Map(weak, func(u graph.Use) schema.Record { return useRecord(q.Call, u, q.JSON) }), func(count int) string {
			return schema.Count(count, schema.WeakGuess) + " at " + q.name()
		})
	}
	if q.Hiding() && !q.several {
		q.Note(countByRelation(uses))
	}
	if caveat != "" {
		q.Say("%s", caveat)
	}
	return more
}

// forReading orders sorted uses as a reader with room for 25 needs them: what runs in production, then tests, imports and
// guesses. A subclass names its base on the line that implements it, and is one row.
func forReading(uses []graph.Use) []graph.Use {
	type line struct {
		file   facts.FileID
		number int32
	}
	implements := map[line]bool{}
	for _, u := range uses {
		if u.Ref.Relation == facts.Implements && !u.In.Def().Kind.Callable() {
			implements[line{u.In.Sym.File, u.Ref.Line}] = true
		}
	}
	uses = slices.DeleteFunc(uses, func(u graph.Use) bool {
		namesBase := u.Ref.Relation == facts.AsType && !u.In.Def().Kind.Callable()
		return namesBase && implements[line{u.In.Sym.File, u.Ref.Line}]
	})
	group := func(u graph.Use) int {
		switch {
		case u.Certainty == graph.Guess:
			return 3
		case u.Ref.Relation == facts.AsImport && u.Target.IsDefinition():
			return 2
		case u.In.Test() || graph.IsForeign(u.In.Path()):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(uses, func(a, b graph.Use) int { return group(a) - group(b) })
	return uses
}

// countByRelation gives the whole that a capped answer does not show: "by --relation: 31 call, 4 import; 12 in tests, 0 guessed".
func countByRelation(uses []graph.Use) string {
	counts, tests, guesses := map[facts.Relation]int{}, 0, 0
	for _, u := range uses {
		counts[u.Ref.Relation]++
		if u.In.Test() {
			tests++
		}
		if u.Certainty == graph.Guess {
			guesses++
		}
	}
	var parts []string
	for _, relation := range relations {
		if counts[relation] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[relation], relation))
		}
	}
	return fmt.Sprintf("by --relation: %s; %d in tests, %d guessed", strings.Join(parts, ", "), tests, guesses)
}

// splitWeak cuts sorted uses where the weak guesses start.
func splitWeak(uses []graph.Use) (others, weak []graph.Use) {
	if at := slices.IndexFunc(uses, func(u graph.Use) bool { return u.Weak }); at >= 0 {
		return uses[:at], uses[at:]
	}
	return uses, nil
}

// explainUnused is what to say where the uses show nothing that runs or needs the definition.
// Agents delete what has "no callers", so those words wait until nothing could hide one.
func explainUnused(q question, uses []graph.Use) string {
	if isFile := !q.symbols[0].IsDefinition(); isFile && len(uses) == 0 {
		return q.none("importers") + " in the graph; a program, a tool or a computed path may still load the file"
	} else if isFile {
		return ""
	}
	// An import, an implementation or a recursive call does not keep a definition alive.
	needsIt := func(u graph.Use) bool {
		return u.Ref.Relation != facts.AsImport && u.Ref.Relation != facts.Implements && !slices.Contains(q.symbols, u.In)
	}
	uses, weak := splitWeak(uses)
	if slices.ContainsFunc(uses, needsIt) {
		return ""
	}
	lead := q.none("use") + " in the graph, but"
	if len(uses) > 0 {
		lead = q.none("other use") + " in the graph, but"
	}
	if slices.ContainsFunc(weak, needsIt) {
		return lead + " strings or markup spell the name"
	}
	for _, s := range q.symbols {
		if reason := s.CalledImplicitly(); reason != "" {
			return lead + " " + reason
		}
	}
	if parts := q.query.LeftOutWithUses(q.symbols...); parts != "" {
		q.ToldLeftOut()
		return lead + " one could be in " + parts
	}
	if len(uses) > 0 {
		return ""
	}
	return q.none("callers")
}
