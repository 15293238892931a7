package syntax

/*
const void *tree_sitter_java(void);
const void *tree_sitter_python(void);
const void *tree_sitter_rust(void);
const void *tree_sitter_tsx(void);
const void *tree_sitter_typescript(void);
const void *tree_sitter_javascript(void);
*/
import "C"

import (
	"unsafe"

	// These packages only compile the grammars in; their C entry points are called directly.
	_ "github.com/smacker/go-tree-sitter/java"
	_ "github.com/smacker/go-tree-sitter/javascript"
	_ "github.com/smacker/go-tree-sitter/python"
	_ "github.com/smacker/go-tree-sitter/rust"
	_ "github.com/smacker/go-tree-sitter/typescript/tsx"
	_ "github.com/smacker/go-tree-sitter/typescript/typescript"
)

// The grammars.
var (
	Java       = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_java() }}
	JavaScript = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_javascript() }}
	Python     = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_python() }}
	Rust       = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_rust() }}
	TSX        = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_tsx() }}
	TypeScript = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_typescript() }}
)
