package api

import "golang.org/x/sys/unix"

// programOf returns a path at which the executable of a process can be read.
func programOf(pid int) (string, error) {
	// The path follows a count of the arguments.
	const countBytes = 4
	arguments, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(arguments) < countBytes {
		return "", err
	}
	return unix.ByteSliceToString(arguments[countBytes:]), nil
}
