package speed

import (
	"os/exec"
	"path/filepath"
)

// releaseCommit is version 0.1.0.
const releaseCommit = "e86f6d1"

// Release returns the binary of 0.1.0: the one from --release, or else one that is built from the history of the working directory.
func (b *Bench) Release() (string, error) {
	if b.release != "" {
		binary, err := exec.LookPath(b.release)
		if err != nil {
			return "", err
		}
		return filepath.Abs(binary)
	}
	dir, err := b.Scratch()
	if err != nil {
		return "", err
	}
	const script = `cd "$(git rev-parse --show-toplevel)" && git archive "$1" | tar -xC "$2" && cd "$2" && go build -o build/ ./bin/greppy ./bin/greppy-model`
	if _, err := b.Once(Cmd{Args: []string{"sh", "-c", script, "sh", releaseCommit, dir}}); err != nil {
		return "", Skip("give --release, or run in greppy's repository: %v", err)
	}
	b.release = filepath.Join(dir, "build", "greppy")
	return b.release, nil
}
