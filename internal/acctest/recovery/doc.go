// Package recovery tests, through the real CLI, that state tells the truth after a change of
// address, a kill, or a change in the workspace. It holds only tests.
package recovery
