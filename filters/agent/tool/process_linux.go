package tool

import (
	"os"
	"strconv"
	"syscall"
)

// dieWithParent ends a command when the agent is killed outright.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGTERM }

// environments returns the environment of each process that lets us read it, by id.
func environments() map[int][]byte {
	all := map[int][]byte{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if id, err := strconv.Atoi(entry.Name()); err == nil {
			all[id], _ = os.ReadFile("/proc/" + entry.Name() + "/environ")
		}
	}
	return all
}
