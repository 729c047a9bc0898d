package core

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"

// ScriptRuns backs the method of sandbox.Server, where it is described.
func (s *Service) ScriptRuns(workspaceName string, scripts ...engine.RunScript) {
	s.Lock()
	defer s.Unlock()
	s.scripts[workspaceName] = append(s.scripts[workspaceName], scripts...)
}

// ScriptAllRuns backs the method of sandbox.Server, where it is described.
func (s *Service) ScriptAllRuns(script engine.RunScript) {
	s.Lock()
	defer s.Unlock()
	s.defaultScript = &script
}

// PauseAgents backs the method of sandbox.Server, where it is described.
func (s *Service) PauseAgents(paused bool) {
	s.Lock()
	defer s.Unlock()
	s.agentsPaused = paused
	s.wakeRuns()
}

func (s *Service) nextScript(w *Workspace) engine.RunScript {
	if scripts := s.scripts[w.Name]; len(scripts) > 0 {
		s.scripts[w.Name] = scripts[1:]
		return scripts[0]
	}
	if s.defaultScript != nil {
		return *s.defaultScript
	}
	return engine.RunScript{Execute: true}
}
