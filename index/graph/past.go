package graph

import (
	"greppy/index/facts"
	"greppy/index/overlay"
)

// past is the repository as it was before a diff. Asking the resolver there is the
// one sound way to tell a use of a removed definition from a use of its namesakes.
type past struct {
	*overlay.Source
	present
	earlier map[facts.FileID]*earlierFile
}

// present supplies what the overlay lacks, which does not depend on the ids of files, or is not asked of the past.
type present struct{ Source }

func newPast(now Source, earlier []*earlierFile) *past {
	files := map[string]*overlay.File{}
	for _, e := range earlier {
		files[e.pathNow] = nil
	}
	for _, e := range earlier {
		files[e.path] = &overlay.File{Text: e.text, Encoded: e.encoded, Facts: e.facts}
	}
	p := &past{overlay.New(now, files), present{now}, map[facts.FileID]*earlierFile{}}
	for _, e := range earlier {
		then, _ := p.Lookup(e.path)
		p.earlier[then] = e
	}
	return p
}

// lineNow maps a line of the past into the working tree, unless it was removed.
func (p *past) lineNow(file facts.FileID, line int32) (facts.FileID, int32, bool) {
	e := p.earlier[file]
	if e == nil {
		return p.InBase(file), line, true
	}
	now, ok := p.present.Lookup(e.pathNow)
	if !ok || int(line) > len(e.linesNow) {
		return now, 0, false
	}
	return now, e.linesNow[line-1], e.linesNow[line-1] != 0
}
