package browser

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"greppy/schema"
	"greppy/web/chromium"
	"greppy/web/login"
	"greppy/web/step"
)

// greppysRole has the roles of Chromium's tree that are controls. Those in capitals are no ARIA roles.
func greppysRole(role string) string {
	const same = "button link textbox searchbox spinbutton slider checkbox radio switch combobox listbox option tab menuitem menuitemcheckbox menuitemradio treeitem"
	if slices.Contains(strings.Fields(same), role) {
		return role
	}
	return map[string]string{"DisclosureTriangle": "button", "Date": "textbox", "DateTime": "textbox", "InputTime": "textbox", "ColorWell": "textbox"}[role]
}

// A control is what the two trees are compared by.
type control struct{ role, name, value, states string }

func chromiumsControl(node gjson.Result) control {
	property := func(name string) string { return node.Get(`properties.#(name=="` + name + `").value.value`).String() }
	c := control{role: greppysRole(node.Get("role.value").Str), name: schema.Squeeze(node.Get("name.value").Str)}
	c.value = cmp.Or(property("valuetext"), node.Get("value.value").String())
	var states []string
	for state, holds := range map[string]bool{
		"checked": property("checked") == "true", "mixed": property("checked") == "mixed", "selected": property("selected") == "true",
		"pressed": property("pressed") == "true", "expanded": property("expanded") == "true", "disabled": property("disabled") == "true",
		"readonly": property("readonly") == "true",
	} {
		if holds {
			states = append(states, state)
		}
	}
	slices.Sort(states)
	c.states = strings.Join(states, " ")
	return c
}

func greppysControl(node *schema.WebNode) control {
	c := control{role: node.Role, name: node.Text}
	if node.Value != nil {
		c.value = *node.Value
	}
	// Chromium's tree gives these for some roles only.
	states := slices.DeleteFunc(slices.Clone(node.States), func(s string) bool { return s == "collapsed" || s == "required" || s == "invalid" })
	slices.Sort(states)
	c.states = strings.Join(states, " ")
	return c
}

// compareTrees calls visit for each control of Chromium's tree, with greppy's line for it or nil. The parts of
// a native control, such as a select's options, are not controls of their own.
func compareTrees(t *testing.T, tab *tab, visit func(want control, got *schema.WebNode)) {
	ctx, main := t.Context(), tab.mainFrame()
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	nodes, err := tab.tree(ctx, main, nil, 0)
	must(err)
	lines := map[int64]*schema.WebNode{}
	for _, node := range nodes {
		ref, _ := strconv.Atoi(strings.TrimPrefix(node.Ref, "@"))
		if !slices.ContainsFunc(main.refs, func(span [2]int) bool { return span[0] <= ref && ref < span[1] }) {
			continue
		}
		element, err := tab.invoke(ctx, main, "elementOf", ref)
		must(err)
		described, err := proto.DOMDescribeNode{ObjectID: element.ObjectID}.Call(tab.client(ctx))
		must(err)
		lines[int64(described.Node.BackendNodeID)] = node
	}
	answer, err := tab.client(ctx).Call(ctx, "", "Accessibility.getFullAXTree", struct{}{})
	must(err)
	byID, all := map[string]gjson.Result{}, gjson.GetBytes(answer, "nodes").Array()
	for _, node := range all {
		byID[node.Get("nodeId").Str] = node
	}
	var walk func(node gjson.Result)
	walk = func(node gjson.Result) {
		want, got := chromiumsControl(node), lines[node.Get("backendDOMNodeId").Int()]
		if want.role != "" && !node.Get("ignored").Bool() {
			visit(want, got)
			if got != nil && (got.Options != nil || got.Role == "textbox") {
				return
			}
		}
		for _, child := range node.Get("childIds").Array() {
			walk(byID[child.Str])
		}
	}
	walk(all[0])
}

func startSession(t *testing.T) (*Session, func(Task)) {
	path, err := chromium.Find()
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	b, err := Start(path, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	s, err := b.Session("names")
	if err != nil {
		t.Fatal(err)
	}
	return s, func(task Task) {
		task.Timeout = 5 * time.Minute
		if _, err := s.Run(context.Background(), task); err != nil {
			t.Fatal(task.Verb, task.Args, err)
		}
	}
}

func TestControlsAreAsChromiumHasThem(t *testing.T) {
	site := httptest.NewServer(http.FileServer(http.Dir("testdata")))
	defer site.Close()
	s, run := startSession(t)
	run(Task{Step: step.Step{Verb: "goto", Args: []string{site.URL + "/names.html"}}})
	controls := 0
	compareTrees(t, s.current, func(want control, got *schema.WebNode) {
		if controls++; got == nil {
			t.Errorf("%q is missing", want)
		} else if greppysControl(got) != want {
			t.Errorf("got %q, want %q", greppysControl(got), want)
		}
	})
	if controls < 50 {
		t.Errorf("only %d controls were compared", controls)
	}
}

// GREPPY_TEST_PAGES lists URLs, and files for `session load`, between spaces and in order.
func TestShareOfNamesOnRealPages(t *testing.T) {
	pages := strings.Fields(os.Getenv("GREPPY_TEST_PAGES"))
	if len(pages) == 0 {
		t.Skip("a measurement; set GREPPY_TEST_PAGES")
	}
	s, run := startSession(t)
	var controls, same, standIns int
	for _, page := range pages {
		if data, err := os.ReadFile(page); err == nil {
			state, err := login.Decode(data)
			if err != nil {
				t.Fatal(err)
			}
			run(Task{Step: step.Step{Verb: "session", Args: []string{"load"}}, Login: state})
			continue
		}
		run(Task{Step: step.Step{Verb: "goto", Args: []string{page}}})
		before := controls
		compareTrees(t, s.current, func(want control, got *schema.WebNode) {
			if controls++; got == nil {
				t.Logf("%q is missing", want)
				return
			}
			ours := greppysControl(got)
			if ours != want {
				t.Logf("got %q, want %q", ours, want)
			}
			if ours.role == want.role && ours.name == want.name {
				same++
				if got.Text != want.name {
					standIns++
				}
			}
		})
		t.Logf("%s: %d controls", page, controls-before)
	}
	t.Logf("%d of %d controls have Chromium's role and name; %d of those have no name, and a text that stands in", same, controls, standIns)
	if controls == 0 || same*100 < controls*98 {
		t.Error("that is below 98%")
	}
}
