package web

import (
	"bytes"
	"cmp"
	"context"
	"net/url"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"greppy/filters/internal/runner"
	"greppy/index/bom"
	"greppy/index/home"
	"greppy/index/walk"
	"greppy/schema"
	"greppy/web/sourcemaps"
)

// placeInRepository gives console messages the file, line and symbol of each frame that is this repository's.
func (ch *chain) placeInRepository(records []schema.Record, fromLocalPage bool, timeout time.Duration) {
	var frames []*schema.WebFrame
	for _, record := range records {
		for i := range record.(*schema.WebConsole).Stack {
			frames = append(frames, &record.(*schema.WebConsole).Stack[i])
		}
	}
	// Without its code to compare, a frame is known only by the name in a map. That will do for the user's own server.
	frames = slices.DeleteFunc(frames, func(f *schema.WebFrame) bool { return f.Code == "" && (!f.Mapped || !fromLocalPage) })
	if len(frames) == 0 || home.CheckWidth(ch.Root()) != nil {
		return
	}
	files, err := openRepository(ch.Root(), ch.NewPath(".").File)
	if err != nil {
		ch.Notice("frames are not matched with this repository's files: %v", err)
		return
	}
	defer files.root.Close()
	for _, frame := range frames {
		frame.File = files.find(frame)
	}
	frames = slices.DeleteFunc(frames, func(f *schema.WebFrame) bool { return f.File == "" })
	definitions, known := ch.definitionsAround(frames, timeout)
	for _, frame := range frames {
		frame.Symbol = innermost(definitions, frame).Get("symbol").Str
	}
	for _, record := range records {
		message := record.(*schema.WebConsole)
		if i := slices.IndexFunc(message.Stack, func(f schema.WebFrame) bool { return f.File != "" }); i >= 0 {
			frame := &message.Stack[i]
			if message.File, message.Line = frame.File, frame.Line; known {
				message.Symbol, message.Hint = &frame.Symbol, new(innermost(definitions, frame).Get("hint").Str)
			}
		}
	}
}

// A repository finds its files by what a page calls them. Only its own list of files is searched, so no name leads outside.
type repository struct {
	root   *os.Root
	here   string // the working directory in it
	byName map[string][]string
	texts  map[string]string
}

func openRepository(dir, here string) (*repository, error) {
	tree, err := walk.Scan(dir, nil)
	if err != nil {
		return nil, err
	}
	r := &repository{here: here, byName: map[string][]string{}, texts: map[string]string{}}
	for i := range tree.Len() {
		name := path.Base(tree.Path(i))
		r.byName[name] = append(r.byName[name], tree.Path(i))
	}
	r.root, err = os.OpenRoot(dir)
	return r, err
}

// find returns the file that has the frame's code at its line, and whose path ends most like the frame's URL.
// If several do as well, the working directory decides, or none is returned.
func (r *repository) find(frame *schema.WebFrame) string {
	address, err := url.Parse(frame.URL)
	if err != nil {
		return ""
	}
	source := path.Clean("/" + address.Path)
	if strings.HasSuffix(address.Path, "/") {
		source = path.Join(source, "index.html")
	}
	if strings.Contains(source, "/node_modules/") {
		return ""
	}
	var best []string
	bestScore := 0
	for _, file := range r.byName[path.Base(source)] {
		if !r.holds(file, source, frame) {
			continue
		}
		score := 2 * sharedEnd(file, source)
		if strings.HasPrefix(file, r.here+"/") || "/"+file == source {
			score++
		}
		if score > bestScore {
			best, bestScore = nil, score
		}
		if score == bestScore {
			best = append(best, file)
		}
	}
	if len(best) != 1 {
		return ""
	}
	return best[0]
}

// holds reports whether a file may be the frame's source: by its code if that is known, else by its whole path.
func (r *repository) holds(file, source string, frame *schema.WebFrame) bool {
	text, known := r.texts[file]
	if !known {
		data, _ := r.root.ReadFile(file) // one that cannot be read has no lines
		text = string(bom.Text(data))
		r.texts[file] = text
	}
	line := sourcemaps.LineOf(text, frame.Line)
	if frame.Code != "" {
		return line == frame.Code
	}
	return line != "" && (strings.HasSuffix("/"+file, source) || strings.HasSuffix(source, "/"+file))
}

// sharedEnd counts the names with which two paths both end.
func sharedEnd(a, b string) (n int) {
	first, second := strings.Split(a, "/"), strings.Split(b, "/")
	for n < min(len(first), len(second)) && first[len(first)-1-n] == second[len(second)-1-n] {
		n++
	}
	return n
}

// definitionsAround asks the core binary, which alone has the grammars, and reports whether it answered.
func (ch *chain) definitionsAround(frames []*schema.WebFrame, timeout time.Duration) (definitions []gjson.Result, known bool) {
	if len(frames) == 0 {
		return nil, true
	}
	var places bytes.Buffer
	for _, frame := range frames {
		_ = schema.NewEncoder(&places).Encode(schema.Place{File: frame.File, Line: frame.Line})
	}
	core, err := home.FindBinary("greppy")
	if err != nil {
		ch.Notice("frames have no symbols: %v", err)
		return nil, false
	}
	ctx, cancel := context.WithTimeout(ch.Context, timeout)
	defer cancel()
	locate := exec.CommandContext(ctx, core, "graph-locate", "-", "--json", "--root", ch.Root())
	locate.Stdin, locate.Env = &places, runner.HelperEnv()
	out, err := locate.Output()
	// A line at the top level is in no definition, and that is exit 1.
	if err != nil && locate.ProcessState.ExitCode() != schema.ExitNotFound {
		ch.Notice("frames have no symbols, since the index is not ready; run `greppy index`")
		return nil, false
	}
	for line := range bytes.Lines(out) {
		definitions = append(definitions, gjson.ParseBytes(line))
	}
	return definitions, true
}

// innermost returns the shortest of the definitions that hold a frame's line.
func innermost(definitions []gjson.Result, frame *schema.WebFrame) gjson.Result {
	around := slices.DeleteFunc(slices.Clone(definitions), func(d gjson.Result) bool {
		return d.Get("file").Str != frame.File || int64(frame.Line) < d.Get("start_line").Int() || int64(frame.Line) > d.Get("end_line").Int()
	})
	if len(around) == 0 {
		return gjson.Result{}
	}
	length := func(d gjson.Result) int64 { return d.Get("end_line").Int() - d.Get("start_line").Int() }
	return slices.MinFunc(around, func(a, b gjson.Result) int { return cmp.Compare(length(a), length(b)) })
}
