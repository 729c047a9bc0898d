package sandbox

import "os/exec"

type run struct {
	record
	status string
}

type workspaceHistory struct {
	currentRun    *run
	resourceCount int
	pendingState  *record
}

func (w *workspace) stateInProcessing() bool                             { return false }
func (w *workspace) discardPendingState()                                {}
func (s *Server) ingress(*workspace, bool)                               {}
func (s *Server) forgetHistory(*workspace)                               {}
func (s *Server) advanceQueue(*workspace)                                {}
func (s *Server) wakeRuns()                                              {}
func (s *Server) linkHistory(*workspace, relationships)                  {}
func (s *Server) includedHistory(*workspace, map[string]bool) []resource { return nil }
func findCLI(path string) (string, error)                                { return exec.LookPath(path) }
