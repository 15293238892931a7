package graph

import (
	"slices"
	"strings"

	"greppy/index/facts"
)

// past is the repository as it was before a diff. Asking the resolver there is the
// one sound way to tell a use of a removed definition from a use of its namesakes.
type past struct {
	// Source is the present. What is not overridden here does not depend on the ids of
	// files, or is not asked of the past.
	Source
	paths   []string
	idsNow  []facts.FileID // by id here; gone for a file that no longer exists
	idsThen []facts.FileID // by id now; gone for a file that had another path
	earlier map[facts.FileID]*earlierFile
}

const gone facts.FileID = -1

func newPast(now Source, earlier []*earlierFile) *past {
	p := &past{Source: now, earlier: map[facts.FileID]*earlierFile{}}
	renamed := map[string]bool{}
	for _, e := range earlier {
		p.paths = append(p.paths, e.path)
		renamed[e.pathNow] = e.pathNow != e.path
	}
	for id := range facts.FileID(now.Len()) {
		if path := now.Path(id); !renamed[path] {
			p.paths = append(p.paths, path)
		}
	}
	slices.Sort(p.paths)
	p.paths = slices.Compact(p.paths)
	p.idsNow, p.idsThen = slices.Repeat([]facts.FileID{gone}, len(p.paths)), slices.Repeat([]facts.FileID{gone}, now.Len())
	for id := range facts.FileID(now.Len()) {
		if then, ok := p.Lookup(now.Path(id)); ok {
			p.idsThen[id], p.idsNow[then] = then, id
		}
	}
	for _, e := range earlier {
		then, _ := p.Lookup(e.path)
		p.earlier[then] = e
	}
	return p
}

func (p *past) Len() int                    { return len(p.paths) }
func (p *past) Path(id facts.FileID) string { return p.paths[id] }

func (p *past) Lookup(path string) (facts.FileID, bool) {
	at, ok := slices.BinarySearchFunc(p.paths, path, strings.Compare)
	return facts.FileID(at), ok
}

func (p *past) Facts(id facts.FileID) *facts.File {
	if e := p.earlier[id]; e != nil {
		return e.facts
	}
	return p.Source.Facts(p.idsNow[id])
}

func (p *past) Read(id facts.FileID) ([]byte, error) {
	if e := p.earlier[id]; e != nil {
		return e.text, nil
	}
	return p.Source.Read(p.idsNow[id])
}

func (p *past) Defining(name string) []facts.FileID {
	return p.files(p.Source.Defining(name), name, func(e *facts.Encoded) []string { return e.Defined })
}

func (p *past) Mentioning(name string) []facts.FileID {
	return p.files(p.Source.Mentioning(name), name, func(e *facts.Encoded) []string { return e.Mentioned })
}

func (p *past) files(now []facts.FileID, name string, names func(*facts.Encoded) []string) (files []facts.FileID) {
	for _, id := range now {
		if then := p.idsThen[id]; then != gone && p.earlier[then] == nil {
			files = append(files, then)
		}
	}
	for then, e := range p.earlier {
		if _, ok := slices.BinarySearch(names(e.encoded), name); ok {
			files = append(files, then)
		}
	}
	slices.Sort(files)
	return files
}

// lineNow maps a line of the past into the working tree, unless it was removed.
func (p *past) lineNow(file facts.FileID, line int32) (facts.FileID, int32, bool) {
	e := p.earlier[file]
	if e == nil {
		return p.idsNow[file], line, true
	}
	now, ok := p.Source.Lookup(e.pathNow)
	if !ok || int(line) > len(e.linesNow) {
		return gone, 0, false
	}
	return now, e.linesNow[line-1], e.linesNow[line-1] != 0
}
