// Package workspace gives the agent a private copy of a checkout, turns what it does
// there into one commit, and applies such a commit.
//
// The copy is a repository of its own that borrows the checkout's objects, so that the
// agent's git cannot reach the user's branches or stash, and a crash leaves nothing
// registered. Our own git commands run outside the sandbox, and so never read that
// repository's configuration or index: they use the checkout's, with an index of ours.
package workspace

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"greppy/filters/agent/tool"
	"greppy/index/home"
	"greppy/schema"
)

// RefPrefix, with a session's id, names its proposal.
const RefPrefix = "refs/greppy/agent/"

// Checkout is the user's repository.
type Checkout struct {
	Root string
	// GitDir is that of this working tree, and CommonDir the one with the objects.
	GitDir, CommonDir string
	Format            string // of object names
}

// Find returns the checkout that holds dir.
func Find(dir string) (*Checkout, error) {
	root, ok := home.WorkTree(dir)
	if !ok {
		return nil, schema.Errorf(schema.ExitAgentUsage, "%s is not in a git repository, and the agent delivers a commit", dir).Try("git init")
	}
	out, err := git{dir: root}.line("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-object-format")
	if err != nil {
		return nil, schema.Errorf(schema.ExitAgentUsage, "%w", err)
	}
	lines := strings.Split(out, "\n")
	if len(lines) != 3 { // an older git echoes the flag that it does not know
		return nil, schema.Errorf(schema.ExitAgentUsage, "the agent needs git 2.31 or later, and a path without a line break")
	}
	return &Checkout{root, lines[0], lines[1], lines[2]}, nil
}

// git runs plumbing in a directory.
type git struct {
	dir   string
	env   []string
	stdin string
}

// plain turns off all that would run the user's hooks, or write beside the user's index.
var plain = []string{
	"-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "core.untrackedCache=false",
	"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "index.sparse=false",
	"-c", "core.ignoreStat=false", "-c", "core.safecrlf=false", "-c", "core.quotePath=false",
	"-c", "submodule.recurse=false", "-c", "checkout.workers=0",
}

// git is for commands that need no index.
func (c *Checkout) git() git { return git{dir: c.CommonDir, env: []string{"GIT_DIR=" + c.GitDir}} }

// over is git with the checkout's objects and settings, over any tree and index.
func (c *Checkout) over(tree, index string) git {
	return git{dir: tree, env: []string{"GIT_DIR=" + c.GitDir, "GIT_WORK_TREE=" + tree, "GIT_INDEX_FILE=" + index}}
}

func (g git) with(stdin string) git {
	g.stdin = stdin
	return g
}

func (g git) run(args ...string) (string, error) {
	cmd := exec.Command("git", slices.Concat(plain, args)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env = g.dir, slices.Concat(tool.Environ(), []string{"GIT_DEFAULT_REF_FORMAT=files"}, g.env)
	cmd.Stdin, cmd.Stderr = strings.NewReader(g.stdin), &stderr
	// Ctrl-C must not reach the commands that save the work.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	out, err := cmd.Output()
	if err != nil {
		return string(out), fmt.Errorf("git %s: %s", args[0], cmp.Or(schema.Squeeze(stderr.String()), err.Error()))
	}
	return string(out), nil
}

func (g git) do(args ...string) error {
	_, err := g.run(args...)
	return err
}

func (g git) line(args ...string) (string, error) {
	out, err := g.run(args...)
	return strings.TrimSuffix(out, "\n"), err
}

// list splits the output of a command that was given -z.
func (g git) list(args ...string) ([]string, error) {
	out, err := g.run(args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// update runs update-index on the paths, if there are any.
func (g git) update(paths []string, flags ...string) error {
	if len(paths) == 0 {
		return nil
	}
	return g.with(strings.Join(paths, "\x00") + "\x00").do(slices.Concat([]string{"update-index", "-z"}, flags, []string{"--stdin"})...)
}

// resolve returns the object that a revision names, or "".
func (c *Checkout) resolve(revision string) string {
	object, _ := c.git().line("rev-parse", "--quiet", "--verify", "--end-of-options", revision)
	return object
}

// commit makes a commit under the user's name, or under the agent's if git knows none.
func (c *Checkout) commit(tree, parent, message string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", tree}
	if parent != "" {
		args = append(args, "-p", parent)
	}
	g := c.git().with(strings.ReplaceAll(message, "\x00", "") + "\n")
	commit, err := g.line(args...)
	if err == nil {
		return commit, nil
	}
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		g.env = append(g.env, "GIT_"+role+"_NAME=greppy agent", "GIT_"+role+"_EMAIL=agent@greppy.invalid")
	}
	return g.line(args...)
}

// Proposal is a commit whose parent is the state that the agent started from.
type Proposal struct{ Ref, Commit, Base string }

// Proposal finds a proposal by its session's id, its ref or its commit.
func (c *Checkout) Proposal(name string) (Proposal, error) {
	for _, ref := range slices.Compact([]string{RefPrefix + strings.TrimPrefix(name, RefPrefix), name}) {
		if commit := c.resolve(ref + "^{commit}"); commit != "" {
			if base := c.resolve(commit + "^"); base != "" {
				return Proposal{ref, commit, base}, nil
			}
		}
	}
	return Proposal{}, fmt.Errorf("%q is no proposal in this repository", name)
}

// Diff returns the summary and the patch of the change between two commits or trees.
func (c *Checkout) Diff(from, to string) (stat, patch string, err error) {
	if stat, err = c.git().run("diff-tree", "-r", "-M", "--stat=80", from, to); err == nil {
		patch, err = c.git().run("diff-tree", "-p", "-M", "--binary", from, to)
	}
	return stat, patch, err
}
