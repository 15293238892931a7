// Greppy searches, reads and edits code by its definitions, and is grep for everything else.
package main

import (
	"os"

	_ "greppy/bin/internal/strip"
	_ "greppy/filters/grep/early" // hands plain grep calls over before main
	"greppy/filters/tree"
)

func main() { os.Exit(tree.Main(os.Args)) }
