package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"

	"greppy/schema"
)

// render makes a man page of a Markdown one, which has a title and then an opening
// paragraph whose first sentence says what the page is about.
func render(name, text, appendix string) []byte {
	_, body, _ := strings.Cut(text, "\n\n")
	body = regexp.MustCompile(`\[[^\]]*\]\((greppy[a-z-]*)\.md[^)]*\)`).ReplaceAllString(body, "**$1**(1)")
	opening, _, _ := strings.Cut(body, "\n\n")
	summary, _, _ := strings.Cut(schema.Squeeze(opening)+" ", ". ")

	var page strings.Builder
	fmt.Fprintf(&page, "%% %s 1 \"\" \"greppy %s\"\n\n# NAME\n\n%s - %s\n\n# DESCRIPTION\n\n",
		strings.ToUpper(name), schema.Version, name, strings.ReplaceAll(summary, "`", ""))
	var fenced bool
	var header []string
	for line := range strings.Lines(body) {
		fenced = fenced != strings.HasPrefix(line, "```")
		if !fenced && strings.HasPrefix(line, "|") {
			if header == nil {
				header = cells(line)
			} else if strings.Trim(line, "|-: \n") != "" {
				page.WriteString(entry(header, cells(line)))
			}
			continue
		}
		header = nil
		switch {
		case !fenced && strings.HasPrefix(line, "## "):
			line = strings.ToUpper(line[1:])
		case !fenced && strings.HasPrefix(line, "###"):
			line = line[1:]
		}
		page.WriteString(line)
	}
	return tighten(string(md2man.Render([]byte(page.String() + appendix))))
}

// tighten drops md2man's empty lines, each of which roff would print, and its use of a
// font that terminals lack.
func tighten(roff string) []byte {
	var page strings.Builder
	literal := false
	for line := range strings.Lines(roff) {
		literal = line == ".nf\n" || literal && line != ".fi\n"
		if literal || line != "\n" {
			page.WriteString(line)
		}
	}
	return []byte(strings.NewReplacer(".PP\n.RS\n.PP\n", ".RS\n", "\n\n.fi\n", "\n.fi\n", `\fB\fC`, `\fB`).Replace(page.String()))
}

func cells(row string) []string {
	row = strings.ReplaceAll(strings.TrimSpace(row), `\|`, "\x00")
	list := strings.Split(strings.TrimSuffix(row[1:], "|"), "|")
	for i, cell := range list {
		list[i] = strings.ReplaceAll(strings.TrimSpace(cell), "\x00", "|")
	}
	return list
}

// entry sets a table's row as a term with an indented description, since tables of prose
// do not fit 80 columns.
func entry(header, row []string) string {
	var parts []string
	for i := 1; i < min(len(row), len(header)); i++ {
		if len(row) == 2 {
			parts = append(parts, row[i])
		} else if row[i] != "" {
			parts = append(parts, "*"+header[i]+":* "+row[i])
		}
	}
	return row[0] + "\n\n> " + strings.Join(parts, "; ") + "\n\n"
}
