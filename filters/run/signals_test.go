package run_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"greppy/bin/greppy/greppytest"
)

// A grandchild holds a FIFO open, so its end of file proves that the whole group is gone.
func TestSignalsReachTheWholeGroup(t *testing.T) {
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		repo := greppytest.New(t, nil)
		fifo := filepath.Join(repo.Dir, "alive")
		if err := syscall.Mkfifo(fifo, 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := repo.Command("bash-smart", "--", "echo last words; sleep 600 >alive & wait")
		var out strings.Builder
		cmd.Stdout = &out
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		alive, err := os.Open(fifo)
		if err != nil {
			t.Fatal(err)
		}
		if err := cmd.Process.Signal(s); err != nil {
			t.Fatal(err)
		}
		_ = cmd.Wait()
		_, _ = io.Copy(io.Discard, alive)
		alive.Close()
		code := 128 + int(s)
		if cmd.ProcessState.ExitCode() != code || !strings.HasPrefix(out.String(), fmt.Sprintf("FAILED — exit %d (SIG", code)) || !strings.Contains(out.String(), "last words") {
			t.Errorf("%v: %v, %q", s, cmd.ProcessState, out.String())
		}
	}
}

func TestTheCommandCanReadTheTerminal(t *testing.T) {
	cmd := greppytest.New(t, nil).Command("bash-smart", "--", `read -r name; echo "hello $name"`)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = nil, nil, nil
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	fmt.Fprintln(terminal, "you")
	greeted := false
	for lines := bufio.NewScanner(terminal); !greeted && lines.Scan(); {
		greeted = strings.Contains(lines.Text(), "hello you")
	}
	if err := cmd.Wait(); err != nil || !greeted {
		t.Errorf("greeted: %v, %v", greeted, err)
	}
}
