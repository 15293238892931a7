package walk

import "strings"

// MainWorkTree returns the root of the checkout, or the bare repository, of which root is a linked
// worktree. Any other root is its own.
func MainWorkTree(root string) string {
	own, common := newRepository().gitDirs(root)
	if own == common || realPath(common) == "" {
		return root
	}
	return strings.TrimSuffix(realPath(common), "/.git")
}
