package external

import (
	"bytes"
	"slices"
	"strings"

	"greppy/index/bom"
	"greppy/index/facts"
	"greppy/index/resolve"
	"greppy/index/resolve/installed"
	"greppy/schema/limits"
)

// Name is what a user wrote, such as errgroup.Group.Go, and where it is to be understood.
type Name struct {
	written string
	parts   []string
	// files, if set, has the one file whose code is asked, and line, unless 0, the one line.
	files []facts.FileID
	line  int
}

// Parse splits net/http.Client.Do, (*Client).Do or std::mem::take. It fails for what is no name.
func Parse(written string) (name Name, ok bool) {
	parts := split(written)
	isForeign := func(r rune) bool { return r < 0x80 && !installed.IsWordByte(byte(r)) && r != '-' && r != '@' }
	isTooLong := len(written) > limits.SymbolNameBytes || len(parts) > limits.LibraryNameParts
	if len(parts) == 0 || isTooLong || strings.ContainsFunc(strings.Join(parts, ""), isForeign) {
		return name, false
	}
	return Name{written: written, parts: parts}, true
}

func split(written string) []string {
	return strings.FieldsFunc(written, func(r rune) bool { return strings.ContainsRune(".:#/()*!?", r) })
}

// isTypeName goes by convention: a type's name starts with a capital, and a variable's or a package's does not.
func isTypeName(word string) bool { return word != "" && 'A' <= word[0] && word[0] <= 'Z' }

// In is the name as one file means it, or as one line does if that is not 0.
func (n Name) In(file facts.FileID, line int) Name {
	n.files, n.line = []facts.FileID{file}, line
	return n
}

// String is the name as it was written.
func (n Name) String() string { return n.written }

func (n Name) last() string { return n.parts[len(n.parts)-1] }

func (n Name) qualifiers() []string { return n.parts[:len(n.parts)-1] }

// Site is a reference in the repository's code.
type Site struct {
	File facts.FileID
	Ref  facts.Ref
	// extra counts its words before the name: for `lock`, none in `queue().lock()` and two in `self.queue.lock()`.
	extra int
}

// whole reports whether the name is all of the reference's words.
func (s Site) whole() bool { return s.extra == 0 }

// asked keeps the files whose code may be asked about a name.
func (f *Finder) asked(n Name, files []facts.FileID) []facts.FileID {
	return slices.DeleteFunc(slices.Clone(files), func(id facts.FileID) bool {
		return n.files != nil && id != n.files[0] || f.resolver.Followed(f.source.Path(id)) == nil
	})
}

// namesakes lists the references to a name's last word in some files.
func (f *Finder) namesakes(n Name, files []facts.FileID) (sites []Site) {
	for _, file := range files {
		parsed := f.source.Facts(file)
		if parsed == nil { // the index is damaged there
			continue
		}
		for ref := range parsed.RefsNamed(n.last()) {
			if n.line == 0 || int(ref.Line) == n.line {
				sites = append(sites, Site{File: file, Ref: ref})
			}
		}
	}
	return sites
}

// everywhere is namesakes for all the files that may be asked.
func (f *Finder) everywhere(n Name) []Site {
	return f.namesakes(n, f.asked(n, f.source.Mentioning(n.last())))
}

func (f *Finder) standsAlone(s Site) bool { return !resolve.IsMemberRef(f.source.Facts(s.File), s.Ref) }

// spelled keeps the references whose words end with the name. It reads the text, since the facts do not keep the names of variables.
func (f *Finder) spelled(n Name, sites []Site) (passing []Site) {
	var lines [][]byte
	for i, site := range sites {
		if i == 0 || site.File != sites[i-1].File {
			lines = nil
		}
		var words []string
		if !f.standsAlone(site) {
			if lines == nil {
				raw, _ := f.source.Read(site.File) // a file that is gone spells nothing
				lines = slices.Collect(bytes.Lines(bom.Decode(raw)))
			}
			words = wordsBefore(lines, int(site.Ref.Line), int(site.Ref.Col))
		}
		if site.extra = len(words) - len(n.qualifiers()); site.extra >= 0 && slices.Equal(words[site.extra:], n.qualifiers()) {
			passing = append(passing, site)
		}
	}
	return passing
}

// wordsBefore reads the chain of names that leads up to a member, also where that is broken over lines.
func wordsBefore(lines [][]byte, line, col int) []string {
	if line > len(lines) || col < 1 || col > len(lines[line-1]) {
		return nil
	}
	isPart := func(r rune) bool {
		return r >= 0x80 || installed.IsWordByte(byte(r)) || strings.ContainsRune(".:?!#", r)
	}
	chain := ""
	for before := lines[line-1][:col-1]; ; line-- {
		rest := bytes.TrimRightFunc(before, isPart)
		chain = string(before[len(rest):]) + chain
		if line == 1 || len(bytes.TrimSpace(rest)) > 0 {
			return split(chain)
		}
		before = bytes.TrimSpace(lines[line-2])
		goesOn := strings.HasPrefix(strings.TrimPrefix(chain, "?"), ".") || bytes.HasSuffix(before, []byte("."))
		if !goesOn || bytes.Contains(before, []byte("//")) || bytes.HasPrefix(before, []byte("#")) {
			return split(chain)
		}
	}
}
