package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The types of the records of `index`, `cache` and `doctor`.
const (
	TypeIndex     = "index"
	TypeIndexPart = "index_part"
	TypeSkipped   = "skipped"
	TypeCache     = "cache"
	TypeCheck     = "check"
)

// The states of a part of the index.
const (
	PartReady    = "ready"
	PartBuilding = "building"
	PartPartial  = "partial"
	PartAbsent   = "absent"
)

// Index is what the index of a root holds.
type Index struct {
	Type        string         `json:"type"`
	Root        string         `json:"root"`
	Dir         string         `json:"dir" doc:"Where the index is stored."`
	Bytes       int64          `json:"size" doc:"Of all its parts, in bytes."`
	Files       int            `json:"files" doc:"All that are listed, source code or not."`
	Languages   map[string]int `json:"languages" doc:"The number of files in the graph, by language."`
	Definitions int            `json:"definitions"`
	References  int            `json:"references"`
	Skipped     int            `json:"skipped"`
}

// Render writes the root, the counts and the size.
func (x *Index) Render(t *Text) {
	names := slices.SortedFunc(maps.Keys(x.Languages), func(a, b string) int {
		return cmp.Or(x.Languages[b]-x.Languages[a], strings.Compare(a, b))
	})
	for i, name := range names {
		names[i] = fmt.Sprintf("%s %d", name, x.Languages[name])
	}
	languages := ""
	if len(names) > 0 {
		languages = " (" + strings.Join(names, ", ") + ")"
	}
	t.Linef("%s: %s%s, %s, %d skipped", DisplayPath(x.Root), Count(x.Files, "file"), languages, Count(x.Definitions, "definition"), x.Skipped)
	t.Linef("store    %s in %s", Megabytes(x.Bytes), DisplayPath(x.Dir))
}

// IndexPart is the state of one part of the index.
type IndexPart struct {
	Type        string `json:"type"`
	Name        string `json:"name" doc:"graph, text, meaning or watcher; more may be added."`
	State       string `json:"state" doc:"ready, building, partial or absent."`
	Percent     int    `json:"percent" doc:"How much of it is built."`
	SecondsLeft int    `json:"seconds_left,omitempty" doc:"While it is building, once that is known."`
	Detail      string `json:"detail,omitempty"`
	PID         int    `json:"pid,omitempty" doc:"Of the watcher."`
	Answered    int    `json:"answered,omitempty" doc:"How often the watcher has spared a query the check of some files."`
	Restarts    int    `json:"restarts,omitempty" doc:"How often the watcher has started afresh, after an overflow or a mount."`
}

// Render writes one line.
func (p *IndexPart) Render(t *Text) {
	line := fmt.Sprintf("%-8s %s", p.Name, p.State)
	if p.Percent > 0 && p.State != PartReady {
		line += fmt.Sprintf(", %d%%", p.Percent)
	}
	if p.SecondsLeft > 0 {
		line += ", about " + Count(p.SecondsLeft, "second") + " left"
	}
	if p.Detail != "" {
		line += " — " + p.Detail
	}
	t.Linef("%s", line)
}

// Skipped is a file or directory that the index leaves out, other than by an ignore rule.
type Skipped struct {
	Type   string `json:"type"`
	File   string `json:"file" doc:"Relative to the root. A directory ends in a slash."`
	Reason string `json:"reason" doc:"binary, minified, too large, nested too deep, CR line endings, unreadable, unparsable, symlink, not a regular file, nested repository, submodule not initialised, outside the sparse checkout or superproject."`
}

// Where lets --path filter the record.
func (s *Skipped) Where() *Place { return &Place{Type: s.Type, File: strings.TrimSuffix(s.File, "/")} }

// Render writes the path and the reason.
func (s *Skipped) Render(t *Text) { t.Linef("skipped  %s  %s", DisplayPath(s.File), s.Reason) }

// Cache is one directory of the cache.
type Cache struct {
	Type    string `json:"type"`
	Dir     string `json:"dir"`
	Root    string `json:"root" doc:"The repository that it serves; empty for what all share, such as models."`
	Bytes   int64  `json:"size" doc:"In bytes."`
	Used    string `json:"used" doc:"When it was last used, to within an hour, in RFC 3339."`
	Removed bool   `json:"removed"`
	Reason  string `json:"reason,omitempty" doc:"Why it was removed, or was not."`
}

// Render writes the size, the day of last use and the root.
func (c *Cache) Render(t *Text) {
	day, _, _ := strings.Cut(c.Used, "T")
	line := fmt.Sprintf("%9s  %s  %s", Megabytes(c.Bytes), day, DisplayPath(cmp.Or(c.Root, c.Dir)))
	if c.Removed {
		line += "  removed"
	}
	if c.Reason != "" {
		line += " — " + c.Reason
	}
	t.Linef("%s", line)
}

// Check is what doctor found out about one part.
type Check struct {
	Type   string `json:"type"`
	Name   string `json:"name" doc:"store, index, watcher, grep, rg, git, helpers, browser, model, gateway, sandbox or output; more may be added."`
	OK     bool   `json:"ok"`
	Detail string `json:"detail" doc:"What was found, or what is lost without it."`
	Fix    string `json:"fix,omitempty" doc:"How to get it, or what would help in this sandbox."`
}

// Render writes the verdict, and under it the fix.
func (c *Check) Render(t *Text) {
	verdict := "ok"
	if !c.OK {
		verdict = "missing"
	}
	t.Linef("%-8s %-8s %s", c.Name, verdict, c.Detail)
	if c.Fix != "" {
		t.Linef("%17s try: %s", "", c.Fix)
	}
}

var (
	_ = Register[Index](TypeIndex, "What the index of a repository holds.")
	_ = Register[IndexPart](TypeIndexPart, "How far one part of the index is built.")
	_ = Register[Skipped](TypeSkipped, "A file or directory that the index leaves out.")
	_ = Register[Cache](TypeCache, "One directory of the cache.")
	_ = Register[Check](TypeCheck, "Whether one thing that greppy uses is there.")
)
