package upkeep

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/filters/internal/system"
	"greppy/index/home"
	"greppy/index/meaning/model"
	"greppy/index/store"
	"greppy/index/walk"
	"greppy/schema"
)

// programTimeout is how long another program gets to say how it is.
const programTimeout = 20 * time.Second

func doctorCommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name:    "doctor",
		Summary: "name each missing part and how to get it, and say what a sandbox allows",
		Details: "Every part but the store is optional, so only a store that cannot be written is an error (exit 73).\n" +
			"The gateway is contacted only if GREPPY_MODEL or GREPPY_ENDPOINT is set.",
		Examples: []string{"greppy doctor"},
		Run:      doctor,
	})
}

func doctor(c *runner.Call) error {
	put := func(name string, check schema.Check) {
		check.Type, check.Name = schema.TypeCheck, name
		c.Put(&check)
		c.Flush()
	}
	storage, box := checkStore(), examineSandbox(c.Root())
	put("store", storage)
	put("index", checkIndex(c.Root()))
	if check, worthSaying := checkWatcher(c.Root()); worthSaying {
		put(watcherPart, check)
	}
	put("grep", checkTool("grep", "grep", "`greppy grep` uses the built-in engine, which has fewer flags"))
	put("rg", checkTool("rg", "ripgrep", "`greppy rg` uses the built-in engine, which has fewer flags"))
	put("git", checkTool("git", "git", "tracked files that an ignore rule matches are not indexed, and the agent cannot run"))
	put("helpers", checkHelpers())
	put("browser", checkBrowser(box))
	put("model", checkModel())
	put("gateway", checkGateway())
	put("sandbox", box.check())
	put("output", checkOutput())
	if !storage.OK {
		return schema.Exit(schema.ExitIO)
	}
	return nil
}

func found(format string, args ...any) schema.Check {
	return schema.Check{OK: true, Detail: fmt.Sprintf(format, args...)}
}

func missing(detail, fix string) schema.Check { return schema.Check{Detail: detail, Fix: fix} }

// checkStore really writes, because a full disk lets a directory be opened.
func checkStore() schema.Check {
	var dirs []string
	for _, area := range []home.Area{home.Cache, home.State} {
		dir, err := area.Dir()
		if err == nil {
			err = tryWriting(dir)
		}
		if errors.Is(err, home.ErrReadOnly) {
			return missing(err.Error(), "export "+home.StoreEnv+"=DIR")
		} else if err != nil {
			return missing(err.Error(), "greppy cache clear, or export "+home.StoreEnv+"=DIR")
		}
		dirs = append(dirs, schema.DisplayPath(dir))
	}
	return found("%s", strings.Join(dirs, " and "))
}

func tryWriting(dir string) error {
	file, err := home.Create(dir + "/")
	if err != nil {
		return err
	}
	defer file.Discard()
	_, err = file.Write(make([]byte, 64<<10))
	return err
}

func checkIndex(root string) schema.Check {
	dir, ok := home.Cache.Existing(root)
	if ok && store.Job(dir).Running() {
		return found("being built for %s", schema.DisplayPath(root))
	}
	if snapshot, err := store.Inspect(root); err == nil && snapshot.Complete() {
		return found("%s of %s%s", schema.Count(snapshot.Len(), "file"), schema.DisplayPath(root), leftOutOf(root, snapshot.Tree()))
	}
	if err := home.CheckWidth(root); err != nil {
		return missing(err.Error(), "greppy doctor --root DIR")
	}
	return missing("the first query in "+schema.DisplayPath(root)+" builds it"+leftOutOf(root, nil), howToIndex())
}

func howToIndex() string {
	if home.Sandboxed() {
		return indexOutside
	}
	return "greppy index"
}

func checkBrowser(box sandbox) schema.Check {
	if box.noNetworkSockets {
		return missing("this sandbox forbids network sockets", runner.FindHost().AllowNetwork())
	}
	return runHelperDoctor("greppy-web", "web")
}

// leftOutOf names what the root's index lacks today, which the stored tree may not know yet.
func leftOutOf(root string, stored *walk.Tree) string {
	tree, err := walk.Scan(root, stored)
	if err != nil {
		return "; " + err.Error()
	}
	if parts := walk.LeftOut(root, tree); len(parts) > 0 {
		return "; not searched: " + query.DescribeParts(parts)
	}
	return ""
}

func checkTool(name, inPackage, loss string) schema.Check {
	tool, ok := system.Find(name)
	if !ok {
		return missing(loss, installCommand(inPackage))
	}
	version, _, err := runProgram(tool.Path, "--version")
	if err != nil || len(version) == 0 {
		// BusyBox has no --version.
		return found("%s", tool.Path)
	}
	return found("%s, %s", tool.Path, version[0])
}

// installCommand is for the first package manager that this machine has.
func installCommand(name string) string {
	for _, command := range []string{"apt-get install", "dnf install", "pacman -S", "apk add", "zypper install", "brew install"} {
		manager, _, _ := strings.Cut(command, " ")
		if _, err := exec.LookPath(manager); err != nil {
			continue
		}
		if manager != "brew" && os.Geteuid() != 0 {
			command = "sudo " + command
		}
		return command + " " + name
	}
	return "install the package " + name
}

func checkHelpers() schema.Check {
	helpers := []string{"greppy-web", "greppy-agent", "greppy-model"}
	var faults []string
	for _, name := range helpers {
		if path, err := home.FindBinary(name); err != nil {
			faults = append(faults, err.Error())
		} else if _, failure, err := runProgram(path, "--help"); err != nil {
			faults = append(faults, failure.Detail)
		}
	}
	if len(faults) > 0 {
		return missing(strings.Join(faults, "; "), "make install")
	}
	return found("%s", strings.Join(helpers, ", "))
}

func checkModel() schema.Check {
	chosen, err := model.Choose()
	switch {
	case errors.Is(err, model.ErrOff):
		return found("not wanted: %v", err)
	case err != nil:
		return missing(err.Error(), "unset "+model.Env)
	case !chosen.NeedsDownload():
		return found("%s", chosen.Name)
	}
	fix := howToIndex()
	if model.Offline() {
		fix = "HF_HUB_OFFLINE=0 " + fix
	}
	return missing(fmt.Sprintf("search goes by words alone until %s (%s) is downloaded from %s",
		chosen.Name, schema.Megabytes(chosen.Size()), model.Host()), fix)
}

func checkGateway() schema.Check {
	if os.Getenv("GREPPY_MODEL") == "" && os.Getenv("GREPPY_ENDPOINT") == "" {
		return missing("only the built-in agent needs one; it speaks the Anthropic Messages API",
			"export GREPPY_ENDPOINT=URL GREPPY_MODEL=NAME (see greppy -p --help)")
	}
	return runHelperDoctor("greppy-agent", "agent")
}

// runHelperDoctor runs a helper's own doctor, which has the libraries that this binary leaves out.
func runHelperDoctor(binary, verb string) schema.Check {
	path, err := home.FindBinary(binary)
	if err != nil {
		return missing(err.Error(), "make install")
	}
	lines, failure, err := runProgram(path, verb, "doctor")
	if err != nil {
		failure.Fix = cmp.Or(failure.Fix, "greppy "+verb+" doctor")
		return failure
	}
	return found("%s", strings.Join(lines, "; "))
}

// runProgram returns the lines that a program prints or, if it fails, its cause and next step.
func runProgram(program string, args ...string) (lines []string, failure schema.Check, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), programTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr, cmd.WaitDelay = runner.HelperEnv(), &stderr, time.Second
	out, err := cmd.Output()
	for line := range strings.Lines(string(out)) {
		lines = append(lines, schema.Squeeze(line))
	}
	if err != nil {
		cause, next, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		failure = missing(cmp.Or(strings.TrimPrefix(cause, "greppy: "), program+": "+err.Error()), strings.TrimPrefix(next, "try: "))
	}
	return lines, failure, err
}
