package walk

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"greppy/index/home"
)

// tracked is what a repository's index says of things that need not be on disk. Paths are from the root.
type tracked struct {
	submodules []string // sorted
	// sparse has pairs: a directory or file outside the sparse checkout, and one file of each extension in it.
	sparse []string
}

// readTracked asks git about the work tree at abs, which is dir in the tree.
func readTracked(abs, dir string, isSparse bool) (t tracked) {
	var absent []string
	checkedOut := map[string]bool{} // the directories that hold a file which is
	for _, entry := range runGit(abs, "ls-files", "-z", "--stage", "-t") {
		details, file, _ := strings.Cut(entry, "\t") // "S 100644 OBJECT 0"
		switch {
		case strings.HasPrefix(details[1:], " 160000 "):
			t.submodules = append(t.submodules, join(dir, file))
		case !isSparse:
		case details[0] == 'S':
			absent = append(absent, file)
		default:
			for above := path.Dir(file); !checkedOut[above]; above = path.Dir(above) {
				checkedOut[above] = true
			}
		}
	}
	t.submodules = slices.Compact(t.submodules) // one in conflict is listed for each side
	sampled := map[[2]string]bool{}
	for _, file := range absent {
		part := file
		for above := path.Dir(file); above != "." && !checkedOut[above]; above = path.Dir(above) {
			part = above
		}
		if kind := [2]string{part, path.Ext(file)}; !sampled[kind] {
			sampled[kind] = true
			t.sparse = append(t.sparse, join(dir, part), join(dir, file))
		}
	}
	return t
}

// A Part is a piece of the project that the tree lacks, although no rule ignores it.
type Part struct {
	Omission
	// Samples has a file of each extension in it. It is nil if what the part holds is unknown.
	Samples []string
}

// LeftOut lists the parts that the tree of a root lacks, by path.
func LeftOut(root string, t *Tree) (parts []Part) {
	if up := superproject(root); up != "" {
		parts = append(parts, Part{Omission: Omission{up, Superproject, true}})
	}
	for _, i := range t.apart {
		parts = append(parts, Part{Omission: Omission{t.path(t.dirs[i].path), t.dirs[i].notEntered, true}})
	}
	for _, w := range t.workTrees {
		known := t.trackedIn(w)
		for _, dir := range known.submodules {
			if from, to := t.Under(dir); from == to && !t.HasWorkTree(dir) {
				parts = append(parts, Part{Omission: Omission{dir, Uninitialised, true}})
			}
		}
		for pair := range slices.Chunk(known.sparse, 2) {
			if last := len(parts) - 1; last >= 0 && parts[last].Path == pair[0] {
				parts[last].Samples = append(parts[last].Samples, pair[1])
			} else {
				parts = append(parts, Part{Omission{pair[0], Sparse, pair[0] != pair[1]}, []string{pair[1]}})
			}
		}
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return cmp.Compare(a.Path, b.Path) })
	return slices.CompactFunc(parts, func(a, b Part) bool { return a.Path == b.Path })
}

// superproject returns the path from root to the work tree that has it as a submodule, or "".
func superproject(root string) string {
	if _, err := os.Lstat(filepath.Join(root, ".git")); err != nil {
		return ""
	}
	top, ok := home.WorkTree(filepath.Dir(root))
	if !ok || top == root {
		return ""
	}
	below := strings.TrimPrefix(root[len(top):], "/")
	entries := runGit(top, "--literal-pathspecs", "ls-files", "-z", "--stage", "--", below)
	if len(entries) == 0 || !strings.HasPrefix(entries[0], "160000 ") {
		return ""
	}
	up, _ := filepath.Rel(root, top)
	return up
}
