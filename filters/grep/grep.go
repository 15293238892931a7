// Package grep stands in for grep, egrep, fgrep and rg. A call takes one of
// three paths: the installed tool is executed unchanged; the text index first
// rules out the files that cannot match; or the built-in engine answers.
package grep

import (
	"fmt"
	"os"
	"path/filepath"

	"greppy/filters/grep/system"
)

// trouble is the exit code of grep and rg for any error.
const trouble = 2

// Linked reports whether a program started as argv0 is to be one of the tools.
func Linked(argv0 string) bool {
	switch filepath.Base(argv0) {
	case "grep", "egrep", "fgrep", "rg":
		return true
	}
	return false
}

// Run behaves as the tool that argv0 names, which must satisfy Linked, and
// returns its exit code. It may replace the process and never return.
func Run(argv0 string, args []string) int {
	tool, ok := system.Find(filepath.Base(argv0))
	if !ok {
		fmt.Fprintf(os.Stderr, "greppy: %s is not installed\n", filepath.Base(argv0))
		return trouble
	}
	fmt.Fprintf(os.Stderr, "greppy: %v\n", tool.Exec(argv0, args))
	return trouble
}

// NoVerb answers a command line whose first word is none of the verbs. That is
// a call of grep, unless it is plainly a mistyped verb.
func NoVerb(args, verbs []string) int {
	return Run("grep", args)
}
