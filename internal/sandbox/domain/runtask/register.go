// Package runtask serves run tasks and their attachments.
package runtask

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"

// Register adds run tasks and their attachments to workspaces.
func Register(base *core.Service) {
	tasks := registerTasks(base)
	registerWorkspaceTasks(base, tasks)
}
