package sandbox

import "sync"

// SetQuirks changes the server's behaviour from the next request on.
func (s *Server) SetQuirks(q Quirks) { s.kernel.SetQuirks(q) }

// SetPace changes the rate limit and the delays, such as after filling the server at full speed.
func (s *Server) SetPace(pace Pace) { s.kernel.SetPace(pace) }

// Routes returns the method and path pattern of everything that the sandbox serves.
func (s *Server) Routes() []string { return s.kernel.Routes() }

// Inject adds a fault and returns the function that removes it. It panics if Path is not a regular expression.
func (s *Server) Inject(f Fault) (remove func()) { return s.kernel.Inject(f) }

// Requests returns the exchanges since the last reset in order of arrival. It needs Options.Record.
func (s *Server) Requests() []Request { return s.kernel.Requests() }

// RequestCount returns the number of requests since the last reset, whether or not they are recorded.
func (s *Server) RequestCount() int { return s.kernel.RequestCount() }

// ResetRequests forgets the recorded exchanges and zeroes the count.
func (s *Server) ResetRequests() { s.kernel.ResetRequests() }

// CreateOrganization adds an organization, unless one of that name exists.
func (s *Server) CreateOrganization(name string) { s.core.CreateOrganization(name) }

// PurgeRun removes a finished run, as a server's retention policy does, and reports whether there was one.
func (s *Server) PurgeRun(id string) bool { return s.core.PurgeRun(id) }

// ScriptRuns makes the next runs of the workspace with that name follow scripts, one each. The workspace need not exist yet.
func (s *Server) ScriptRuns(workspaceName string, scripts ...RunScript) {
	s.core.ScriptRuns(workspaceName, scripts...)
}

// ScriptAllRuns sets the script of every later run that has none of its own.
func (s *Server) ScriptAllRuns(script RunScript) { s.core.ScriptAllRuns(script) }

// PauseAgents keeps runs of agent-mode workspaces in plan_queued or apply_queued, as a pool with no agent does.
// Otherwise the sandbox acts as every pool's agent.
func (s *Server) PauseAgents(paused bool) { s.core.PauseAgents(paused) }

// ScriptAssessment makes the next assessment of the workspace with that name find these changes, or
// fail. Without it, a workspace whose last apply was scripted has no drift.
func (s *Server) ScriptAssessment(workspaceName string, script RunScript) {
	s.domains.assessments.ScriptAssessment(workspaceName, script)
}

// CreateGroup adds an HCP group, which takes the place of a team in HCP Europe, and returns its ID.
func (s *Server) CreateGroup() string { return s.domains.teams.CreateGroup(s.opts.Organizations[0]) }

// AddStack makes a stack in the default organization, and returns its ID.
func (s *Server) AddStack() string { return s.domains.variableSets.AddStack(s.opts.Organizations[0]) }

// HoldAt returns a RunScript.Hold for one status, and the function that releases it.
func HoldAt(status string) (hold map[string]<-chan struct{}, release func()) {
	gate := make(chan struct{})
	return map[string]<-chan struct{}{status: gate}, sync.OnceFunc(func() { close(gate) })
}
