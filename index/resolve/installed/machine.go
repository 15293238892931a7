package installed

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"greppy/index/bom"
	"greppy/schema/limits"
)

// Dir is the first of the paths that is a directory, without symbolic links, so that a file has one path. It is "" if none is.
func Dir(paths ...string) string {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() && filepath.IsAbs(path) {
			resolved, _ := filepath.EvalSymlinks(path)
			return resolved
		}
	}
	return ""
}

// Above lists an absolute directory and those above it, the nearest first.
func Above(dir string) []string {
	dirs := []string{dir}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Dir(dir))
	}
	return dirs
}

func isReadable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() <= limits.UnindexedBytes
}

// Text is the content of a small file such as a manifest, and nil if there is none.
func Text(path string) []byte {
	if !isReadable(path) {
		return nil
	}
	raw, _ := os.ReadFile(path)
	return bom.Decode(raw)
}

// Home is a directory that a variable names, or else one below the user's home.
func Home(variable, below string) string {
	if dir := os.Getenv(variable); dir != "" {
		return dir
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, below)
}

// Ask runs a toolchain's program from the PATH to learn where its files are, and returns the lines that it prints.
// It runs outside the repository, whose settings could make it download or start something else.
func Ask(environment []string, program string, args ...string) []string {
	ctx, cancel := context.WithTimeout(context.Background(), limits.ToolchainAnswer)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env = "/", append(os.Environ(), environment...)
	out, err := command.Output()
	if err != nil {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
}

// Nearest is the closest directory from dir upward that has an entry with one of the names, with that name. Both are "" if none has.
func Nearest(dir string, names ...string) (found, name string) {
	for _, above := range Above(dir) {
		for _, name := range names {
			if _, err := os.Stat(filepath.Join(above, name)); err == nil {
				return above, name
			}
		}
	}
	return "", ""
}
