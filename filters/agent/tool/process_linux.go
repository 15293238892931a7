package tool

import "syscall"

// dieWithParent ends a command when the agent is killed outright.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGTERM }
