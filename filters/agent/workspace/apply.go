package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"greppy/schema"
)

func conflict(p Proposal, format string, args ...any) error {
	return schema.Errorf(schema.ExitAgentConflict, "nothing was applied: "+format, args...).Try("git show %s", schema.ShellQuote(p.Ref))
}

// Apply merges a proposal into the checkout's files, whole or not at all. It leaves the
// index alone, and returns the summary of what changed, which is empty if nothing had to.
func (c *Checkout) Apply(p Proposal) (stat string, err error) {
	current, err := c.current()
	if err != nil {
		return "", err
	}
	merged, err := c.merge(p, current)
	if err != nil || merged == current {
		return "", err
	}
	stat, patch, err := c.Diff(current, merged)
	if err != nil {
		return "", err
	}
	apply := git{dir: c.Root}.with(patch)
	if err := apply.do("apply", "--whitespace=nowarn", "--check"); err != nil {
		return "", conflict(p, "%w", err) // an ignored file is in the way, most likely
	}
	paths, err := c.git().list("diff-tree", "-z", "-r", "--name-only", current, merged)
	if err != nil {
		return "", err
	}
	// git checks the whole patch first, but does not take back what it wrote before a write failed.
	before := map[string]file{}
	for _, path := range paths {
		before[path] = readFile(filepath.Join(c.Root, path))
	}
	if err := apply.do("apply", "--whitespace=nowarn"); err != nil {
		if failure := c.restore(before); failure != nil {
			return "", fmt.Errorf("%w; restoring failed too (%w), and the files as they were are in the git tree %s", err, failure, current)
		}
		return "", fmt.Errorf("nothing was applied: %w", err)
	}
	return stat, nil
}

// A file is a regular file or a link. The zero file is anything else, or nothing.
type file struct {
	mode    fs.FileMode
	content []byte
}

func readFile(path string) file {
	if target, err := os.Readlink(path); err == nil {
		return file{fs.ModeSymlink, []byte(target)}
	}
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return file{}
	}
	content, _ := os.ReadFile(path) // git has just read it
	return file{info.Mode(), content}
}

func (c *Checkout) restore(before map[string]file) (err error) {
	var missing []string
	for path, was := range before {
		if now := readFile(filepath.Join(c.Root, path)); now.mode == was.mode && bytes.Equal(now.content, was.content) {
			continue
		}
		// Directories that were made for it go too, as far as they are empty.
		for gone := path; gone != "." && os.Remove(filepath.Join(c.Root, gone)) == nil; {
			gone = filepath.Dir(gone)
		}
		if was.mode != 0 {
			missing = append(missing, path)
		}
	}
	for _, path := range missing {
		was, path := before[path], filepath.Join(c.Root, path)
		if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777)); was.mode == fs.ModeSymlink {
			err = errors.Join(err, os.Symlink(string(was.content), path))
		} else {
			err = errors.Join(err, os.WriteFile(path, was.content, was.mode), os.Chmod(path, was.mode))
		}
	}
	return err
}

// A version is one side of a file that both sides changed.
type version struct{ mode, object string }

// merge returns the tree that has both the proposal's change and the checkout's own.
func (c *Checkout) merge(p Proposal, current string) (string, error) {
	dir, err := os.MkdirTemp("", "greppy-merge-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	g := c.over(dir, filepath.Join(dir, "index"))
	if err := g.do("read-tree", "-m", "-i", "--aggressive", p.Base, current, p.Commit); err != nil {
		return "", err
	}
	entries, err := g.list("ls-files", "-z", "--unmerged")
	if err != nil {
		return "", err
	}
	unmerged := map[string][3]version{} // base, the checkout's, the agent's
	for _, entry := range entries {
		details, path, _ := strings.Cut(entry, "\t")
		fields, versions := strings.Fields(details), unmerged[path]
		versions[fields[2][0]-'1'] = version{fields[0], fields[1]}
		unmerged[path] = versions
	}
	var conflicts, settled []string
	for _, path := range slices.Sorted(maps.Keys(unmerged)) {
		if merged, ok := mergeFile(g, unmerged[path]); ok {
			settled = append(settled, merged.mode+" "+merged.object+"\t"+path+"\x00")
		} else {
			conflicts = append(conflicts, schema.DisplayPath(path))
		}
	}
	if len(conflicts) > 0 {
		return "", conflict(p, "the checkout has conflicting changes in %.500s", strings.Join(conflicts, ", "))
	}
	if err := g.with(strings.Join(settled, "")).do("update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return g.line("write-tree")
}

func mergeFile(g git, versions [3]version) (merged version, ok bool) {
	names := [3]string{"base", "ours", "theirs"}
	for i, v := range versions {
		if !strings.HasPrefix(v.mode, "100") {
			return merged, false
		}
		content, err := g.run("cat-file", "blob", v.object)
		if err != nil || os.WriteFile(filepath.Join(g.dir, names[i]), []byte(content), 0o600) != nil {
			return merged, false
		}
	}
	if merged.mode = versions[1].mode; merged.mode == versions[0].mode {
		merged.mode = versions[2].mode
	}
	content, err := g.run("merge-file", "--stdout", "ours", "base", "theirs")
	if err == nil {
		merged.object, err = g.with(content).line("hash-object", "-w", "--stdin")
	}
	return merged, err == nil
}
