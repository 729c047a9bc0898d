package sandbox

import "cmp"

const (
	modeRemote = "remote"
	modeLocal  = "local"
	modeAgent  = "agent"
)

// execution is where runs happen. The zero value means "inherited".
type execution struct {
	mode string
	pool *agentPool
}

func (e execution) own() bool { return e.mode != "" }

func (p *project) effectiveExecution() execution { return cmp.Or(p.execution, p.org.execution) }

func (w *workspace) effectiveExecution() execution {
	return cmp.Or(w.execution, w.project.effectiveExecution())
}

// executionChange is what a request says about the mode, the pool and their overwrite flags.
type executionChange struct {
	mode, poolID     field[string]
	ownMode, ownPool field[bool]
}

func (s *Server) changeExecution(org *organization, current execution, change executionChange) (execution, error) {
	if change.ownMode.given() && change.ownPool.given() && change.ownMode.value != change.ownPool.value {
		return current, invalid("setting-overwrites", "The execution mode and agent pool overwrites must have the same value")
	}
	if flag := cmp.Or(change.ownMode, change.ownPool); flag.given() {
		if !flag.value {
			return execution{}, nil
		}
		if !change.mode.given() {
			return current, invalid("execution-mode", "Execution mode must be specified when it is overwritten")
		}
	}
	next := current
	if change.mode.given() {
		next.mode = change.mode.value
		if err := checkOneOf("execution-mode", next.mode, modeRemote, modeLocal, modeAgent); err != nil {
			return current, err
		}
		if next.mode != modeAgent && !s.quirks.KeepPoolOnModeChange {
			next.pool = nil
		}
	}
	if change.poolID.sent {
		next.pool = s.agentPools[change.poolID.value]
		if change.poolID.value != "" && (next.pool == nil || next.pool.org != org) {
			return current, invalid("agent-pool-id", "Agent pool not found")
		}
	}
	switch {
	case next.mode == modeAgent && next.pool == nil:
		return current, invalid("agent-pool-id", "Agent pool must be specified when using 'agent' execution mode")
	case next.mode != modeAgent && next.pool != nil:
		return current, invalid("agent-pool-id", "Agent pool must not be specified unless using 'agent' execution mode")
	}
	return next, nil
}
