package git

import (
	"os/exec"
	"syscall"
)

// detach keeps ssh away from the user's console.
func detach(cmd *exec.Cmd) {
	const createNoWindow = 0x08000000
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: createNoWindow}
}
