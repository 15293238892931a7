package web

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/browser"
	"greppy/web/policy"
	"greppy/web/step"
)

// prepare turns steps into tasks: URLs parsed, files found, secrets fetched. It
// fails, with the number of the step, before anything has been done.
func prepare(steps []*step.Step) (tasks []*browser.Task, failing int, err error) {
	stdinTaken := false
	for i, s := range steps {
		task := &browser.Task{Step: *s, Awaited: i+1 < len(steps) && steps[i+1].Verb == "wait"}
		if readsStdin(s) {
			if stdinTaken {
				return nil, i + 1, invalid("only one step can read stdin")
			}
			stdinTaken = true
		}
		if err := resolveOperands(task); err != nil {
			return nil, i + 1, err
		}
		if err := checkFiles(task, steps[:i]); err != nil {
			return nil, i + 1, err
		}
		tasks = append(tasks, task)
	}
	// A runtime that this command starts must not inherit them.
	for _, s := range steps {
		if s.Has("from-env") {
			_ = os.Unsetenv(s.Flags["from-env"])
		}
	}
	return tasks, 0, nil
}

func readsStdin(s *step.Step) bool {
	takesDash := s.Verb == "js" || s.Verb == "read"
	return s.Has("value-stdin") || takesDash && slices.Contains(s.Args, "-")
}

func invalid(format string, args ...any) *schema.Error {
	return schema.Errorf(schema.ExitWebInvalid, format, args...)
}

// resolveOperands replaces what only the caller can know: its environment, stdin and paths.
func resolveOperands(task *browser.Task) (err error) {
	switch {
	case task.Has("from-env"):
		// The name is not repeated, since a common slip is to write $NAME, which is the secret.
		task.Args, task.Secret = []string{os.Getenv(task.Flags["from-env"])}, true
		if task.Args[0] == "" {
			return invalid("the variable that --from-env names is empty or not exported; give its name, without $")
		}
	case task.Has("value-stdin"), task.Verb == "js" && task.Arg(0) == "-":
		text, err := io.ReadAll(io.LimitReader(os.Stdin, limits.WebStdinBytes+1))
		if err != nil {
			return err
		}
		if len(text) > limits.WebStdinBytes {
			return schema.Errorf(schema.ExitWebLimit, "stdin is over %d MiB", limits.WebStdinBytes>>20)
		}
		task.Args, task.Secret = []string{strings.TrimSuffix(strings.TrimSuffix(string(text), "\n"), "\r")}, task.Verb != "js"
		if task.Args[0] == "" {
			return invalid("stdin is empty")
		}
	case task.Verb == "open", task.Verb == "goto", task.Verb == "read", task.Verb == "tab" && task.Arg(0) == "new":
		for i, arg := range task.Args {
			if task.Verb == "tab" && i == 0 || task.Verb == "read" && arg == "-" {
				continue
			}
			if task.Args[i], err = webAddress(arg); err != nil {
				return err
			}
		}
	case task.Verb == "upload":
		for i, arg := range task.Args {
			if info, err := os.Stat(arg); err != nil || !info.Mode().IsRegular() {
				return schema.Errorf(schema.ExitWebArtifact, "%s is not a file", schema.DisplayPath(arg))
			}
			if task.Args[i], err = filepath.Abs(arg); err != nil {
				return err
			}
		}
	}
	return nil
}

func webAddress(text string) (string, error) {
	u, err := policy.ParseURL(text)
	if errors.As(err, new(*policy.Refusal)) {
		return "", schema.Errorf(schema.ExitWebPolicy, "%w", err)
	} else if err != nil {
		return "", invalid("%w", err)
	}
	return u.String(), nil
}
