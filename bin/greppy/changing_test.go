package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"greppy/bin/greppy/greppytest"
	"greppy/schema"
)

// A pipe holds the command still between its freshness check and its reading of b.py.
func TestAFileThatChangesUnderAQueryIsNotMisread(t *testing.T) {
	r := greppytest.New(t, map[string]string{"a.py": "def first():\n    pass\n", "b.py": "def second():\n    pass\n"})
	var stderr bytes.Buffer
	cmd := r.Command("read", "-")
	cmd.Stderr = &stderr
	in, inErr := cmd.StdinPipe()
	pipe, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	out := bufio.NewReader(pipe)
	_, _ = io.WriteString(in, "first\n")
	if header, err := out.ReadString('\n'); !strings.Contains(header, "first") {
		t.Errorf("the first answer begins %q, %v", header, err)
	}
	r.Write("b.py", "intruder = 1\n\ndef second():\n    pass\n")
	_, _ = io.WriteString(in, "second\n")
	_ = in.Close()
	rest, _ := io.ReadAll(out)
	_ = cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code != schema.ExitIO || bytes.Contains(rest, []byte("intruder")) ||
		strings.Count(stderr.String(), "b.py changed") != 1 {
		t.Errorf("exit code %d:\n%s%s", code, rest, &stderr)
	}
}
