package tool

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// dieWithParent has no counterpart here: a command that outlives the agent ends when it
// next writes to its closed pipe.
func dieWithParent(*syscall.SysProcAttr) {}

// environments returns the environment of each process that lets us read it, by id.
func environments() map[int][]byte {
	all := map[int][]byte{}
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	for _, process := range processes {
		id := int(process.Proc.P_pid)
		all[id], _ = unix.SysctlRaw("kern.procargs2", id)
	}
	return all
}
