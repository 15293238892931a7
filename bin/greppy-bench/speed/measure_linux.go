package speed

import "os"

const maxrssUnit = 1024

// resetPeak sets the peak resident set to the present one; see proc_pid_clear_refs(5).
func resetPeak() { _ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) }
