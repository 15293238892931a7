package browser

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
	"github.com/ysmood/gson"

	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/policy"
	"greppy/web/sourcemaps"
)

//go:embed logged.js
var writeLogged string

// A message is an entry of a tab's console.
type message struct {
	level, text string
	url         string // of one that has no stack
	calls       []*call
	// shallow holds the arguments while the text has only the browser's preview of an object among them.
	shallow []*proto.RuntimeRemoteObject
}

func (t *tab) applyConsole(event *cdp.Event) {
	add := func(m *message) {
		t.console = append(t.console[max(0, len(t.console)+1-limits.WebLogEntries):], m)
		if m.shallow != nil && !t.deepening {
			t.deepening = true
			go t.deepen()
		}
	}
	on(event, func(e *proto.RuntimeConsoleAPICalled) {
		m := &message{level: string(e.Type), text: format(e.Args, nil), calls: callsOf(e.StackTrace)}
		if !slices.Contains([]string{"error", "warning", "assert", "trace"}, m.level) {
			m.calls = m.calls[:min(len(m.calls), 1)]
		}
		for _, arg := range slices.Backward(e.Args) {
			if calls := callsOfError(arg); calls != nil {
				m.calls = calls
			}
		}
		if t.number > 0 && slices.ContainsFunc(e.Args, hasDepth) {
			m.shallow = e.Args
		}
		add(m)
	})
	on(event, func(e *proto.RuntimeExceptionThrown) {
		details := e.ExceptionDetails
		m := &message{level: "error", text: "Uncaught " + exceptionText(details), calls: callsOfError(details.Exception)}
		if m.calls == nil {
			m.calls = callsOf(details.StackTrace)
		}
		if len(m.calls) == 0 && details.URL != "" {
			m.calls = []*call{{URL: details.URL, LineNumber: details.LineNumber, ColumnNumber: details.ColumnNumber}}
		}
		add(m)
		t.noteEvent("exception", exceptionText(details))
	})
	on(event, func(e *proto.LogEntryAdded) {
		add(&message{level: string(e.Entry.Level), text: e.Entry.Text, url: e.Entry.URL})
	})
	on(event, func(e *proto.DebuggerScriptParsed) { t.scripts = append(t.scripts, e) })
}

// hasDepth reports whether a value is an object of which a preview shows too little.
func hasDepth(value *proto.RuntimeRemoteObject) bool {
	if value.Type != proto.RuntimeRemoteObjectTypeObject || value.ObjectID == "" {
		return false
	}
	switch value.Subtype {
	case "", proto.RuntimeRemoteObjectSubtypeArray:
		return value.Preview == nil || value.Preview.Overflow || len(primitivesOf(value)) < len(value.Preview.Properties)
	case proto.RuntimeRemoteObjectSubtypeMap, proto.RuntimeRemoteObjectSubtypeSet, proto.RuntimeRemoteObjectSubtypeProxy:
		return true
	}
	return false
}

// deepen writes out the objects that the page logs, one message at a time and as soon as it can, since they may change.
func (t *tab) deepen() {
	b := t.session.browser
	for {
		var m *message
		t.locked(func() {
			if i := slices.IndexFunc(t.console, func(m *message) bool { return m.shallow != nil }); i >= 0 && !t.closed {
				m = t.console[i]
			} else {
				t.deepening = false
				b.announce()
			}
		})
		if m == nil {
			return
		}
		ctx, cancel := context.WithTimeout(b.ended, limits.WebStepTimeout)
		written := t.writeObjects(ctx, m.shallow)
		cancel()
		t.locked(func() {
			m.text, m.shallow = format(m.shallow, written), nil
			b.announce()
		})
	}
}

// writeObjects returns the text of each argument that has depth. If the page cannot answer, their previews stay.
func (t *tab) writeObjects(ctx context.Context, args []*proto.RuntimeRemoteObject) map[*proto.RuntimeRemoteObject]string {
	objects := slices.DeleteFunc(slices.Clone(args), func(arg *proto.RuntimeRemoteObject) bool { return !hasDepth(arg) })
	write := proto.RuntimeCallFunctionOn{FunctionDeclaration: writeLogged, ObjectID: objects[0].ObjectID, ReturnByValue: true, Silent: true}
	var asLogged []map[string]string
	for _, object := range objects {
		asLogged = append(asLogged, primitivesOf(object))
		write.Arguments = append(write.Arguments, &proto.RuntimeCallArgument{ObjectID: object.ObjectID})
	}
	write.Arguments = slices.Insert(write.Arguments, 0, &proto.RuntimeCallArgument{Value: gson.New(asLogged)})
	reply, err := write.Call(t.client(ctx))
	if err != nil || reply.ExceptionDetails != nil || len(reply.Result.Value.Arr()) != len(objects) {
		return nil
	}
	written := map[*proto.RuntimeRemoteObject]string{}
	for i, text := range reply.Result.Value.Arr() {
		written[objects[i]] = text.Str()
	}
	return written
}

// primitivesOf returns the properties of an object that its preview gives in full.
func primitivesOf(object *proto.RuntimeRemoteObject) map[string]string {
	if object.Preview == nil || object.Subtype == proto.RuntimeRemoteObjectSubtypeProxy {
		return nil
	}
	texts := map[string]string{}
	for _, property := range object.Preview.Properties {
		if text, whole := propertyText(property); whole {
			texts[property.Name] = text
		}
	}
	return texts
}

func propertyText(property *proto.RuntimePropertyPreview) (text string, whole bool) {
	switch property.Type {
	case proto.RuntimePropertyPreviewTypeString:
		// The browser cuts the middle out of a long string, and what is left of a secret could not be recognised.
		if strings.Contains(property.Value, "…") {
			return "…", false
		}
		var quoted strings.Builder
		_ = schema.NewEncoder(&quoted).Encode(property.Value) // a string always encodes
		return strings.TrimSpace(quoted.String()), true
	case proto.RuntimePropertyPreviewTypeObject, proto.RuntimePropertyPreviewTypeFunction, proto.RuntimePropertyPreviewTypeAccessor:
		return cmp.Or(property.Value, string(property.Type)), property.Subtype == proto.RuntimePropertyPreviewSubtypeNull
	}
	return property.Value, true
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[sdifoOc%]`) })

// format joins the arguments of a console call, of which the first may have places such as %s for the others.
func format(args []*proto.RuntimeRemoteObject, written map[*proto.RuntimeRemoteObject]string) string {
	var words []string
	for _, arg := range args {
		words = append(words, cmp.Or(written[arg], preview(arg)))
	}
	if len(args) < 2 || args[0].Type != proto.RuntimeRemoteObjectTypeString {
		return strings.Join(words, " ")
	}
	rest := words[1:]
	first := placeholder().ReplaceAllStringFunc(words[0], func(place string) (text string) {
		if place == "%%" || len(rest) == 0 {
			return strings.Replace(place, "%%", "%", 1)
		}
		if text, rest = rest[0], rest[1:]; place == "%c" {
			return "" // a style
		}
		return text
	})
	return strings.Join(append([]string{first}, rest...), " ")
}

// exceptionText is an exception without its stack.
func exceptionText(details *proto.RuntimeExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return preview(details.Exception)
}

// preview writes a value as a console would, one level deep.
func preview(value *proto.RuntimeRemoteObject) string {
	switch {
	case value.Type == proto.RuntimeRemoteObjectTypeString:
		return value.Value.Str()
	case value.Type == proto.RuntimeRemoteObjectTypeUndefined:
		return "undefined"
	case value.Subtype == proto.RuntimeRemoteObjectSubtypeError:
		text, _, _ := strings.Cut(value.Description, "\n    at ")
		return text
	case value.Preview == nil || value.Subtype != "" && value.Subtype != proto.RuntimeRemoteObjectSubtypeArray:
		return cmp.Or(value.Description, value.Value.JSON("", ""))
	}
	var parts []string
	for _, property := range value.Preview.Properties {
		text, _ := propertyText(property)
		if value.Subtype == "" {
			text = property.Name + ": " + text
		}
		parts = append(parts, text)
	}
	if value.Preview.Overflow {
		parts = append(parts, "…")
	}
	if value.Subtype == "" {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func (r *run) console() error {
	t := r.tab
	// A page that a dialog or a crash has stopped still has its messages, as they are.
	ctx, stop := t.watch(r.ctx)
	defer stop()
	var messages []*message
	t.locked(func() {
		messages = slices.DeleteFunc(slices.Clone(t.console), func(m *message) bool { return r.Has("errors") && m.level != "error" && m.level != "assert" })
	})
	l := &locator{run: r, texts: map[proto.RuntimeScriptID]string{}, maps: map[proto.RuntimeScriptID]*sourcemaps.Map{}}
	if slices.ContainsFunc(messages, func(m *message) bool { return len(m.calls) > 0 }) {
		scripts, done, err := t.listScripts(ctx)
		defer done()
		if l.scripts = scripts; err != nil {
			t.locked(func() { t.noteEvent("failed", "the page cannot be asked for its source maps now; lines are as served") })
		}
	}
	r.FromLocalPage = r.session.Guard.ZoneOf(r.ctx, t.address()) == policy.Local
	for _, m := range messages {
		record := &schema.WebConsole{Type: schema.TypeWebConsole, Level: m.level, Source: m.url}
		_ = r.session.browser.until(ctx, func() bool { // if the page does not answer, the preview stays
			record.Text = m.text
			return m.shallow == nil || !t.deepening
		})
		for _, c := range m.calls {
			record.Stack = append(record.Stack, l.frame(ctx, c))
		}
		if len(record.Stack) > 0 {
			record.Source = fmt.Sprintf("%s:%d", record.Stack[0].URL, record.Stack[0].Line)
		}
		r.add(record)
	}
	return nil
}
