//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const (
	meteredVariable = "BENCH_METERED_PROVIDER"
	usageVariable   = "BENCH_USAGE_FILE"
)

// usage is the CPU time of all the provider processes of one command, and the largest of them.
type usage struct {
	cpu       time.Duration
	peakBytes int64
}

// runMetered stands between the CLI and a provider, to learn what the provider's process used.
func runMetered() int {
	cmd := exec.Command(os.Getenv(meteredVariable))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	var peak int64
	if used, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		if peak = used.Maxrss; runtime.GOOS != "darwin" {
			peak <<= 10
		}
	}
	file, err := os.OpenFile(os.Getenv(usageVariable), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return 1
	}
	defer file.Close()
	fmt.Fprintln(file, int64(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()), peak)
	return cmd.ProcessState.ExitCode()
}

func readUsage(file string) (total usage) {
	content, _ := os.ReadFile(file) // The floor starts no provider.
	for line := range strings.Lines(string(content)) {
		var one usage
		if _, err := fmt.Sscan(line, &one.cpu, &one.peakBytes); err == nil {
			total = usage{total.cpu + one.cpu, max(total.peakBytes, one.peakBytes)}
		}
	}
	return total
}
