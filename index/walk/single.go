package walk

import "strings"

// SingleFile returns a list of one file, which need not be in any repository.
func SingleFile(path string) *Tree {
	name := strings.LastIndexByte(path, '/') + 1
	return &Tree{text: path, files: []stamped{{path: span{size: uint16(len(path)), name: uint16(name)}}}, byName: []uint64{nameKey(path[name:])}}
}
