package schema

import (
	"errors"
	"fmt"
	"io/fs"
)

// The exit codes. grep, rg and bash-smart return the code of what they stand for.
const (
	ExitOK       = 0
	ExitNotFound = 1 // unknown or ambiguous symbol, no such file, no search hit, a bad input line

	ExitTargetMissing   = 10 // of an edit
	ExitTargetAmbiguous = 11
	ExitStale           = 12 // a stale handle, or an undo that conflicts
	ExitDoesNotFit      = 13 // count, range, syntax or patch context
	ExitWriteFailed     = 16 // and everything was rolled back
	ExitVerifyFailed    = 17 // and the edit stays
	ExitMalformed       = 20 // empty stdin, a broken diff, a path outside the repository

	ExitWebInvalid   = 30 // step or target
	ExitWebNoBrowser = 31
	ExitWebSession   = 32
	ExitWebScript    = 33
	ExitWebEngine    = 34
	ExitWebTimeout   = 35
	ExitWebPolicy    = 36
	ExitWebLimit     = 37
	ExitWebWorker    = 38
	ExitWebArtifact  = 39

	ExitUsage     = 64
	ExitIO        = 73
	ExitPreparing = 75 // the index is being built; stderr gives the seconds left
)

// Error is a failure with its exit code. It is printed as the cause, and on a second
// line the command to try next.
type Error struct {
	Code  int
	Cause error  // nil when everything has been said already
	Next  string // a command, or empty
}

// Errorf returns an error with an exit code. The cause starts in lower case, has no
// full stop, and may wrap another error with %w.
func Errorf(code int, format string, args ...any) *Error {
	return &Error{Code: code, Cause: fmt.Errorf(format, args...)}
}

// Exit returns an error that only sets the exit code, or nil for 0.
func Exit(code int) error {
	if code == ExitOK {
		return nil
	}
	return &Error{Code: code}
}

// Try names the command to run next. Pass the user's words through ShellQuote.
func (e *Error) Try(format string, args ...any) *Error {
	e.Next = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	if e.Cause == nil {
		return fmt.Sprintf("exit status %d", e.Code)
	}
	return e.Cause.Error()
}

func (e *Error) Unwrap() error { return e.Cause }

// ExitCode is the code for any error. One that carries none is a missing file or a
// failure of I/O.
func ExitCode(err error) int {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	switch {
	case err == nil:
		return ExitOK
	case errors.Is(err, fs.ErrNotExist):
		return ExitNotFound
	}
	return ExitIO
}
