package runner

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"greppy/schema"
)

// Program is a binary's set of verbs. Commands keep what they parsed, so a Program
// serves one Run or Check.
type Program struct {
	Commands []*cli.Command
	// Help prints the top-level help in place of the library's.
	Help func(w io.Writer, root *cli.Command)
	// Before runs ahead of every verb.
	Before func(*Call) error
}

type invocationKey struct{}

// invocation carries one run's state past the CLI library to the verb.
type invocation struct {
	program   Program
	args      []string
	line      *commandLine
	checkOnly bool
}

// Root builds the command tree, with the shared flags at its root.
func (p Program) Root() *cli.Command {
	return &cli.Command{
		Name:                      "greppy",
		Usage:                     "search, read and edit code by its definitions",
		Version:                   schema.Version,
		HideVersion:               true,
		HideHelpCommand:           true,
		DisableSliceFlagSeparator: true,
		Flags:                     sharedFlags(),
		Commands:                  p.Commands,
		ExitErrHandler:            func(context.Context, *cli.Command, error) {},
		OnUsageError: func(_ context.Context, _ *cli.Command, err error, _ bool) error {
			// The library appends strconv's own words, which tell a user nothing.
			cause, _, _ := strings.Cut(err.Error(), ": strconv.")
			return Usagef("%s", strings.Replace(cause, "for flag -", "for --", 1))
		},
	}
}

// Run runs the verb that args name, without the program's own name, prints any error,
// and returns the exit code.
func (p Program) Run(args []string) (code int) {
	defer func() {
		if fault := recover(); fault != nil {
			if os.Getenv("GREPPY_DEBUG") != "" {
				panic(fault)
			}
			code = Report(schema.Errorf(schema.ExitIO, "internal error: %v", fault).
				Try("the same command with GREPPY_DEBUG=1, for a trace to report"))
		}
	}()
	if err := checkCaller(); err != nil {
		return Report(err)
	}
	return Report(p.run(args, false))
}

// Check parses a command line as Run would, flags and the number of operands, and runs nothing.
func (p Program) Check(args []string) error { return p.run(args, true) }

func (p Program) run(args []string, checkOnly bool) error {
	root := p.Root()
	line, err := splitCommandLine(root, args)
	switch {
	case err != nil:
	case len(line.chain) == 1 && len(line.operands) > 0:
		err = Usagef("%q is not a verb", line.operands[0])
	case checkOnly && (line.help || VerbOf(line.command()) == nil):
	case line.help || len(line.chain) == 1:
		p.help(os.Stdout, line)
	default:
		// The library sets up every command that it is given, which costs more than most verbs do.
		root.Commands = []*cli.Command{line.chain[1]}
		run := &invocation{program: p, args: args, line: line, checkOnly: checkOnly}
		err = root.Run(context.WithValue(context.Background(), invocationKey{}, run), line.canonical())
	}
	return advise(err, line, args)
}

func (run *invocation) act(ctx context.Context, cmd *cli.Command, v *Verb) error {
	if err := v.checkOperands(cmd, run.line.operands); err != nil {
		return err
	}
	c, err := newCall(ctx, cmd, v, run.line.operands)
	if err != nil || run.checkOnly {
		return err
	}
	c.flagWords = run.line.flags
	c.advise = func(err error) error { return advise(err, run.line, run.args) }
	err = c.enterRoot()
	if err == nil && run.program.Before != nil {
		err = run.program.Before(c)
	}
	if err == nil {
		return c.perform(v)
	}
	return c.finish(err)
}
