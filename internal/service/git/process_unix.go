//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach leaves ssh no terminal to ask on, and lets a timeout end git's children too.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
