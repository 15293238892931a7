package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"greppy/bin/greppy/greppytest"
	"greppy/index/watch"
)

const (
	soakEditors = 8 // and as many readers
	killOneIn   = 6
	anchor      = "func Anchor() int { return 1 }\n"
)

// A soak is sixteen workers in one repository. Every editor changes shared.go, so that a lost
// update shows, and each counts its own edits, so that it knows what the files must hold.
type soak struct {
	*testing.T
	repo       *greppytest.Repo
	binary     string
	end        time.Time
	ran, kills atomic.Int64
}

// A worker runs one command at a time.
type worker struct {
	*soak
	random *rand.Rand
	usual  time.Duration // how long its last command took, which is when a kill can land
}

// TestSoak is what `make soak` runs. GREPPY_SOAK is its duration, and GREPPY_SOAK_BINARY
// a greppy to use in place of the tests' own, such as one built with -race. Half of that time is with the watcher.
func TestSoak(t *testing.T) {
	if os.Getenv("GREPPY_SOAK") == "" {
		t.Skip("set GREPPY_SOAK to a duration, or run make soak")
	}
	duration, err := time.ParseDuration(os.Getenv("GREPPY_SOAK"))
	if err != nil {
		t.Fatal(err)
	}
	t.Run("plain", func(t *testing.T) { runSoak(t, duration/2, false) })
	if watch.Supported {
		t.Run("watched", func(t *testing.T) { runSoak(t, duration/2, true) })
	}
}

func runSoak(t *testing.T, duration time.Duration, withWatcher bool) {
	files := map[string]string{"go.mod": "module soak\n", "shared.go": "package soak\n\n"}
	for i := range soakEditors {
		files["shared.go"] += work(i, 0) + "\n"
		files[fmt.Sprintf("left%d.go", i)] = fmt.Sprintf("package soak\n\nconst Left%d = 0\n\nfunc Step%dv0() {}\n", i, i)
		files[fmt.Sprintf("right%d.go", i)] = fmt.Sprintf("package soak\n\nconst Right%d = 0\n\nvar _ = Step%dv0\n", i, i)
	}
	files["shared.go"] += anchor
	// The binary gets a path of its own, by which its processes are known.
	dir := t.TempDir()
	s := &soak{T: t, repo: greppytest.New(t, files), binary: filepath.Join(dir, "greppy")}
	original := cmp.Or(os.Getenv("GREPPY_SOAK_BINARY"), greppytest.Binary(t, "greppy"))
	if out, err := exec.Command("cp", original, s.binary).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	// In a file, a race is seen even in a process that is killed or runs in the background.
	s.repo.Env = append(s.repo.Env, "GORACE=atexit_sleep_ms=0 log_path="+filepath.Join(dir, "race"))
	s.end = time.Now().Add(duration)

	var workers sync.WaitGroup
	for i := range 2 * soakEditors {
		w := &worker{soak: s, random: rand.New(rand.NewPCG(1, uint64(i))), usual: time.Millisecond}
		if i < soakEditors {
			workers.Go(func() { w.edit(i) })
		} else {
			workers.Go(w.query)
		}
	}
	if withWatcher {
		workers.Go((&worker{soak: s, random: rand.New(rand.NewPCG(2, 0))}).upsetWatcher)
	}
	workers.Wait()
	s.repo.Run("index", "--unwatch")
	t.Logf("%d commands, %d of them killed", s.ran.Load(), s.kills.Load())

	s.expectNoProcess()
	reports, _ := filepath.Glob(filepath.Join(dir, "race*"))
	for _, report := range reports {
		text, _ := os.ReadFile(report)
		t.Errorf("%s", text)
	}
	left, _ := os.ReadDir(s.repo.Dir)
	for _, entry := range left {
		if _, ok := files[entry.Name()]; !ok && entry.Name() != ".git" {
			t.Errorf("%s was left in the repository", entry.Name())
		}
	}
}

func (s *soak) running() bool { return time.Now().Before(s.end) && !s.Failed() }

func (s *soak) expectNoProcess() {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		list, err := exec.Command("ps", "-A", "-ww", "-o", "pid=,args=").Output()
		strays := slices.DeleteFunc(strings.Split(string(list), "\n"), func(row string) bool { return !strings.Contains(row, s.binary) })
		if err == nil && len(strays) == 0 {
			return
		} else if time.Now().After(deadline) {
			s.Errorf("still running: %q %v", strays, err)
			return
		}
	}
}

// run returns a command's output, and whether it ran to its end. It must not fail by itself.
func (w *worker) run(mortal bool, args ...string) (string, bool) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(w.binary, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = w.repo.Dir, w.repo.Env, &stdout, &stderr
	if err := cmd.Start(); err != nil {
		w.Error(err)
		return "", false
	}
	started := time.Now()
	if mortal = mortal && w.random.IntN(killOneIn) == 0; mortal {
		defer time.AfterFunc(time.Duration(w.random.Int64N(int64(w.usual))), func() { _ = cmd.Process.Kill() }).Stop()
	}
	err := cmd.Wait()
	w.ran.Add(1)
	if mortal && !cmd.ProcessState.Exited() {
		w.kills.Add(1)
		return "", false
	}
	if err != nil {
		w.Errorf("greppy %q: %v\n%s%s", args, err, &stdout, &stderr)
	}
	if args[0] != "read-file" {
		w.usual = time.Since(started)
	}
	return stdout.String(), err == nil
}

// work is an editor's function after n edits. Its length varies, which moves all that follows it.
func work(editor, n int) string {
	return fmt.Sprintf("func Work%d() int {\n%s\treturn Anchor() + %d\n}\n", editor, strings.Repeat("\t_ = 0\n", n%4), n)
}

// counts is how many edits of each kind an editor has made.
type counts struct{ replaced, patched, renamed int }

func (c counts) holds(editor int, text string) bool {
	step := fmt.Sprintf("Step%dv%d", editor, c.renamed)
	return strings.Contains(text, work(editor, c.replaced)) &&
		strings.Contains(text, fmt.Sprintf("const Left%d = %d\n\nfunc %s() {}\n", editor, c.patched, step)) &&
		strings.Contains(text, fmt.Sprintf("const Right%d = %d\n\nvar _ = %s\n", editor, c.patched, step))
}

func (w *worker) edit(i int) {
	left, right := fmt.Sprintf("left%d.go", i), fmt.Sprintf("right%d.go", i)
	var now, earlier counts
	undoable := ""
	for w.running() {
		next, kind := now, w.random.IntN(5)
		var args []string
		switch {
		case kind == 0:
			next.replaced++
			args = []string{"replace", fmt.Sprint("Work", i), work(i, next.replaced)}
		case kind == 1:
			next.renamed++
			args = []string{"rename", fmt.Sprintf("Step%dv%d", i, now.renamed), fmt.Sprintf("Step%dv%d", i, next.renamed)}
		case kind == 2:
			next.patched++
			const hunk = "--- %[1]s\n+++ %[1]s\n@@ -3 +3 @@\n-const %[2]s%[3]d = %[4]d\n+const %[2]s%[3]d = %[5]d\n"
			args = []string{"patch", "--", fmt.Sprintf(hunk, left, "Left", i, now.patched, next.patched) +
				fmt.Sprintf(hunk, right, "Right", i, now.patched, next.patched)}
		case kind == 3 && undoable != "":
			next, args = earlier, []string{"undo", undoable}
		default:
			next.replaced++
			args = []string{"replace-text", "shared.go", work(i, now.replaced), work(i, next.replaced)}
		}
		receipt, finished := w.run(true, args...)
		if undoable = ""; finished && (kind == 1 || kind == 2) {
			_, after, _ := strings.Cut(receipt, "  edit ")
			undoable, _, _ = strings.Cut(after, "\n")
		}
		// An edit that finished is there, and one that was killed is there whole or not at all.
		switch text, _ := w.run(false, "read-file", "--raw", "shared.go", left, right); {
		case next.holds(i, text):
			earlier, now = now, next
		case finished || !now.holds(i, text):
			w.Errorf("after %q (finished: %t), from %+v, the files are:\n%s", args, finished, now, text)
		}
	}
}

// query asks questions whose answers no edit changes, although each edit moves them.
func (w *worker) query() {
	var workers, calls string
	for i := range soakEditors {
		workers += fmt.Sprintf("Work%d\n", i)
		calls += fmt.Sprintf("Work%d call exact\n", i)
	}
	questions := []struct {
		line, want string
		fields     []string
	}{
		{"who-calls Anchor --json", calls, []string{"symbol", "relation", "certainty"}},
		{"search-symbol Work --json", workers, []string{"symbol"}},
		{"search-pattern return.Anchor --json", workers, []string{"symbol"}},
		{"callees Work7 --json", "Anchor\n", []string{"symbol"}},
		{"read Anchor --json", strings.TrimSpace(anchor) + "\n", []string{"text"}},
		{"grep -c Anchor shared.go", fmt.Sprintln(soakEditors + 1), nil},
	}
	for w.running() {
		q := questions[w.random.IntN(len(questions))]
		out, finished := w.run(true, strings.Fields(q.line)...)
		got := out
		if q.fields != nil {
			got = ""
			for record := range strings.Lines(out) {
				var values []string
				for _, value := range gjson.GetMany(record, q.fields...) {
					values = append(values, strings.TrimSpace(value.String()))
				}
				got += strings.Join(values, " ") + "\n"
			}
		}
		if finished && got != q.want {
			w.Errorf("greppy %s gives\n%swant\n%s", q.line, out, q.want)
		}
	}
}
