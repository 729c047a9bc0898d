// Package inheritable holds the rules of what a project hands down to its workspaces: tags, the
// execution mode and auto-destroy. The project and workspace services share it.
package inheritable
