// Package gnu is the built-in grep. It follows GNU grep 3.8.
package gnu

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"greppy/filters/grep/scan"
	"greppy/filters/internal/runner"
	"greppy/filters/internal/system"
	"greppy/index/text/regex"
	"greppy/schema"
)

const (
	version = "greppy " + schema.Version + ", built-in grep (follows GNU grep 3.8)"
	help    = version + `
Usage: grep [OPTION]... PATTERNS [FILE]...
Example: greppy grep -rn --include='*.go' TODO .

Patterns: -E -F -G -e PATTERNS -f FILE -i -v -w -x
Output:   -c -l -L -m NUM -o -q -s -n -b -H -h -Z -A NUM -B NUM -C NUM -NUM
          --color[=WHEN] --label=NAME --line-buffered
Files:    -r -R -a -I --binary-files=TYPE --include=GLOB --exclude=GLOB --exclude-dir=GLOB

The long forms of these are accepted too. Any other option needs grep installed.`
)

// A listing says which files' names are printed in place of lines.
type listing int

const (
	listNone listing = iota
	listMatching
	listOthers
)

// binaryMode is the value of --binary-files.
type binaryMode int

const (
	binaryNotice binaryMode = iota
	binaryAsText
	binarySkipped
)

// A Command is a grep command line.
type Command struct {
	name         string // for messages
	patterns     []string
	patternFiles []string
	operands     []string
	syntax       regex.Options
	dialect      string // the flag that chose the syntax
	re           *regex.Regexp

	invert, count, only, quiet, silent bool
	numbers, offsets, nul              bool
	withNames, noNames                 bool
	recursive, follow                  bool
	list                               listing
	binary                             binaryMode
	limit                              int64 // negative for none
	before, after, context             int   // negative if not given
	files, dirs                        globRules
	colour                             bool
	label                              string
}

// Parse reads a command line. It opens no file.
func Parse(name string, args []string) (*Command, error) {
	c := &Command{name: name, limit: -1, before: -1, after: -1, context: -1, label: "(standard input)"}
	c.syntax.Syntax = regex.Basic
	_, inOrder := os.LookupEnv("POSIXLY_CORRECT")
	var err error
	if c.operands, err = scan.Split(args, !inOrder, c.set); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if c.patterns == nil && c.patternFiles == nil {
		if len(c.operands) == 0 {
			return nil, errors.New("Usage: grep [OPTION]... PATTERNS [FILE]...\nTry 'grep --help' for more information.") //nolint:staticcheck // grep's words
		}
		pattern := c.operands[0]
		if !c.syntax.Fixed && strings.HasPrefix(pattern, `\-`) {
			pattern = pattern[1:]
		}
		c.patterns, c.operands = strings.Split(pattern, "\n"), c.operands[1:]
	}
	if c.before < 0 {
		c.before = c.context
	}
	if c.after < 0 {
		c.after = c.context
	}
	return c, nil
}

func (c *Command) set(f *scan.Flag) (err error) {
	if on := c.toggle(f.Name); on != nil {
		*on = true
		return nil
	}
	switch f.Name {
	case "-E", "--extended-regexp":
		return c.setDialect("-E")
	case "-F", "--fixed-strings":
		return c.setDialect("-F")
	case "-G", "--basic-regexp":
		return c.setDialect("-G")
	case "-e", "--regexp":
		c.patterns = append(c.patterns, strings.Split(f.Value(), "\n")...)
	case "-f", "--file":
		c.patternFiles = append(c.patternFiles, f.Value())
	case "--no-ignore-case":
		c.syntax.IgnoreCase = false
	case "-l", "--files-with-matches":
		c.list = listMatching
	case "-L", "--files-without-match":
		c.list = listOthers
	case "-H", "--with-filename":
		c.withNames, c.noNames = true, false
	case "-h", "--no-filename":
		c.withNames, c.noNames = false, true
	case "-R", "--dereference-recursive":
		c.recursive, c.follow = true, true
	case "-a", "--text":
		c.binary = binaryAsText
	case "-I":
		c.binary = binarySkipped
	case "--binary-files":
		mode, ok := map[string]binaryMode{"binary": binaryNotice, "text": binaryAsText, "without-match": binarySkipped}[f.Value()]
		c.binary = mode
		if !ok {
			return errors.New("unknown binary-files type")
		}
	case "-m", "--max-count":
		c.limit, err = strconv.ParseInt(f.Value(), 10, 64)
		if errors.Is(err, strconv.ErrSyntax) {
			return errors.New("invalid max count")
		}
		return nil // a count that overflows is the largest
	case "-A", "--after-context":
		c.after, err = contextLength(f.Value())
	case "-B", "--before-context":
		c.before, err = contextLength(f.Value())
	case "-C", "--context":
		c.context, err = contextLength(f.Value())
	case "-0", "-1", "-2", "-3", "-4", "-5", "-6", "-7", "-8", "-9":
		digits := f.Name[1:]
		if f.HasAttached && '0' <= f.Attached[0] && f.Attached[0] <= '9' {
			digits += f.Value()
		}
		c.context, err = contextLength(digits)
	case "--include":
		c.files = append(c.files, globRule{f.Value(), true})
	case "--exclude":
		c.files = append(c.files, globRule{f.Value(), false})
	case "--exclude-dir":
		glob := f.Value()
		c.dirs = append(c.dirs, globRule{cmp.Or(strings.TrimRight(glob, "/"), glob), false})
	case "--color", "--colour":
		return c.setColour(f)
	case "--help":
		return scan.InfoRequest(help)
	case "-V", "--version":
		return scan.InfoRequest(version)
	case "--label":
		c.label = f.Value()
	case "--line-buffered": // output is always passed on before the next read that could wait
	default:
		return scan.Unsupported(f.Name)
	}
	return err
}

// toggle returns the setting that a flag with no more to it turns on.
func (c *Command) toggle(name string) *bool {
	switch name {
	case "-i", "-y", "--ignore-case":
		return &c.syntax.IgnoreCase
	case "-w", "--word-regexp":
		return &c.syntax.Word
	case "-x", "--line-regexp":
		return &c.syntax.Line
	case "-v", "--invert-match":
		return &c.invert
	case "-c", "--count":
		return &c.count
	case "-o", "--only-matching":
		return &c.only
	case "-q", "--quiet", "--silent":
		return &c.quiet
	case "-s", "--no-messages":
		return &c.silent
	case "-n", "--line-number":
		return &c.numbers
	case "-b", "--byte-offset":
		return &c.offsets
	case "-Z", "--null":
		return &c.nul
	case "-r", "--recursive":
		return &c.recursive
	}
	return nil
}

func (c *Command) setDialect(flag string) error {
	if c.dialect != "" && c.dialect != flag {
		return errors.New("conflicting matchers specified")
	}
	c.dialect, c.syntax.Fixed = flag, flag == "-F"
	if flag == "-E" {
		c.syntax.Syntax = regex.Extended
	}
	return nil
}

func (c *Command) setColour(f *scan.Flag) error {
	when := "auto"
	if f.HasAttached {
		when = f.Value()
	}
	switch strings.ToLower(when) {
	case "always", "yes", "force":
		c.colour = true
	case "never", "no", "none":
		c.colour = false
	case "auto", "tty", "if-tty":
		term, ok := os.LookupEnv("TERM")
		c.colour = ok && term != "dumb" && runner.IsTerminal(os.Stdout)
	default:
		return scan.Unsupported(f.Name + "=" + when)
	}
	return nil
}

func contextLength(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if errors.Is(err, strconv.ErrSyntax) || n < 0 {
		return 0, fmt.Errorf("%s: invalid context length argument", text)
	}
	return min(n, math.MaxInt32), nil
}

// Compile reads the patterns.
func (c *Command) Compile() (*regex.Regexp, error) {
	for _, path := range c.patternFiles {
		patterns, err := scan.ReadPatterns(path)
		if err != nil {
			words, _ := scan.Errno(err)
			return nil, fmt.Errorf("%s: %s: %s", c.name, path, words)
		}
		c.patterns = append(c.patterns, patterns...)
	}
	if c.selectsNothing() && (c.list != listOthers || c.quiet) {
		c.patterns, c.limit = nil, 0 // grep does not look at the patterns
	}
	c.syntax.Bytes = !system.CurrentLocale().UTF8
	var err error
	if c.re, err = regex.Compile(c.patterns, c.syntax); err != nil {
		return nil, errors.New(c.name + ": " + strings.ReplaceAll(err.Error(), "\n", "\n"+c.name+": "))
	}
	return c.re, nil
}

// Directories returns the directories that an index could spare the search from
// reading all of. There are none if anything would be read that cannot be read again.
func (c *Command) Directories() []string {
	if !c.recursive || c.invert || !scan.Rereadable(c.patternFiles) {
		return nil
	}
	if len(c.operands) == 0 {
		return []string{"."}
	}
	dirs, _ := scan.Directories(c.operands)
	return dirs
}

// ReadsIgnoreFiles says that grep needs no file but those that may match.
func (c *Command) ReadsIgnoreFiles() bool { return false }

// UnsupportedReason says why the built-in engine may not give the installed tool's answer, or "".
func (c *Command) UnsupportedReason(tool system.Tool) string {
	var major, minor int
	_, _ = fmt.Sscanf(tool.Ask("--version"), "grep (GNU grep) %d.%d", &major, &minor) // any other grep stays at 0.0
	stopsAtFirstMatch := c.list != listNone || c.quiet || isNullDevice(os.Stdout)
	switch {
	case major != 3 || minor < 6:
		return "a grep that is not GNU grep 3.6 or later"
	case !system.CurrentLocale().Plain:
		return "the locale"
	case c.re.Unusual:
		return "an unusual pattern"
	case minor > 8 && c.limit >= 0 && stopsAtFirstMatch: // as in -l -m 1
		return "flags whose meaning differs between versions"
	case c.colour && os.Getenv("GREP_COLOR") != "":
		return "GREP_COLOR"
	}
	return ""
}
