package installed

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"greppy/index/facts"
	"greppy/index/home"
	"greppy/schema/limits"
)

// ParsedDirectory, in the cache, keeps the facts of the larger library files, since most questions pass through the same few.
// An entry is named by the version of the facts and a hash of the path and the text. It holds a checksum of the rest, and then
// four parts, each after its length: Decls, Bodies, and the Defined and the Mentioned names between zero bytes.
const ParsedDirectory = "parsed"

// parse returns nil for a file that cannot be parsed, and so defines nothing.
func (f *Files) parse(path string, text []byte) *facts.Encoded {
	if len(text) < limits.KeptParseBytes {
		encoded, _ := f.extract(path, text)
		return encoded
	}
	name := fmt.Sprintf("%d-%x", facts.Version, xxh3.Hash128Seed(text, xxh3.HashString(path)).Bytes())
	kept, _ := os.ReadFile(home.Cache.Find(ParsedDirectory, name))
	encoded := unpackFacts(kept)
	if encoded != nil {
		return encoded
	}
	encoded, _ = f.extract(path, text)
	if dir, err := home.Cache.Dir(ParsedDirectory); err == nil && encoded != nil {
		_ = home.WriteFile(filepath.Join(dir, name), packFacts(encoded)) // without it, the next query parses again
	}
	return encoded
}

const checksumBytes = 8

func packFacts(e *facts.Encoded) []byte {
	entry := make([]byte, checksumBytes)
	for _, part := range [...][]byte{e.Decls, e.Bodies, []byte(strings.Join(e.Defined, "\x00")), []byte(strings.Join(e.Mentioned, "\x00"))} {
		entry = append(binary.AppendUvarint(entry, uint64(len(part))), part...)
	}
	binary.LittleEndian.PutUint64(entry, xxh3.Hash(entry[checksumBytes:]))
	return entry
}

// unpackFacts returns nil for an entry that is damaged.
func unpackFacts(entry []byte) *facts.Encoded {
	if len(entry) < checksumBytes || binary.LittleEndian.Uint64(entry) != xxh3.Hash(entry[checksumBytes:]) {
		return nil
	}
	var parts [4][]byte
	rest := entry[checksumBytes:]
	for i := range parts {
		size, n := binary.Uvarint(rest)
		if n <= 0 || size > uint64(len(rest)-n) {
			return nil
		}
		parts[i], rest = rest[n:][:size], rest[n:][size:]
	}
	names := func(part []byte) []string {
		return strings.FieldsFunc(string(part), func(r rune) bool { return r == 0 })
	}
	return &facts.Encoded{Decls: parts[0], Bodies: parts[1], Defined: names(parts[2]), Mentioned: names(parts[3])}
}
