package home

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func realTemp(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func TestFindRoot(t *testing.T) {
	top := realTemp(t)
	for _, dir := range []string{"repo/.git", "repo/a/b", "repo/tree/c", "plain"} {
		must(t, os.MkdirAll(filepath.Join(top, dir), 0o755))
	}
	must(t, os.WriteFile(filepath.Join(top, "repo/tree/.git"), nil, 0o644))
	must(t, os.Symlink("repo/a/b", filepath.Join(top, "link")))
	t.Chdir(top)
	for dir, want := range map[string]string{"repo/a/b": "repo", "repo/tree/c": "repo/tree", "plain": "plain", "link": "repo", "link/..": "repo"} {
		if got, err := FindRoot(dir); err != nil || got != filepath.Join(top, want) {
			t.Errorf("root of %s is %s (error: %v), want %s", dir, got, err, want)
		}
	}
}

func TestCheckWidth(t *testing.T) {
	user := realTemp(t)
	t.Setenv("HOME", user)
	for root, want := range map[string]bool{"/": true, user: true, filepath.Dir(user): true, user + "/project": false, user + "2": false} {
		if got := errors.Is(CheckWidth(root), ErrTooWide); got != want {
			t.Errorf("%s: too wide is %t", root, got)
		}
	}
}

func TestFallsBackToAPrivateDirectory(t *testing.T) {
	temp := realTemp(t)
	for _, name := range []string{StoreEnv, "XDG_CACHE_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", os.DevNull)
	t.Setenv("TMPDIR", temp)
	dir, err := State.ForRoot("/some/project")
	must(t, err)
	info, err := os.Stat(dir)
	must(t, err)
	if existing, _ := State.Existing("/some/project"); !strings.HasPrefix(dir, temp) || existing != dir || info.Mode().Perm() != 0o700 {
		t.Errorf("made %s with mode %v, and found %q", dir, info.Mode(), existing)
	}
	must(t, os.Chmod(filepath.Dir(filepath.Dir(filepath.Dir(dir))), 0o777))
	if _, err := State.Dir(); err == nil || !strings.Contains(err.Error(), StoreEnv) {
		t.Errorf("a directory that anyone can write gave error %v", err)
	}
}

func TestJobHasOneInstance(t *testing.T) {
	job := Job{Dir: t.TempDir(), Name: "work"}
	gate := filepath.Join(job.Dir, "gate")
	must(t, os.WriteFile(gate, nil, 0o600))
	for _, want := range []bool{true, false} {
		started, err := job.Start("sh", "-c", `while [ -e "$0" ]; do sleep 0.01; done; echo ended >&2`, gate)
		if err != nil || started != want || len(Jobs(job.Dir)) != 1 {
			t.Fatalf("started: %t, want %t (error: %v)", started, want, err)
		}
	}
	if _, err := job.TryBegin(); !errors.Is(err, ErrLocked) {
		t.Errorf("a running job was begun again (error: %v)", err)
	}
	must(t, os.Remove(gate))
	run, err := job.Begin()
	must(t, err)
	run.Report(10, 100)
	time.Sleep(reportEvery)
	sent := run.Report(40, 100)
	run.Pause()
	if got, _ := job.Progress(); got != sent || got.Left < 2*reportEvery || job.Running() || job.Log() != "ended" {
		t.Errorf("progress %v, sent %v, running: %t, log %q", got, sent, job.Running(), job.Log())
	}
}
