package agent_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	script "greppy/filters/agent/gatewaytest"
	"greppy/filters/agent/messages"
)

// terminal is a tmux server of the test's own, with the TUI in its one window.
type terminal struct {
	project
	socket string
}

func (term terminal) tmux(args ...string) string {
	term.t.Helper()
	cmd := exec.Command("tmux", append([]string{"-u", "-f", "/dev/null", "-S", term.socket}, args...)...)
	cmd.Dir, cmd.Env = term.Dir, term.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		term.t.Fatalf("tmux %q: %v: %s", args, err, out)
	}
	return string(out)
}

func (term terminal) enter(line string) {
	term.tmux("send-keys", "-l", line)
	term.tmux("send-keys", "Enter")
}

// shows waits until the screen has all the parts, and none of those marked with a leading "!".
func (term terminal) shows(parts ...string) (screen string) {
	term.t.Helper()
	defer func() { term.t.Logf("waiting for %q:\n%s", parts, screen) }()
	eventually(term.t, "the screen", func() bool {
		screen = term.tmux("capture-pane", "-p")
		for _, part := range parts {
			if text, absent := strings.CutPrefix(part, "!"); strings.Contains(screen, text) == absent {
				return false
			}
		}
		return true
	})
	return screen
}

func TestTUI(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip(err)
	}
	t.Parallel()
	streaming := script.Say("Half an answer")
	streaming.Hang = true
	g := script.New(t,
		script.Blocks(messages.Text("Looking first."), script.Args("read", "greet"), script.Args("read", "missing")),
		script.Greppy("replace-text", "greet.py", "Hello", "Hi"),
		script.Say("The greeting is shorter now, which makes this sentence long enough to need two lines, even at 80 columns.\x1b[2J"),
		streaming, script.Say("A summary."), script.Greppy("replace-text", "greet.py", "Hi", "Hey"), done)
	dir, err := os.MkdirTemp("", "tmux") // short enough for a socket
	if err != nil {
		t.Fatal(err)
	}
	term := terminal{newProject(t, g), filepath.Join(dir, "socket")}
	term.tmux("new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", `greppy agent; echo "exit $?"; read line`)
	defer os.RemoveAll(dir)
	defer term.tmux("kill-server")

	term.shows("Describe a task", "scripted · no changes")
	term.enter("shorten the greeting")
	screen := term.shows("> shorten the greeting", "▸ greppy read greet", "exit 1", "80 columns.", "1 file +1 -1", "30 out", "!working", "!def greet")
	lines := strings.Split(strings.TrimSuffix(screen, "\n"), "\n")
	equal(t, len(lines), 24)
	equal(t, lines[21], strings.Repeat("─", 80))

	term.tmux("send-keys", "C-o")
	term.shows("▾ greppy read greet", "│ def greet(name):")
	term.tmux("send-keys", "C-o", "Tab", "Enter")
	term.shows("▸ greppy read greet", "▾ greppy replace-text")
	term.tmux("send-keys", "Enter")

	term.tmux("resize-window", "-x", "40", "-y", "12")
	term.shows("\n"+strings.Repeat("─", 40)+"\n> Describe a task", "80 columns.", "30 out\n")
	term.tmux("send-keys", "PageUp", "PageUp", "PageUp")
	term.shows("more below", "The agent works")
	term.tmux("resize-window", "-x", "2", "-y", "2")
	term.shows("!Describe")
	term.tmux("resize-window", "-x", "120", "-y", "40")
	term.shows(strings.Repeat("─", 120), "need two lines, even at 80 columns.")

	term.enter("/diff")
	term.shows(`+    return "Hi, " + name`, "q closes")
	term.tmux("send-keys", "q")
	term.enter("think hard")
	term.shows("Half an answer", "esc interrupts")
	term.enter("/usage")
	term.shows("3 turns", "output  30")
	term.tmux("send-keys", "Escape")
	term.shows("Interrupted.", "!esc interrupts")

	for _, step := range [][2]string{
		{"/help", "/sessions  this checkout's"}, {"/nope", "no command /nope"}, {"/model other", "other · 1 file"}, {"/sessions", "3 turns  shorten the greeting"},
		{"/compact", "and has about"}, {"/apply", "other · no changes"}, {"/clear", "conversation is cleared"}, {"again", "Done."},
	} {
		term.enter(step[0])
		term.shows(step[1])
	}
	contains(t, term.Read("greet.py"), "Hi, ")
	afresh := g.Requests()[5]
	equal(t, afresh.Get("[model,messages.#.content.#.text]").Raw, `["other",[["again"]]]`)
	term.shows("!working")
	term.enter("/exit")
	term.shows("exit 0", "greppy agent apply refs/greppy/agent/")
	term.sh("greppy agent apply $(git for-each-ref --format='%(refname)' refs/greppy) && grep -q Hey greet.py")
}
