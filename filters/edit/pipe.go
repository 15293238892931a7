package edit

import (
	"fmt"
	"slices"
	"strings"

	"greppy/filters/edit/splice"
	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/input"
	"greppy/filters/internal/runner/query"
	"greppy/index/diff"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/schema"
)

// mention is one place that stdin names.
type mention struct {
	query.Target
	// row is the line of stdin, where that was text and no record.
	row string
}

func (m mention) refuse(code int, format string, args ...any) error {
	return schema.Errorf(code, "nothing was changed: stdin line %d %s", m.Input, fmt.Sprintf(format, args...))
}

// transactPiped reads all of stdin, and makes one transaction of what it names. Anything doubtful refuses the whole.
func transactPiped(c *runner.Call, stage func(*editor, []mention) error) error {
	if err := refuseFilters(c); err != nil {
		return err
	}
	text, err := stdin(listOfPlaces)
	if err != nil {
		return err
	}
	c.Stdin().Reset(strings.NewReader(text))
	rows := strings.Split(text, "\n")
	return transact(c, func(e *editor) error {
		if err := e.openIndex(); err != nil {
			return err
		}
		e.index.OnDiff = func([]diff.File) { c.Fail(schema.Errorf(schema.ExitMalformed, "a diff does not say where to edit")) }
		var mentions []mention
		passedOver := 0
		for t := range e.index.Targets([]string{"-"}) {
			m := mention{Target: t}
			if !t.Record.Exists() && t.Input <= len(rows) {
				m.row = strings.TrimSpace(rows[t.Input-1])
			}
			switch {
			case m.isLooseGuess():
				passedOver++
				continue
			case m.isGuess():
				return m.refuse(schema.ExitDoesNotFit, "is a guess (%s:%d); check it, or drop guesses with greppy match 'certainty!=guess'", schema.DisplayPath(t.File), t.Line)
			case t.Namesakes > 1:
				return m.refuse(schema.ExitTargetAmbiguous, "names %d definitions, such as %s", t.Namesakes, t.Symbol.ID())
			}
			mentions = append(mentions, m)
		}
		if c.Failed() {
			return schema.Errorf(schema.ExitMalformed, "nothing was changed")
		}
		if passedOver > 0 {
			c.Notice("passed over %s that may not mean the definition; check with greppy match certainty=guess", schema.Count(passedOver, "guess"))
		}
		if len(mentions) == 0 && !c.Flags.IsSet("expect") {
			return nil
		}
		return stage(e, mentions)
	})
}

// refuseFilters keeps a flag that narrows a query's answer from seeming to narrow an edit.
func refuseFilters(c *runner.Call) error {
	if c.Scoped() || c.Limit > 0 || c.Offset > 0 || c.Kind != "" {
		return runner.Usagef("--path, --kind, --limit and --offset do not narrow an edit; give them to the command that finds the places")
	}
	return nil
}

func (m mention) isGuess() bool {
	if m.Record.Exists() {
		return m.Record.Get("certainty").Str == schema.Guess
	}
	return slices.Contains(m.marks(), schema.Guess)
}

// isLooseGuess recognises a guess for any reason but an unknown receiver. There are too many such for each to refuse an edit.
func (m mention) isLooseGuess() bool {
	if m.Record.Get("library").Bool() {
		return true
	}
	why := m.Record.Get("why").Str
	if marks := m.marks(); !m.Record.Exists() && m.isGuess() {
		why = append(marks, "")[slices.Index(marks, schema.Guess)+1]
	}
	return m.isGuess() && why != "" && why != schema.WhyReceiver && !strings.Contains(why, " ")
}

// marks are the words of a row that follow its place, and precede any hint.
func (m mention) marks() []string {
	row, _, _ := strings.Cut(m.row, " — ")
	row, _, _ = strings.Cut(row, schema.Gutter)
	place, marks, _ := strings.Cut(row, "  ")
	if !strings.HasSuffix(place, fmt.Sprint(":", m.Line)) {
		return nil
	}
	return strings.Split(marks, "  ")
}

// meansDefinition tells a mention of a whole definition from that of a line in one.
func (m mention) meansDefinition() bool {
	if !m.Symbol.IsDefinition() {
		return false
	}
	if kind := m.Record.Get("type"); kind.Exists() {
		return kind.Str == schema.TypeDefinition
	}
	if m.Record.Exists() {
		return !m.Record.Get("line").Exists() || m.Record.Get("id").Exists() && m.Line == m.Symbol.Line()
	}
	for range input.Locations(m.row) {
		return false // a row with a file:line means that line
	}
	return true
}

// isStillThere reports whether a definition record led to the definition that it describes, and not to one that has
// since taken its place.
func (m mention) isStillThere() bool {
	if !m.Symbol.IsDefinition() {
		return false
	}
	if name := m.Record.Get("symbol"); name.Exists() {
		return name.Str == m.Symbol.Qualified()
	}
	return m.Record.Get("id").Exists() || m.Line == m.Symbol.Line()
}

// mentionedDefinitions lists each definition once, and fails if one is gone.
func mentionedDefinitions(mentions []mention) ([]graph.Symbol, error) {
	var symbols []graph.Symbol
	seen := map[graph.Symbol]bool{}
	for _, m := range mentions {
		if !m.isStillThere() {
			return nil, m.refuse(schema.ExitTargetMissing, "names a definition that is not at %s:%d", schema.DisplayPath(m.File), m.Line)
		}
		if !seen[m.Symbol] {
			symbols, seen[m.Symbol] = append(symbols, m.Symbol), true
		}
	}
	return symbols, nil
}

func replacePiped(c *runner.Call, pattern *splice.Pattern) error {
	return transactPiped(c, func(e *editor, mentions []mention) error {
		readers := map[string]*callReader{}
		var regions []region
		for _, m := range mentions {
			path, err := e.tx.Resolve(m.File)
			if err == nil && readers[path] == nil {
				readers[path], err = e.readCalls(path)
			}
			if err != nil {
				return err
			}
			r, err := m.region(readers[path].document, readers[path].starts)
			if err != nil {
				return err
			}
			regions = append(regions, m.withCall(r, readers[path]))
		}
		return e.replaceIn(regions, pattern)
	})
}

func (e *editor) readCalls(path string) (*callReader, error) {
	open, file := func() (*document, error) { return e.openAt(path) }, (*facts.File)(nil)
	if id, ok := e.index.Snapshot.Lookup(path); ok {
		open, file = func() (*document, error) { return e.indexed(id) }, e.index.Snapshot.Facts(id)
	}
	d, err := open()
	if err != nil {
		return nil, err
	}
	return newCallReader(d, file), nil
}

// withCall adds to the region of a use how far its call reaches. A row of text is a use if it is `file:line  name`, with no code.
func (m mention) withCall(r region, calls *callReader) region {
	isRow := m.marks() != nil && m.EndLine == 0 && !strings.Contains(m.row, schema.Gutter)
	if !isRow && m.Record.Get("type").Str != schema.TypeUse || m.Line == 0 {
		return r
	}
	col := int(m.Record.Get("col").Int())
	r.mayLackOld = m.Record.Get("relation").Str == facts.AsImport.String() || calls.onlyNames(m.Line, col)
	r.callStart, r.callEnd = calls.span(m.Line, col)
	return r
}

func (m mention) region(d *document, starts []int) (region, error) {
	first, last := m.Line, max(m.Line, m.EndLine)
	switch def := m.Symbol.Def(); {
	case m.Record.Get("type").Str == schema.TypeSource && m.Record.Get("start_line").Int() > 0:
		first, last = int(m.Record.Get("start_line").Int()), int(m.Record.Get("end_line").Int())
	case m.meansDefinition():
		return region{document: d, start: int(def.Start), end: int(def.End), name: m.Symbol.ID()}, nil
	case first == 0:
		return d.whole(), nil
	}
	if last < first || last >= len(starts) {
		return region{}, m.refuse(schema.ExitDoesNotFit, "is outside %s, which has %s", schema.DisplayPath(d.path), schema.Count(len(starts)-1, "line"))
	}
	return region{document: d, start: starts[first-1], end: starts[last], name: fmt.Sprintf("%s:%d", schema.DisplayPath(d.path), first)}, nil
}
