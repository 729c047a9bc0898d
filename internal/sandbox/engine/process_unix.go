//go:build unix

package engine

import (
	"os/exec"
	"syscall"
)

// isolate puts the command in its own process group, so that killing it also ends its providers and provisioners.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
