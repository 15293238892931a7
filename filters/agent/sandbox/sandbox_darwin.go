package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
)

// Name is the mechanism in use.
const Name = "sandbox-exec"

const program = "/usr/bin/sandbox-exec"

// Check says why commands cannot be confined here, if they cannot. Sandboxes do not nest.
func Check() error {
	words, _ := wrapper(nil)
	if out, err := exec.Command(words[0], append(words[1:], "/usr/bin/true")...).CombinedOutput(); err != nil {
		return fmt.Errorf("sandbox-exec does not work here (%w: %s)", err, bytes.TrimSpace(out))
	}
	return nil
}

// wrapper passes the paths as parameters, so that none is read as part of the profile.
func wrapper(writable []string) ([]string, error) {
	words := []string{program}
	profile := `(version 1) (allow default) (deny file-write*) (allow file-write* (regex #"^/dev/(null|zero|tty|ttys[0-9]+|ptmx|dtracehelper|fd/[0-9]+)$")`
	for i, path := range writable {
		words = append(words, "-D", fmt.Sprintf("W%d=%s", i, path))
		profile += fmt.Sprintf(` (subpath (param "W%d"))`, i)
	}
	return append(words, "-p", profile+")"), nil
}

// Enter is not needed here, where sandbox-exec is the wrapper.
func Enter([]string) error { return errors.New(Verb + " is for Linux") }

// HideEnvironment has no counterpart here.
func HideEnvironment() {}
