package core

import (
	"cmp"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// The execution modes.
const (
	modeRemote = "remote"
	ModeLocal  = "local"
	modeAgent  = "agent"
)

// execution is where runs happen. The zero value means "inherited".
type execution struct {
	Mode string
	Pool Pool
}

// Pool is what the core needs to know of an agent pool.
type Pool interface {
	Key() string
	Organization() *Organization
	Name() string
	Admits(w *Workspace, in *Project) bool
	AdmitsProject(p *Project) bool
	Render() jsonapi.Resource
}

func (e execution) poolID() string {
	if e.Pool == nil {
		return ""
	}
	return e.Pool.Key()
}

func (e execution) own() bool { return e.Mode != "" }

func (p *Project) effectiveExecution() execution { return cmp.Or(p.Execution, p.Org.Execution) }

// EffectiveExecution returns the workspace's own execution settings, or those that it inherits.
func (w *Workspace) EffectiveExecution() execution {
	return cmp.Or(w.execution, w.Project.effectiveExecution())
}

// executionChange is what a request says about the mode, the pool and their overwrite flags.
type executionChange struct {
	mode, poolID     jsonapi.Field[string]
	ownMode, ownPool jsonapi.Field[bool]
}

func (s *Service) changeExecution(org *Organization, current execution, change executionChange) (execution, error) {
	if change.ownMode.Given() && change.ownPool.Given() && change.ownMode.Value != change.ownPool.Value {
		return current, jsonapi.Invalid("setting-overwrites",
			"If agent-pool and execution-mode are both included in setting-overwrites, their values must be the same.")
	}
	if flag := cmp.Or(change.ownMode, change.ownPool); flag.Given() {
		if !flag.Value {
			return execution{}, nil
		}
		if !change.mode.Given() {
			return current, jsonapi.Invalid("execution-mode", "Execution mode must be specified when it is overwritten")
		}
	}
	next := current
	if change.mode.Given() {
		next.Mode = change.mode.Value
		if err := jsonapi.CheckOneOf("execution-mode", next.Mode, modeRemote, ModeLocal, modeAgent); err != nil {
			return current, err
		}
		if next.Mode != modeAgent && !s.Quirks.KeepPoolOnModeChange {
			next.Pool = nil
		}
	}
	if change.poolID.Sent {
		next.Pool = s.hooks.findPool(change.poolID.Value)
		if change.poolID.Value != "" && (next.Pool == nil || next.Pool.Organization() != org) {
			return current, jsonapi.Invalid("agent-pool-id", "Agent pool not found")
		}
	}
	switch {
	case next.Mode == modeAgent && next.Pool == nil:
		return current, jsonapi.Invalid("agent-pool-id", "Agent pool must be specified when using 'agent' execution mode")
	case next.Mode != modeAgent && next.Pool != nil:
		return current, jsonapi.Invalid("agent-pool-id", "Agent pool must not be specified unless using 'agent' execution mode")
	}
	return next, nil
}
