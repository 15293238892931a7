package meaning

import "golang.org/x/sys/unix"

// lowerPriority makes the process yield to everything else, as far as it is allowed to.
func lowerPriority() { _ = unix.Setpriority(unix.PRIO_PROCESS, 0, niceness) }
