// Package runtask serves run tasks and their attachments, and tells runs which apply.
package runtask

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"

// Register adds run tasks and their attachments to workspaces.
func Register(base *core.Service) {
	s := &runTasks{Service: base}
	s.registerTasks()
	s.registerAttachments()
	s.ProvideTasks(s.tasksOf)
}
