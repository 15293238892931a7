// Package grep stands in for grep, egrep, fgrep and rg. A call takes one of
// three paths:
//
//   - exec: the installed tool is executed with the arguments unchanged.
//   - indexed: the built-in engine reads only what the text index cannot rule
//     out. Its output is held back. If the installed tool might print anything
//     else, the output is dropped and the call falls back to the exec path.
//   - builtin: the tool is not installed, and the built-in engine answers alone.
package grep

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"greppy/filters/grep/gnu"
	"greppy/filters/grep/ripgrep"
	"greppy/filters/grep/scan"
	"greppy/filters/internal/system"
	"greppy/index/text/lines"
	"greppy/index/text/regex"
)

const (
	// engineEnv is "builtin" never to run the installed tool, and "system" always to.
	engineEnv = "GREPPY_ENGINE"
	// explainEnv, if set, has the path that a call takes printed on stderr.
	explainEnv = "GREPPY_EXPLAIN"
)

// A command is a parsed command line of either tool.
type command interface {
	Directories() []string
	Compile() (*regex.Regexp, error)
	UnsupportedReason(system.Tool) string
	ReadsIgnoreFiles() bool
	Run(*scan.Session) int
}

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
	name, engine := filepath.Base(argv0), os.Getenv(engineEnv)
	if !slices.Contains([]string{"", "auto", "system", "builtin"}, engine) {
		return refuse(fmt.Errorf("greppy: %s is %q; it must be auto, system or builtin", engineEnv, engine))
	}
	tool, installed := system.Find(name)
	if engine == "builtin" || !installed && engine != "system" {
		return builtin(argv0, args)
	}
	if !installed {
		return refuse(fmt.Errorf("greppy: %s is not installed, and %s is system", name, engineEnv))
	}
	why := engineEnv
	if engine != "system" {
		var code int
		code, why = indexed(tool, argv0, args)
		if why == "" {
			return code
		}
	}
	explain("exec, because of " + why)
	return refuse(fmt.Errorf("greppy: %w", tool.Exec(argv0, args)))
}

func parse(argv0 string, args []string) (command, error) {
	switch filepath.Base(argv0) {
	case "rg":
		return ripgrep.Parse(args)
	case "egrep":
		return gnu.Parse("grep", append([]string{"-E"}, args...))
	case "fgrep":
		return gnu.Parse("grep", append([]string{"-F"}, args...))
	}
	return gnu.Parse(argv0, args)
}

func builtin(argv0 string, args []string) int {
	explain("builtin")
	session := &scan.Session{Stdout: takeStdout(argv0), Stderr: lines.File(2)}
	c, err := parse(argv0, args)
	if answer, ok := errors.AsType[scan.InfoRequest](err); ok {
		fmt.Println(answer)
		return scan.Found
	} else if err != nil {
		return refuse(err)
	}
	re, err := c.Compile()
	if err != nil {
		return refuse(err)
	}
	session.Filters, _ = candidateFilters(c, re) // without them everything is read
	return c.Run(session)
}

// takeStdout returns standard output, on which a closed pipe has the effect that
// it has on the tool: it kills grep, and ripgrep sees an error.
func takeStdout(argv0 string) lines.File {
	system.RestoreSignals(filepath.Base(argv0) == "rg")
	return 1
}

func refuse(err error) int {
	fmt.Fprintln(os.Stderr, err)
	return scan.Failed
}

func explain(path string) {
	if os.Getenv(explainEnv) != "" {
		fmt.Fprintln(os.Stderr, "greppy: path:", path)
	}
}
