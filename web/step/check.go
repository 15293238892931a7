package step

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"greppy/schema/limits"
	"greppy/web/query"
)

// check fits a step to the verb's synopsis and fills in its typed fields.
func (v *Verb) check(s *Step) error {
	if err := v.checkFlags(s); err != nil {
		return err
	}
	operands := strings.Fields(v.Operands)
	required := 0
	for _, operand := range operands {
		if operand[0] != '[' {
			required++
		}
	}
	if len(s.Args) < required || len(s.Args) > len(operands) && !strings.HasSuffix(v.Operands, "...") {
		return usage("usage: greppy web %s (quote an operand that has spaces)", v.Synopsis())
	}
	for i, operand := range operands {
		// An optional query is there when the required operands are accounted for.
		present := i < len(s.Args) && (operand[0] != '[' || len(s.Args) > required)
		if name := strings.Trim(operand, "[]"); present && (name == "QUERY" || name == "TARGET") {
			var err error
			if s.Query, err = query.Parse(s.Args[i]); err != nil {
				return err
			}
			s.Args = slices.Delete(s.Args, i, i+1)
			break
		}
	}
	if v.rule == nil {
		return nil
	}
	err := v.rule(s)
	if errors.Is(err, errSynopsis) {
		return usage("usage: greppy web %s", v.Synopsis())
	}
	return err
}

// errSynopsis is a rule's way to say that the operands do not fit the synopsis.
var errSynopsis = errors.New("wrong operands")

func (v *Verb) checkFlags(s *Step) (err error) {
	for _, flag := range flags() {
		value, given := s.Flags[flag.Name]
		if !given {
			continue
		}
		if !slices.Contains(v.flagNames(), flag.Name) {
			return usage("%s does not take --%s; see `greppy web %s --help`", v.Name, flag.Name, v.Name)
		}
		switch flag.Name {
		case "timeout":
			if s.Timeout, err = time.ParseDuration(value); err != nil || s.Timeout <= 0 {
				return usage("--timeout takes a duration with its unit, like 500ms or 30s")
			}
		case "out":
			if value == "" && v.Name != "screenshot" {
				err = usage("--out needs a file or a folder")
			}
		case "url":
			s.URL, err = query.ParseText(value)
		case "title":
			s.Title, err = query.ParseText(value)
		case "nth", "max-sources", "max-bytes":
			if s.Int(flag.Name, 0) < 1 {
				err = usage("--%s takes a number from 1", flag.Name)
			}
		case "count":
			if s.Int(flag.Name, -1) < 0 {
				err = usage("--count takes a number from 0")
			}
		}
		if err != nil {
			return err
		}
	}
	if s.count("first", "last", "nth") > 1 {
		return usage("give one of --first, --last and --nth")
	}
	return nil
}

func (s *Step) count(flags ...string) (n int) {
	for _, flag := range flags {
		if s.Has(flag) {
			n++
		}
	}
	return n
}

// Fields returns the fields that an extract step asks for.
func (s *Step) Fields() []string {
	if !s.Has("fields") {
		return []string{"text"}
	}
	return strings.Split(strings.ReplaceAll(s.Flags["fields"], " ", ""), ",")
}

func checkFields(s *Step) error {
	for _, field := range s.Fields() {
		name, isAttr := strings.CutPrefix(field, "attr:")
		if (!isAttr || name == "") && !slices.Contains([]string{"text", "href", "value", "id", "tag"}, field) {
			return fmt.Errorf("%q is not a field; use text, href, value, id, tag or attr:NAME", field)
		}
	}
	return nil
}

func checkFill(s *Step) error {
	if len(s.Args)+s.count("from-env", "value-stdin") != 1 {
		return usage("%s needs exactly one of a value, --from-env NAME and --value-stdin", s.Verb)
	}
	return nil
}

func checkCondition(s *Step) error {
	switch {
	case s.Query == nil && s.count("url", "title") == 0:
		return usage("%s needs a QUERY, --url or --title", s.Verb)
	case s.Query == nil && s.count("absent", "count") > 0, s.count("absent", "count") > 1:
		return usage("give a QUERY with one of --absent and --count")
	}
	return nil
}

// At returns the percentages of a drag step's --at, across and down. It is nil without the flag, or if that is wrong.
func (s *Step) At() []float64 {
	across, down, both := strings.Cut(s.Flags["at"], ",")
	if !both {
		down = "50"
	}
	var at []float64
	for _, text := range []string{across, down} {
		percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
		if inRange := 0 <= percent && percent <= 100; err != nil || !inRange {
			return nil
		}
		at = append(at, percent)
	}
	return at
}

func checkDrag(s *Step) (err error) {
	if s.Has("at") && s.At() == nil {
		return usage("--at takes X or X,Y as percentages from 0 to 100, like 75 or 50,90")
	}
	s.To, err = query.Parse(s.Arg(0))
	s.Args = nil
	return err
}

func checkKey(s *Step) error {
	_, err := ParseChord(s.Arg(0))
	return err
}

// checkScroll tells a direction from a target, which the synopsis cannot.
func checkScroll(s *Step) (err error) {
	directions := []string{"up", "down", "left", "right", "top", "bottom"}
	if len(s.Args) > 0 && !slices.Contains(directions, s.Arg(0)) {
		if s.Query, err = query.Parse(s.Arg(0)); err != nil {
			return err
		}
		s.Args = s.Args[1:]
	} else if len(s.Args) == 0 {
		s.Args = []string{"down"}
	}
	pixels, _ := strconv.Atoi(s.Arg(1))
	badDirection := len(s.Args) > 0 && !slices.Contains(directions, s.Arg(0))
	badPixels := len(s.Args) == 2 && pixels < 1
	if badDirection || badPixels || len(s.Args) > 2 {
		return usage("usage: greppy web scroll [TARGET] [%s [PIXELS]]", strings.Join(directions, "|"))
	}
	return nil
}

// Size returns the width and height of a viewport step.
func (s *Step) Size() (width, height int) {
	w, h, _ := strings.Cut(strings.Join(s.Args, "x"), "x")
	width, _ = strconv.Atoi(w)
	height, _ = strconv.Atoi(h)
	return width, height
}

func checkSize(s *Step) error {
	if width, height := s.Size(); min(width, height) < 1 || max(width, height) > limits.WebPixels {
		return fmt.Errorf("give a size like 1280x800, with each side from 1 to %d", limits.WebPixels)
	}
	return nil
}

func checkDOM(s *Step) error {
	if s.Arg(0) != "html" {
		return errSynopsis
	}
	return nil
}

// subcommands returns a rule for a verb whose first operand is one of some
// words, each with the least and most operands that may follow.
func subcommands(fallback string, words map[string][2]int) func(*Step) error {
	return func(s *Step) error {
		if len(s.Args) == 0 {
			s.Args = []string{fallback}
		}
		if span, ok := words[s.Args[0]]; !ok || len(s.Args)-1 < span[0] || len(s.Args)-1 > span[1] {
			return errSynopsis
		}
		return nil
	}
}

func checkWords(s *Step) error {
	s.Args = []string{strings.TrimSpace(strings.Join(s.Args, " "))}
	if s.Args[0] == "" {
		return errors.New("there is nothing to search for")
	}
	return nil
}
