package syntax

/*
const void *tree_sitter_java(void);
const void *tree_sitter_python(void);
const void *tree_sitter_rust(void);
const void *tree_sitter_tsx(void);
const void *tree_sitter_typescript(void);
const void *tree_sitter_javascript(void);
const void *tree_sitter_bash(void);
const void *tree_sitter_c(void);
const void *tree_sitter_cpp(void);
const void *tree_sitter_c_sharp(void);
const void *tree_sitter_elixir(void);
const void *tree_sitter_kotlin(void);
const void *tree_sitter_lua(void);
const void *tree_sitter_php(void);
const void *tree_sitter_ruby(void);
const void *tree_sitter_scala(void);
const void *tree_sitter_swift(void);
*/
import "C"

import (
	"unsafe"

	// These packages only compile the grammars in; their C entry points are called directly.
	_ "github.com/smacker/go-tree-sitter/bash"
	_ "github.com/smacker/go-tree-sitter/c"
	_ "github.com/smacker/go-tree-sitter/cpp"
	_ "github.com/smacker/go-tree-sitter/csharp"
	_ "github.com/smacker/go-tree-sitter/elixir"
	_ "github.com/smacker/go-tree-sitter/java"
	_ "github.com/smacker/go-tree-sitter/javascript"
	_ "github.com/smacker/go-tree-sitter/kotlin"
	_ "github.com/smacker/go-tree-sitter/php"
	_ "github.com/smacker/go-tree-sitter/python"
	_ "github.com/smacker/go-tree-sitter/ruby"
	_ "github.com/smacker/go-tree-sitter/rust"
	_ "github.com/smacker/go-tree-sitter/scala"
	_ "github.com/smacker/go-tree-sitter/swift"
	_ "github.com/smacker/go-tree-sitter/typescript/tsx"
	_ "github.com/smacker/go-tree-sitter/typescript/typescript"
	_ "github.com/tree-sitter-grammars/tree-sitter-lua/bindings/go"
)

// The grammars.
var (
	Java       = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_java() }}
	JavaScript = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_javascript() }}
	Python     = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_python() }}
	Rust       = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_rust() }}
	TSX        = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_tsx() }}
	TypeScript = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_typescript() }}

	Bash   = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_bash() }}
	CLang  = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_c() }}
	CPP    = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_cpp() }}
	CSharp = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_c_sharp() }}
	Elixir = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_elixir() }}
	Kotlin = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_kotlin() }}
	Lua    = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_lua() }}
	PHP    = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_php() }}
	Ruby   = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_ruby() }}
	Scala  = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_scala() }}
	Swift  = &Grammar{open: func() unsafe.Pointer { return C.tree_sitter_swift() }}
)
