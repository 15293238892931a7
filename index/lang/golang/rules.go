package golang

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve"
)

var rules = resolve.Rules{
	Modules:           packages{},
	Libraries:         newLibraries,
	Library:           model,
	Subtyping:         resolve.Embedding,
	ImportsPackages:   true,
	InfersTypes:       true,
	ClosedLibraries:   true,
	MayBeCalledUnseen: mayBeCalledUnseen,
	DirectoryOnly:     directoryOnly,
}

// directoryOnly holds of what is not exported, and of a package's own names where no other can import it.
func directoryOnly(b *resolve.Binder, sym facts.Sym) bool {
	return !b.Def(sym).Is(facts.Exported) || !b.IsMember(sym) && !importable(b, sym.File)
}

// importable reports whether other packages can import a file, which they cannot a command or a test.
func importable(b *resolve.Binder, file facts.FileID) bool {
	return b.File(file).Package != "main" && !strings.HasSuffix(b.Path(file), "_test.go")
}
