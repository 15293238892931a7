package browser

import (
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/policy"
	"greppy/web/sourcemaps"
)

// A call is a frame of a stack, in the script as it was served. Its line and column count from 0.
type call = proto.RuntimeCallFrame

// callsOf leaves out the frames that have no address: those of `js`, of eval and of timers.js.
func callsOf(trace *proto.RuntimeStackTrace) []*call {
	if trace == nil {
		return nil
	}
	calls := slices.DeleteFunc(trace.CallFrames, func(c *call) bool { return c.URL == "" })
	return slices.Clone(calls[:min(len(calls), limits.WebStackFrames)])
}

var stackLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^    at (?:async )?(?:(.+?) \()?([a-z][\w+.-]*:\S+):(\d+):(\d+)\)?$`)
})

// callsOfError reads the stack of an Error, which says where it was made and not where it was logged.
func callsOfError(value *proto.RuntimeRemoteObject) (calls []*call) {
	if value == nil || value.Subtype != proto.RuntimeRemoteObjectSubtypeError {
		return nil
	}
	for _, parts := range stackLine().FindAllStringSubmatch(value.Description, limits.WebStackFrames) {
		line, _ := strconv.Atoi(parts[3])
		column, _ := strconv.Atoi(parts[4])
		calls = append(calls, &call{FunctionName: parts[1], URL: parts[2], LineNumber: line - 1, ColumnNumber: column - 1})
	}
	return calls
}

// listScripts returns the scripts of the page as they ran, each with the map that it names. The debugger slows a
// page down, so it is on only until done is called.
func (t *tab) listScripts(ctx context.Context) (scripts []*proto.DebuggerScriptParsed, done func(), err error) {
	b := t.session.browser
	done = func() {
		b.process.Send(t.id, proto.DebuggerDisable{})
		t.locked(func() { t.scripts = nil })
	}
	t.locked(func() { t.scripts = nil })
	b.process.Send(t.id, proto.DebuggerEnable{})
	if err = (proto.DebuggerSetSkipAllPauses{Skip: true}).Call(t.client(ctx)); err != nil {
		return nil, done, err
	}
	// An answer can overtake the events before it. This event comes after all of theirs.
	marker := "greppy-" + rand.Text()
	if _, err = (proto.RuntimeEvaluate{Expression: "0\n//# sourceURL=" + marker}).Call(t.client(ctx)); err != nil {
		return nil, done, err
	}
	err = b.until(ctx, func() bool {
		scripts = t.scripts
		return slices.ContainsFunc(scripts, func(s *proto.DebuggerScriptParsed) bool { return s.URL == marker })
	})
	return scripts, done, err
}

// A locator turns calls into frames, for one console step.
type locator struct {
	*run
	scripts []*proto.DebuggerScriptParsed
	texts   map[proto.RuntimeScriptID]string
	maps    map[proto.RuntimeScriptID]*sourcemaps.Map // nil for one that could not be loaded
}

func (l *locator) frame(ctx context.Context, c *call) schema.WebFrame {
	frame := schema.WebFrame{Function: c.FunctionName, URL: c.URL, Line: c.LineNumber + 1}
	script := l.scriptOf(c)
	if script == nil {
		return frame
	}
	// A script within a document starts somewhere in it, and its map and text count from there.
	line, column := c.LineNumber-script.StartLine+1, c.ColumnNumber
	if line == 1 {
		column -= script.StartColumn
	}
	if script.SourceMapURL == "" {
		frame.Code = sourcemaps.LineOf(l.textOf(ctx, script), line)
	} else if m := l.mapOf(ctx, script); m != nil {
		if place, ok := m.Find(line, column); ok {
			frame.URL, frame.Line, frame.Code, frame.Mapped = place.URL, place.Line, place.Code, true
		}
	}
	return frame
}

func (l *locator) scriptOf(c *call) *proto.DebuggerScriptParsed {
	for _, s := range slices.Backward(l.scripts) {
		holdsIt := s.URL == c.URL && s.StartLine <= c.LineNumber && c.LineNumber <= s.EndLine
		if holdsIt && (c.ScriptID == "" || c.ScriptID == s.ScriptID) {
			return s
		}
	}
	return nil
}

func (l *locator) textOf(ctx context.Context, script *proto.DebuggerScriptParsed) string {
	text, known := l.texts[script.ScriptID]
	if !known {
		if reply, err := (proto.DebuggerGetScriptSource{ScriptID: script.ScriptID}).Call(l.tab.client(ctx)); err == nil {
			text = reply.ScriptSource
		}
		// A script within a document may echo a secret, which could not be recognised once its line is cut.
		if script.StartLine+script.StartColumn > 0 {
			text = l.session.secrets.masked(text)
		}
		l.texts[script.ScriptID] = text
	}
	return text
}

func (l *locator) mapOf(ctx context.Context, script *proto.DebuggerScriptParsed) *sourcemaps.Map {
	m, known := l.maps[script.ScriptID]
	if !known {
		var err error
		if m, err = sourcemaps.Load(ctx, l.session.Guard, l.rightsOf(ctx, script), script.URL, script.SourceMapURL); err != nil {
			l.tab.locked(func() {
				l.tab.noteEvent("failed", fmt.Sprintf("the source map of %s (%v); its lines are as served", script.URL, err))
			})
		}
		l.maps[script.ScriptID] = m
	}
	return m
}

// rightsOf returns the zone of the document that runs a script, or Public if the script itself came from there.
// A script can give itself any URL, but not another frame or EmbedderName.
func (l *locator) rightsOf(ctx context.Context, script *proto.DebuggerScriptParsed) policy.Zone {
	guard, document := l.session.Guard, ""
	l.tab.locked(func() {
		if f := l.tab.frame(proto.PageFrameID(script.ExecutionContextAuxData["frameId"].Str())); f != nil {
			document = f.source
		}
	})
	if policy.Endpoint(script.EmbedderName) != "" && guard.ZoneOf(ctx, script.EmbedderName) != policy.Local {
		return policy.Public
	}
	return guard.ZoneOf(ctx, document)
}
