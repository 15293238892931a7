package tool

import (
	"bytes"
	"syscall"
	"time"

	"greppy/schema/limits"
)

// EndStrays ends what commands have left running: a server, the browser, an indexing job.
// Those have sessions of their own, and may have outlived a killed agent, so they are known
// by an entry, NAME=VALUE, that only the environment of their Place had.
func EndStrays(entry string) {
	told := map[int]bool{}
	for start := time.Now(); time.Since(start) < 2*limits.AgentCallGrace; time.Sleep(20 * time.Millisecond) {
		found := false
		for id, environment := range environments() {
			if !bytes.Contains(append([]byte{0}, environment...), []byte("\x00"+entry+"\x00")) {
				continue
			}
			if time.Since(start) > limits.AgentCallGrace {
				_ = syscall.Kill(id, syscall.SIGKILL)
			} else if !told[id] {
				_ = syscall.Kill(id, syscall.SIGTERM)
			}
			found, told[id] = true, true
		}
		if !found {
			return
		}
	}
}
