package grep_test

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// obeyPermissions makes files without permissions unreadable to the programs that
// this goroutine starts, even for root. An ordinary user has nothing to give up.
func obeyPermissions() {
	runtime.LockOSThread()
	_ = unix.Prctl(unix.PR_CAPBSET_DROP, unix.CAP_DAC_OVERRIDE, 0, 0, 0)
	_ = unix.Prctl(unix.PR_CAPBSET_DROP, unix.CAP_DAC_READ_SEARCH, 0, 0, 0)
}
