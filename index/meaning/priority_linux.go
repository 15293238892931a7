package meaning

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// lowerPriority makes the process yield to everything else, as far as it is allowed to.
func lowerPriority() {
	// On Linux a priority belongs to one thread, and passes to those that it starts.
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			_ = unix.Setpriority(unix.PRIO_PROCESS, id, niceness)
		}
	}
	// Where sessions are scheduled as groups, only the group's priority counts against other sessions.
	if session, _ := unix.Getsid(0); session == os.Getpid() {
		_ = os.WriteFile("/proc/self/autogroup", []byte(strconv.Itoa(niceness)), 0)
	}
}
