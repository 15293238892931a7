// Package ripgrep is the built-in rg. It follows ripgrep 13.
package ripgrep

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"greppy/filters/grep/scan"
	"greppy/filters/internal/runner"
	"greppy/filters/internal/system"
	"greppy/index/text/regex"
)

// A report is what is printed for each file.
type report int

const (
	reportLines report = iota
	reportCount
	reportMatchCount
	reportMatching
	reportOthers
	reportJSON
)

// A choice is a setting that has a default until a flag turns it on or off.
type choice int8

const (
	unset choice = iota
	on
	off
)

func (c choice) or(fallback bool) bool { return c == on || c == unset && fallback }

// A Command is an rg command line.
type Command struct {
	patterns, patternFiles []string
	operands               []string
	implicit               bool // no path was given, and the working directory is searched
	syntax                 regex.Options
	re                     *regex.Regexp

	invert, only, quiet, silent, offsets, nul, vimgrep bool
	text, binary, hidden, follow, listFiles            bool
	noIgnore, noIgnoreVCS, noConfig                    bool
	unrestricted                                       int
	counting, listing                                  report
	json                                               bool
	numbers, names, heading, column, colour            choice
	limit                                              int64 // negative for none
	before, after, context                             int
	depth                                              int
	replacement                                        *string
	sortBy                                             string
	reverse                                            bool
	globs                                              []string
	types                                              []typeChoice
	typeList                                           string

	// major is the version that the answer must be that of.
	major int
	// overlapping is set by flags that cover the same ground, -C with -A or -B and -a with -u.
	// Which of them wins changed after version 13.
	overlapping bool
	// secondReplace is set by a second -r, at which version 13 may lose track of its operands.
	secondReplace bool
}

// Parse reads the configuration file and a command line. It opens no other file.
func Parse(args []string) (*Command, error) {
	c := &Command{limit: -1, depth: math.MaxInt, major: 13, typeList: builtinTypes}
	configured, err := readConfig(args)
	if err != nil {
		return nil, err
	}
	if c.operands, err = scan.Split(append(configured, args...), true, c.set); err != nil {
		return nil, fmt.Errorf("rg: %w", err)
	}
	if flag := c.reportFlag(); c.json && flag != "" {
		return nil, usageError("The argument '" + flag + "' cannot be used with '--json'")
	}
	if c.patterns == nil && c.patternFiles == nil && !c.listFiles {
		if len(c.operands) == 0 {
			return nil, usageError("The following required arguments were not provided:\n    <PATTERN>")
		}
		c.patterns, c.operands = c.operands[:1:1], c.operands[1:]
	}
	if len(c.operands) == 0 {
		c.operands = []string{"-"}
		c.implicit = c.listFiles || slices.Contains(c.patternFiles, "-") || !stdinIsReadable()
		if c.implicit {
			c.operands = []string{"./"}
		}
	}
	c.noIgnore = c.noIgnore || c.unrestricted >= 1
	c.hidden = c.hidden || c.unrestricted >= 2
	c.binary = c.binary || c.unrestricted >= 3
	if c.context > 0 {
		c.before, c.after = c.context, c.context
	}
	return c, nil
}

// reportFlag returns the flag that asks for something other than lines, or the
// first by name of several.
func (c *Command) reportFlag() string {
	switch {
	case c.counting == reportCount:
		return "--count"
	case c.counting == reportMatchCount:
		return "--count-matches"
	case c.listFiles:
		return "--files"
	case c.listing == reportMatching:
		return "--files-with-matches"
	case c.listing == reportOthers:
		return "--files-without-match"
	}
	return ""
}

// readConfig returns the arguments in the file that RIPGREP_CONFIG_PATH names.
func readConfig(args []string) ([]string, error) {
	path := os.Getenv("RIPGREP_CONFIG_PATH")
	if path == "" {
		return nil, nil
	}
	var own Command
	if _, err := scan.Split(args, true, own.set); err != nil || own.noConfig {
		return nil, nil //nolint:nilerr // Parse meets the same error, and reports it.
	}
	if path != os.DevNull && !scan.Rereadable([]string{path}) {
		return nil, fmt.Errorf("rg: RIPGREP_CONFIG_PATH: %s is not a regular file", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("rg: RIPGREP_CONFIG_PATH: %w", err)
	}
	var configured []string
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			configured = append(configured, line)
		}
	}
	return configured, nil
}

func stdinIsReadable() bool {
	var stat unix.Stat_t
	err := unix.Fstat(0, &stat)
	kind := stat.Mode & unix.S_IFMT
	return err == nil && (kind == unix.S_IFREG || kind == unix.S_IFIFO || kind == unix.S_IFSOCK)
}

// Compile reads the patterns.
func (c *Command) Compile() (*regex.Regexp, error) {
	for _, path := range c.patternFiles {
		patterns, err := scan.ReadPatterns(path)
		if err != nil {
			return nil, errors.New(describe(path, err))
		}
		for _, pattern := range patterns {
			c.patterns = append(c.patterns, strings.TrimSuffix(pattern, "\r"))
		}
	}
	var err error
	c.re, err = regex.Compile(c.patterns, c.syntax)
	if errors.Is(err, regex.ErrNewline) {
		err = fmt.Errorf("%w\n\nConsider enabling multiline mode with the --multiline flag (or -U for short).\n"+ //nolint:staticcheck // ripgrep's words
			"When multiline mode is enabled, new line characters can be matched.", err)
	}
	return c.re, err
}

// describe words an error about a file as ripgrep does.
func describe(path string, err error) string {
	words, number := scan.Errno(err)
	return fmt.Sprintf("%s: %s (os error %d)", path, words, number)
}

// Directories returns the directories that an index could spare the search from
// reading all of. There are none if anything would be read that cannot be read again.
func (c *Command) Directories() []string {
	if c.invert || c.listFiles || c.listing == reportOthers || !scan.Rereadable(c.patternFiles) {
		return nil
	}
	dirs, _ := scan.Directories(c.operands)
	return dirs
}

// ReadsIgnoreFiles reports whether those are needed though they cannot match: ripgrep
// complains of a faulty ignore file wherever it is.
func (c *Command) ReadsIgnoreFiles() bool { return !c.noIgnore }

// UnsupportedReason says why the built-in engine may not give the installed tool's answer, or "".
func (c *Command) UnsupportedReason(tool system.Tool) string {
	if _, err := fmt.Sscanf(tool.Ask("--version"), "ripgrep %d", &c.major); err != nil || c.major < 13 || c.major > 15 {
		return "an rg that is not ripgrep 13, 14 or 15"
	}
	if c.types != nil {
		c.typeList = tool.Ask("--type-list")
	}
	switch {
	case c.re.Unusual:
		return "an unusual pattern"
	case c.re.SpansLines():
		return "a search across lines"
	case c.sortBy != "" && c.sortBy != "path":
		return "an order by time"
	case c.secondReplace, c.major > 13 && c.differsAfter13():
		return "flags whose meaning differs between versions"
	}
	return ""
}

// differsAfter13 reports whether a later ripgrep may answer these flags otherwise than 13 does.
func (c *Command) differsAfter13() bool {
	switch {
	case c.overlapping, c.json, c.unrestricted > 3,
		c.vimgrep && runner.IsTerminal(os.Stdout),
		c.counting != reportLines && c.listing != reportLines, // -c -l
		c.limit >= 0 && c.after > 0,                           // -m 1 -A 2
		c.only && c.before+c.after > 0:                        // -o -C 2
		return true
	}
	return false
}

func number(f *scan.Flag) (int, error) {
	text := value(f)
	n, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0, fmt.Errorf("%s needs a number, not %q", f.Name, text)
	}
	return int(n), nil
}

// value returns a flag's argument. Unlike getopt, ripgrep allows -A=3.
func value(f *scan.Flag) string {
	if len(f.Name) == 2 && f.HasAttached {
		return strings.TrimPrefix(f.Value(), "=")
	}
	return f.Value()
}
