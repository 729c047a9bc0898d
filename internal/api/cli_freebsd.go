package api

import "golang.org/x/sys/unix"

// programOf returns a path at which the executable of a process can be read.
func programOf(pid int) (string, error) { return unix.SysctlArgs("kern.proc.pathname", pid) }
