// Package prompt holds what agents are told about greppy. The text in external.md
// is the source of the repository's AGENTS.md, which go:embed cannot reach; a
// test keeps the two equal.
package prompt

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
)

// External is the prompt for any agent that has a shell: AGENTS.md, byte for byte.
//
//go:embed external.md
var External string

//go:embed adapter.md
var adapter string

// Builtin is the system prompt of greppy's own agent, which has one tool and no shell.
func Builtin() string { return External + "\n" + adapter }

// Sum is the SHA-256 of a prompt in hexadecimal, by which a benchmark records
// exactly what its agent was told.
func Sum(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
