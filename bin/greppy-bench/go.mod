module greppy/bin/greppy-bench

go 1.26.0

replace greppy => ../..

require (
	github.com/rogpeppe/go-internal v1.16.0
	github.com/tidwall/gjson v1.21.3
	github.com/urfave/cli/v3 v3.16.0
	github.com/zeebo/xxh3 v1.2.1
	greppy v0.0.0
)

require (
	github.com/aymanbagabas/go-udiff v0.4.2 // indirect
	github.com/blevesearch/snowballstem v0.9.0 // indirect
	github.com/charmbracelet/x/term v0.2.2 // indirect
	github.com/go-rod/rod v0.116.2 // indirect
	github.com/klauspost/compress v1.21.0 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	github.com/smacker/go-tree-sitter v0.0.0-20240827094217-dd81d9e9be82 // indirect
	github.com/tidwall/jsonc v0.3.3 // indirect
	github.com/tidwall/match v1.2.0 // indirect
	github.com/tidwall/pretty v1.3.1 // indirect
	github.com/tree-sitter-grammars/tree-sitter-lua v0.3.0 // indirect
	github.com/ysmood/gson v0.7.3 // indirect
	golang.org/x/mod v0.43.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
	mvdan.cc/sh/v3 v3.15.0 // indirect
)
