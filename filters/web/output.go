package web

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/stash"
	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/browser"
)

// framingBytes is the room that a page leaves for its fences, its trailer and an action's own line.
const framingBytes = 300

func pageSize(task *browser.Task) int {
	if task.Verb == "dom" || task.Verb == "read" && len(task.Args) <= 1 && task.Arg(0) != "-" {
		return limits.WebArticleBytes
	}
	return limits.WebPageBytes
}

// print writes records. In text, greppy's own come first, and then those of the
// page in one fence, of which what exceeds size is left for `greppy expand`.
func (ch *chain) print(records []schema.Record, size int) {
	var text strings.Builder
	for _, record := range records {
		untrusted, fromPage := record.(schema.PageRecord)
		if _, isEvent := record.(*schema.WebEvent); fromPage && !isEvent {
			if wanted, _ := ch.Admit(); !wanted {
				continue
			}
		}
		if row, ok := record.(*schema.WebRow); ok && !ch.JSON && (row.Row == 1 || text.Len() == 0) {
			text.WriteString(schema.Defang(row.Heading()))
		}
		if fromPage && !ch.JSON {
			text.WriteString(linesOf(untrusted))
		} else {
			ch.Put(record)
		}
	}
	if text.Len() == 0 {
		return
	}
	pages := []string{text.String()}
	if !ch.All {
		pages = paginate(pages[0], max(min(size, ch.Room())-framingBytes, framingBytes))
	}
	ch.Say("%s", fenced(pages[0])+stashPages(pages[1:]))
	ch.Flush()
}

// printToStderr prints a page's records on stderr, as evidence or as news.
func (ch *chain) printToStderr(records []schema.Record) {
	var text strings.Builder
	for _, record := range records {
		if untrusted, ok := record.(schema.PageRecord); ok {
			text.WriteString(linesOf(untrusted))
		}
	}
	if text.Len() > 0 {
		ch.Flush()
		fmt.Fprintln(os.Stderr, fenced(paginate(text.String(), limits.WebPageBytes)[0]))
	}
}

func linesOf(record schema.PageRecord) string {
	return strings.TrimSuffix(schema.Defang(record.PageText()), "\n") + "\n"
}

func fenced(text string) string {
	return schema.FenceOpen + "\n" + strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\n") + "\n" + schema.FenceClose
}

// paginate cuts text into pages of at most size bytes, where it can between
// blocks of Markdown, so that code and tables stay whole.
func paginate(text string, size int) (pages []string) {
	inCode := false
	for len(text) > size {
		end := runner.Fit(text, len(text), size)
		if end < size/2 {
			// The next line is long, so it is cut and not left to waste half a page.
			end += runner.Fit(text[end:], 1, size-end)
		}
		at, codeAtEnd := 0, inCode
		gap := 0
		for line := range strings.Lines(text[:end]) {
			at += len(line)
			if strings.HasPrefix(strings.TrimSpace(line), "```") {
				codeAtEnd = !codeAtEnd
			} else if line == "\n" && !codeAtEnd {
				gap = at
			}
		}
		inCode = codeAtEnd
		if gap > size/2 {
			end, inCode = gap, false
		}
		pages, text = append(pages, text[:end]), text[end:]
	}
	return append(pages, text)
}

// stashPages stores pages so that each ends with the trailer of the next, and
// returns the first trailer, on a new line.
func stashPages(pages []string) (trailer string) {
	lines, bytes := 0, 0
	for _, page := range slices.Backward(pages) {
		id, err := stash.Save(stash.Header{Kind: stash.Lines, Open: schema.FenceOpen, Close: schema.FenceClose + trailer, Untrusted: true}, []byte(page))
		lines, bytes = lines+schema.CountLines(page), bytes+len(page)
		if err != nil {
			id = "" // the trailer then says to use --all
		}
		trailer = "\n" + runner.Trailer(fmt.Sprintf("%s (%d KiB)", schema.Count(lines, "more line"), (bytes+1023)>>10), id)
	}
	return trailer
}
