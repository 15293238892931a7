package grep_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"greppy/filters/tree"
)

// reachesGo runs a command line, and reports whether Go's runtime started.
func (w *world) reachesGo(env []string, program string, args ...string) bool {
	return strings.Contains(w.run(call{env: append(env, "GODEBUG=inittrace=1")}, program, args...).stderr, "init runtime @")
}

func needGlibc(t *testing.T) {
	if exec.Command("getconf", "GNU_LIBC_VERSION").Run() != nil {
		t.Skip("the early hand-over needs the GNU C library")
	}
}

func TestEarlyHandOver(t *testing.T) {
	needGlibc(t)
	version(t, "rg")
	w := worldOf(t, map[string]string{"a": "alpha\n", "sub/b": "beta\n"})
	for args, want := range map[string]bool{
		"grep alpha a": false, "alpha a": false, "-n alpha a": false, "grep --regexp index missing": false, "rg -n alpha a": false,
		"grep -nr alpha": true, "alpha --recursive": true, "rg alpha": true, "rg alpha sub a": true, "rg -n a": true,
		"whocalls Foo": true, "who-call a": true, "--root . alpha a": true, "--version": true, "-h": true,
	} {
		if got := w.reachesGo(nil, w.greppy, strings.Fields(args)...); got != want {
			t.Errorf("greppy %s: reaching Go is %v", args, got)
		}
	}
	for _, verb := range tree.Verbs() {
		if verb != "grep" && !w.reachesGo(nil, w.greppy, verb, "--no-such-flag") {
			t.Errorf("%s was taken for a pattern", verb)
		}
	}
	link := filepath.Join(t.TempDir(), "grep")
	w.must(os.Symlink(w.greppy, link))
	if w.reachesGo([]string{"PATH=" + filepath.Dir(link) + ":" + os.Getenv("PATH")}, link, "index", "a") {
		t.Error("a link named grep reached Go")
	}
}

func TestGrepSettlesAnInterruptedEdit(t *testing.T) {
	w := worldOf(t, map[string]string{"a": "alpha\n"})
	for name, state := range map[string]string{
		"GREPPY_STORE_DIR": "state", "XDG_STATE_HOME": "greppy", "HOME": ".local/state/greppy",
		"TMPDIR": "greppy-" + strconv.Itoa(os.Getuid()) + "/state",
	} {
		dir := t.TempDir()
		c := call{env: []string{"GREPPY_STORE_DIR=", "HOME=", name + "=" + dir}}
		if r := w.run(c, w.greppy, "insert-lines", "a", "1", "beta"); r.code != 0 {
			t.Fatalf("%s: %v", name, r)
		}
		journals, _ := filepath.Glob(filepath.Join(dir, state, "roots", "*", "journal"))
		if len(journals) != 1 {
			t.Fatalf("%s: the journals are %q", name, journals)
		}
		pending := filepath.Join(journals[0], "pending")
		w.must(os.WriteFile(pending, []byte("cut off"), 0o600))
		if r := w.run(c, w.greppy, "grep", "alpha", "a"); r != (result{stdout: "alpha\n"}) {
			t.Errorf("%s: %v", name, r)
		}
		if _, err := os.Stat(pending); err == nil {
			t.Errorf("%s: the edit is still pending", name)
		}
	}
}
