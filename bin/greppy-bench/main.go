// Command greppy-bench runs greppy's benchmark suites. It is not installed.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"greppy/bin/greppy-bench/coding"
	"greppy/bin/greppy-bench/nav"
	"greppy/bin/greppy-bench/speed"
	"greppy/bin/greppy-bench/study"
	"greppy/filters/agent/sandbox"
	"greppy/filters/agent/tool"
	"greppy/filters/runner"
)

func main() {
	// The builtin runner confines a command by starting this binary again.
	if len(os.Args) > 1 && os.Args[1] == sandbox.Verb {
		os.Exit(runner.Report(sandbox.Enter(os.Args[2:])))
	}
	program := &cli.Command{
		Name:           "greppy-bench",
		Usage:          "measure greppy beside its peers",
		Commands:       []*cli.Command{speed.Command(), nav.Command(), coding.Command(), study.ReportCommand()},
		ExitErrHandler: func(context.Context, *cli.Command, error) {},
	}
	ctx, stop := tool.UntilSignal(context.Background())
	err := program.Run(ctx, os.Args)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "greppy-bench:", err)
		if coded, ok := errors.AsType[cli.ExitCoder](err); ok {
			os.Exit(coded.ExitCode())
		}
		os.Exit(1)
	}
}
