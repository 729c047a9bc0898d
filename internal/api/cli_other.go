//go:build !linux && !darwin && !freebsd && !windows

package api

import "errors"

// programOf has no way to find another process's executable on this system.
func programOf(int) (string, error) { return "", errors.ErrUnsupported }
