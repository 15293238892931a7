// Package watchtest runs a real watcher for a test, and does to it what can happen to one.
package watchtest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"greppy/index/watch"
)

// Main is to be called first in TestMain. It lets the test binary stand in for greppy as the watcher.
func Main() {
	if !watch.Started() {
		return
	}
	idle, _ := time.ParseDuration(os.Args[3])
	if err := watch.Serve(os.Args[1], os.Args[2], idle); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Start starts a watcher, which ends when the test's cache directory is removed, and has it take up the named files.
func Start(t testing.TB, root, dir string, names ...string) watch.Status {
	t.Helper()
	if err := watch.Start(root, dir, root, dir, "10m"); err != nil {
		t.Fatal(err)
	}
	status, err := watch.Prepare(root, dir, names...)
	if err != nil {
		t.Fatal(err)
	}
	return status
}

// await waits until each thread of a process is in one of the states, or has gone.
func await(pid int, states string) error {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", pid))
		reached := true
		for _, thread := range threads {
			if stat, _ := os.ReadFile(thread); len(stat) > 0 {
				state := stat[bytes.LastIndexByte(stat, ')')+2]
				reached = reached && strings.IndexByte(states, state) >= 0
			}
		}
		if reached {
			return nil
		}
	}
	return fmt.Errorf("process %d has not reached the state %s", pid, states)
}

// signal refuses the 0 of a watcher that never started, which would mean the whole process group.
func signal(pid int, which syscall.Signal) error {
	if pid <= 0 {
		return errors.New("there is no watcher to signal")
	}
	return syscall.Kill(pid, which)
}

// AwaitExit returns once a process has ended.
func AwaitExit(pid int) error { return await(pid, "ZX") }

// Kill ends a watcher without notice.
func Kill(pid int) error { return errors.Join(signal(pid, syscall.SIGKILL), AwaitExit(pid)) }

// WhileStopped does something while a watcher reads nothing and answers nothing.
func WhileStopped(pid int, do func()) error {
	if err := signal(pid, syscall.SIGSTOP); err != nil {
		return err
	}
	defer syscall.Kill(pid, syscall.SIGCONT) //nolint:errcheck // It could be stopped, so it can be resumed.
	if err := await(pid, "T"); err != nil {
		return err
	}
	do()
	return nil
}

// Overflow fills the kernel's queue from a watched directory, so that what do then changes is never reported.
func Overflow(pid int, dir string, do func()) error {
	setting, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	if err != nil {
		return err
	}
	room, err := strconv.Atoi(strings.TrimSpace(string(setting)))
	if err != nil {
		return err
	}
	// The kernel merges an event with an equal one before it, so two files take turns. The index leaves such names out.
	files := []string{filepath.Join(dir, ".greppy-0.tmp"), filepath.Join(dir, ".greppy-1.tmp")}
	stopErr := WhileStopped(pid, func() {
		err = errors.Join(os.WriteFile(files[0], nil, 0o600), os.WriteFile(files[1], nil, 0o600))
		for i := 0; i <= room && err == nil; i++ {
			err = os.Chmod(files[i%2], 0o600)
		}
		err = errors.Join(err, os.Remove(files[0]), os.Remove(files[1]))
		do()
	})
	return errors.Join(stopErr, err)
}
