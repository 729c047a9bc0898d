package sandbox

import "time"

// ScriptSentinel makes every Sentinel policy of that name pass or fail from now on. Its enforcement level decides what a failure
// does to the run. The sandbox cannot run Sentinel, so a policy without a script is reported as not evaluated, and stops nothing.
func (s *Server) ScriptSentinel(policyName string, passes bool) {
	s.domains.policies.ScriptSentinel(policyName, passes)
}

// SetTaskTimeout changes how long the run tasks that are called from now on have to report a result. The service allows ten minutes.
func (s *Server) SetTaskTimeout(timeout time.Duration) { s.core.SetTaskTimeout(timeout) }
