package api

import "fmt"

// programOf returns a path at which the executable of a process can be read.
func programOf(pid int) (string, error) { return fmt.Sprintf("/proc/%d/exe", pid), nil }
