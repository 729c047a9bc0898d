//go:build !unix

package engine

import "os/exec"

// isolate keeps the default of killing only the command itself, since there are no process groups here.
func isolate(*exec.Cmd) {}
