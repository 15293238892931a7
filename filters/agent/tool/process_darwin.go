package tool

import "syscall"

// dieWithParent has no counterpart here: a command that outlives the agent ends when it
// next writes to its closed pipe.
func dieWithParent(*syscall.SysProcAttr) {}
