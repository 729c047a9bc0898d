package policy

import (
	"context"
	"sync"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// ScriptSentinel backs the method of sandbox.Server, where it is described.
func (s *Policies) ScriptSentinel(policyName string, passes bool) {
	s.Lock()
	defer s.Unlock()
	s.sentinelScripts[policyName] = passes
}

// setsFor returns the sets that cover a new run and have code, as they are now.
func (s *Policies) setsFor(r *core.Run) (sets []core.PolicySet) {
	// Every OPA set reads the same input, which takes a call of the CLI.
	input := sync.OnceValues(func() ([]byte, error) { return s.PolicyInput(r) })
	for _, set := range s.setsIn.Of(r.Workspace.Org) {
		if !s.covers(set, r.Workspace) {
			continue
		}
		load := s.codeOf(set)
		if load == nil {
			continue
		}
		applied := core.PolicySet{
			Name: set.name, Description: set.description, Kind: set.kind, ToolVersion: set.toolVersion,
			OnAgent: set.onAgent, Overridable: set.overridable,
		}
		applied.Evaluate = func(ctx context.Context) (outcomes []engine.PolicyOutcome, err error) {
			code, err := load(ctx)
			if err != nil || applied.Kind == engine.Sentinel {
				return lists.Map(code.Policies, s.sentinelOutcome), err
			}
			document, err := input()
			if err == nil {
				s.Unlocked(func() { outcomes, err = engine.EvaluateOPA(ctx, code, applied.ToolVersion, document) })
			}
			return outcomes, err
		}
		sets = append(sets, applied)
	}
	return sets
}

// codeLoader is called with the lock held, and releases it while it waits.
type codeLoader func(context.Context) (engine.PolicyCode, error)

// codeOf returns nil for a set without code.
func (s *Policies) codeOf(set *policySet) codeLoader {
	if s.versioned(set) {
		return s.versionedCode(set)
	}
	code := engine.PolicyCode{Modules: map[string][]byte{}}
	for _, p := range set.policies {
		if p.text != nil {
			code.Policies, code.Modules[p.fileName()] = append(code.Policies, p.Policy), p.text
		}
	}
	if len(code.Policies) == 0 {
		return nil
	}
	return func(context.Context) (engine.PolicyCode, error) { return code, nil }
}

// versionedCode waits for a version that is being processed, so that a run which follows an upload at once is held to it.
func (s *Policies) versionedCode(set *policySet) codeLoader {
	candidates := lists.Filter(lists.Reversed(s.versionsOf.Of(set)), func(v *setVersion) bool {
		return v.status == versionReady || v.inProcessing()
	})
	if len(candidates) == 0 {
		return nil
	}
	return func(ctx context.Context) (code engine.PolicyCode, err error) {
		for _, v := range candidates {
			s.Unlocked(func() {
				select {
				case <-v.processed:
				case <-ctx.Done():
				}
			})
			if v.status == versionReady {
				s.Unlocked(func() { code, err = engine.ReadPolicyCode(set.kind, v.archive) })
				break
			}
		}
		return code, err
	}
}

func (s *Policies) sentinelOutcome(p engine.Policy) engine.PolicyOutcome {
	switch passes, scripted := s.sentinelScripts[p.Name]; {
	case !scripted:
		return engine.PolicyOutcome{Policy: p, Status: engine.PolicyNotEvaluated}
	case passes:
		return engine.PolicyOutcome{Policy: p, Status: engine.PolicyPassed}
	}
	return engine.PolicyOutcome{Policy: p, Status: engine.PolicyFailed}
}
