// Greppy searches, reads and edits code by its definitions, and is grep for everything else.
package main

import (
	"os"

	"greppy/filters/tree"
)

func main() { os.Exit(tree.Main(os.Args)) }
