package web

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"greppy/index/home"
	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/browser"
	"greppy/web/daemon"
	"greppy/web/login"
)

// keepLogin is session save and session load.
func (ch *chain) keepLogin(task *browser.Task, last bool) (err error) {
	path, loads, alone := task.Arg(1), task.Arg(0) == "load", ch.client == nil
	if loads && task.Login == nil { // an earlier step has written it
		if task.Login, err = readLogin(path); err != nil {
			return err
		}
	}
	reply, err := ch.ask(daemon.Request{Op: daemon.Run, Task: task, Timeout: task.Timeout})
	saved, failure := ch.takeDownloads(task, reply)
	ch.printToStderr(append(saved, reply.Events...))
	if err = errors.Join(err, failure); err != nil {
		return err
	}
	if !loads {
		if err := writeLogin(path, reply.LoginFile); err != nil {
			return schema.Errorf(schema.ExitWebArtifact, "cannot save the session in %s: %w", schema.DisplayPath(path), err)
		}
	}
	switch {
	case ch.reach.local == nil:
	case loads && last && len(task.Login.Origins) > 0:
		ch.Notice("local storage is lost when this command ends; chain this step with those that need it (`web do`)")
	case !loads && alone:
		ch.Notice("the local storage of earlier commands is lost; if the login needs it, chain this step with those that sign in (`web do`)")
	}
	outcome := reply.Records[0].(*schema.WebStep)
	if outcome.Path = path; last {
		ch.Put(outcome)
	} else {
		ch.Notice("%s %s", outcome.Outcome, schema.DisplayPath(path))
	}
	return nil
}

func readLogin(path string) (state *login.State, err error) {
	defer func() {
		if err != nil {
			err = schema.Errorf(schema.ExitWebArtifact, "cannot load a session from %s: %w", schema.DisplayPath(path), err)
		}
	}()
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limits.WebLoginBytes+1))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if len(data) > limits.WebLoginBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", limits.WebLoginBytes>>20)
	}
	return login.Decode(data)
}

// writeLogin replaces a file whole, with one that only its owner can read. It writes to no device or pipe, since the values are never printed.
func writeLogin(path string, data []byte) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	default:
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	return home.WriteFileSync(path, data)
}
