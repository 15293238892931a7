package query

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/input"
	"greppy/index/graph"
	"greppy/index/lang"
	"greppy/schema"
)

// Resolve reads one operand: a symbol in any spelling, FILE:LINE, or a file. With CommonMeanings, an ambiguous name
// may give a library's definition along with the error.
func (q *Query) Resolve(operand string) ([]Target, error) {
	if q.ReachUnindexed {
		if targets, err := q.onLine(operand); targets != nil || err != nil {
			return targets, err
		}
	}
	loc, path, locationErr := q.location(operand)
	if locationErr == nil {
		return q.at(path, loc)
	} else if !errors.Is(locationErr, os.ErrNotExist) {
		return nil, locationErr
	}
	targets, err := q.nameOrFile(operand)
	if _, unknown := errors.AsType[*graph.UnknownError](err); unknown && !errors.Is(locationErr, errNoLocation) {
		return nil, locationErr
	}
	return targets, err
}

func (q *Query) nameOrFile(written string) ([]Target, error) {
	// "case.rs" could be a field rs of a type case, but a bare word is rather a symbol than a script.
	pathLike := strings.ContainsAny(written, "./")
	path, pathErr := q.file(written)
	// Where case is ignored, Response.json opens response.json, but is rather a method.
	respelled := !strings.Contains(written, "/") && filepath.Base(path.File) != written
	if pathErr == nil && pathLike && !respelled {
		return q.at(path, input.Location{})
	}
	targets, err := q.name(written)
	if _, unknown := errors.AsType[*graph.UnknownError](err); !unknown {
		return targets, err
	}
	err = q.blameSkipped(err, written)
	switch {
	case pathErr == nil:
		return q.at(path, input.Location{})
	case !errors.Is(pathErr, os.ErrNotExist) || meantAsFile(written):
		return nil, pathErr
	case !q.WholeFiles:
		return nil, err
	}
	switch files := q.Graph.ModulesNamed(written); len(files) {
	case 0:
		return nil, err
	case 1:
		return q.at(q.call.RecordPath(files[0]), input.Location{})
	default:
		return nil, severalFiles(written, files)
	}
}

func severalFiles(written string, files []string) error {
	const shown = 10
	return schema.Errorf(schema.ExitNotFound, "%s could be any of %d files, such as:\n  %s",
		written, len(files), strings.Join(files[:min(shown, len(files))], "\n  "))
}

// meantAsFile reports whether a word that names nothing should be called a missing file, as
// src/mail and mail.py should, and not an unknown symbol, as Mailer.send and mail.py::send should.
func meantAsFile(written string) bool {
	return !strings.Contains(written, ":") && (strings.Contains(written, "/") || lang.For(written) != nil)
}

func (q *Query) name(written string) ([]Target, error) {
	g := q.Graph
	if file, _, qualified := strings.Cut(written, "::"); qualified && q.ReachUnindexed {
		if path, err := q.path(file); err == nil {
			g, _, _ = q.graphOf(path)
		}
	}
	symbols, err := g.Find(written)
	if g == q.Graph {
		if targets, err := q.inLibraries(written, symbols, err); targets != nil || err != nil {
			return targets, err
		}
	}
	_, ambiguous := errors.AsType[*graph.AmbiguousError](err)
	isOurs := g == q.Graph && (err == nil || ambiguous)
	isShared := isOurs && q.ReachUnindexed && q.hasOtherMeaning(written, symbols)
	if ambiguous && isShared && q.CommonMeanings {
		return q.besideCandidates(written), NotFound(err)
	}
	if err != nil {
		return nil, NotFound(err)
	}
	targets := named(symbols)
	for i, s := range symbols {
		targets[i].Guess = isShared && s.ID() != written
	}
	return targets, nil
}

func named(symbols []graph.Symbol) []Target {
	targets := make([]Target, len(symbols))
	for i, s := range symbols {
		targets[i] = Target{Symbol: s, File: s.Path(), Line: s.Line(), Namesakes: len(symbols)}
	}
	return targets
}

// NotFound gives an error of the graph's its exit code, and the command to try next.
func NotFound(err error) error {
	if _, ok := errors.AsType[*schema.Error](err); ok {
		return err
	}
	failure := &schema.Error{Code: schema.ExitNotFound, Cause: err}
	if unknown, ok := errors.AsType[*graph.UnknownError](err); ok && len(unknown.Nearest) == 0 && len(unknown.Name) < 100 {
		failure.Next = "greppy search-pattern --fixed -- " + schema.ShellQuote(unknown.Name)
	}
	return failure
}

// file finds a regular file by its path, or by a unique suffix of an indexed one.
func (q *Query) file(written string) (runner.Path, error) {
	path, err := q.path(written)
	if err == nil {
		if _, indexed := q.Snapshot.Lookup(path.File); !indexed {
			err = runner.CheckRegular(path)
		}
		return path, err
	}
	if !errors.Is(err, os.ErrNotExist) || !strings.Contains(written, ".") || strings.Contains(written, "::") {
		return path, err
	}
	var files []string
	for _, id := range q.Snapshot.FilesNamed(filepath.Base(written)) {
		if file := q.Snapshot.Path(id); strings.HasSuffix(file, "/"+written) {
			files = append(files, file)
		}
	}
	switch len(files) {
	case 0:
		return path, err
	case 1:
		path = q.call.RecordPath(files[0])
		q.placed[written] = placedFile{path: path}
		return path, nil
	}
	return path, severalFiles(written, files)
}

var errNoLocation error = &os.PathError{Op: "locate", Err: os.ErrNotExist}

// location reads text as FILE:LINE. The error wraps os.ErrNotExist if no reading names a file.
func (q *Query) location(text string) (input.Location, runner.Path, error) {
	failure := errNoLocation
	for loc := range input.Locations(text) {
		path, err := q.file(loc.File)
		if err == nil {
			return loc, path, nil
		}
		if errors.Is(failure, errNoLocation) {
			failure = err
		}
	}
	return input.Location{}, runner.Path{}, failure
}

// at finds the innermost definition at a location, or the one that its row names.
func (q *Query) at(path runner.Path, loc input.Location) ([]Target, error) {
	t := Target{File: path.File, Line: loc.Line, EndLine: loc.EndLine, Namesakes: 1}
	g, id, ok := q.graphOf(path)
	if !ok {
		return []Target{t}, nil
	}
	t.Symbol, _ = g.LocateSpan(id, loc.Line, loc.EndLine)
	if loc.Name != "" && loc.Name != t.Symbol.Qualified() {
		// Several definitions may start on one line, and a part of one may start in another.
		for _, s := range g.Contents(id) {
			if d := s.Def(); int(d.StartLine) <= loc.Line && loc.Line <= int(d.EndLine) && s.Qualified() == loc.Name {
				t.Symbol = s
			}
		}
	}
	if !t.Symbol.IsDefinition() && loc.Line > 1 && t.Symbol.Facts() != nil {
		// Compilers point one past the last line for a file that ends too soon.
		if text, err := g.Text(id); err == nil && loc.Line > bytes.Count(text, []byte("\n"))+1 {
			return nil, runner.PastEnd(path.File, loc.Line, schema.CountLines(string(text)))
		}
	}
	return []Target{t}, nil
}
