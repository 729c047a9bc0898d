package core

import (
	"context"
	"net/http"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// The points at which a run may be checked. The first four are task stages, and begin the names of statuses.
const (
	PrePlan     = "pre_plan"
	PostPlan    = "post_plan"
	PreApply    = "pre_apply"
	PostApply   = "post_apply"
	PolicyCheck = "policy_check"
)

// TaskStages lists the stages in the order that a run meets them.
var TaskStages = []string{PrePlan, PostPlan, PreApply, PostApply}

// Verdict is what a check means for its run. A higher one outranks a lower.
type Verdict int

// The verdicts.
const (
	Proceed Verdict = iota
	NeedsOverride
	Halt
)

// Check is called with the lock held, and releases it while it waits. Its context ends when the run is stopped.
type Check func(context.Context) Verdict

// Task is a run task as it applies to one workspace.
type Task struct {
	ID, Name, URL, HMACKey, PoolID string
	// AttachmentID is empty for a task that applies only because it is global.
	AttachmentID, Enforcement string
	Stages                    []string
}

// Webhook addresses a request to the task. Without a key, the signature is sent empty.
func (t Task) Webhook() kernel.Webhook {
	const signature = "X-Tfc-Task-Signature"
	return kernel.Webhook{
		URL: t.URL, SignatureHeader: signature, Secret: t.HMACKey,
		Header: http.Header{"User-Agent": {"TFC/1.0 (+https://app.terraform.io; TFC)"}, signature: {""}},
	}
}

// PolicySet is a policy set as it applies to one run.
type PolicySet struct {
	Name, Description, Kind, ToolVersion string
	// OnAgent is true for a set that is evaluated in a task stage, and false for one of a policy check.
	OnAgent, Overridable bool
	// Evaluate is called with the lock held, and releases it while it waits. An error is that of the set as a whole.
	Evaluate func(context.Context) ([]engine.PolicyOutcome, error)
}

// checks joins the domains that define tasks and policies, the one that records their results, and the run driver.
type checks struct {
	tasks       func(*Workspace) []Task
	policySets  func(*Run) []PolicySet
	at          func(r *Run, point string) Check
	openGate    func(r *Run, status string) (overridden func() bool)
	taskTimeout time.Duration
}

func (s *Service) registerChecks() {
	s.checks = checks{
		tasks:       func(*Workspace) []Task { return nil },
		policySets:  func(*Run) []PolicySet { return nil },
		at:          func(*Run, string) Check { return nil },
		openGate:    func(*Run, string) func() bool { return func() bool { return false } },
		taskTimeout: 10 * time.Minute,
	}
}

// ProvideTasks sets the source of a workspace's enabled run tasks.
func (s *Service) ProvideTasks(of func(*Workspace) []Task) { s.checks.tasks = of }

// TasksOf returns the tasks that a new run in the workspace calls.
func (s *Service) TasksOf(w *Workspace) []Task { return s.checks.tasks(w) }

// ProvidePolicySets sets the source of the policy sets that apply to a new run.
func (s *Service) ProvidePolicySets(of func(*Run) []PolicySet) { s.checks.policySets = of }

// PolicySetsOf returns the sets that a new run is held to.
func (s *Service) PolicySetsOf(r *Run) []PolicySet { return s.checks.policySets(r) }

// ProvideChecks sets the source of a run's check at each point, which is nil if it has none.
func (s *Service) ProvideChecks(at func(r *Run, point string) Check) { s.checks.at = at }

// ProvideGates sets what finds the check that stops a run in that status, or makes one up for a script.
// The run waits until overridden is true.
func (s *Service) ProvideGates(open func(r *Run, status string) (overridden func() bool)) {
	s.checks.openGate = open
}

// TaskTimeout is how long a run task has to report its result.
func (s *Service) TaskTimeout() time.Duration { return s.checks.taskTimeout }

// SetTaskTimeout backs the method of sandbox.Server, where it is described.
func (s *Service) SetTaskTimeout(timeout time.Duration) {
	s.Lock()
	defer s.Unlock()
	s.checks.taskTimeout = timeout
}

// ServePlanJSON answers as the download of a run's JSON plan does.
func (s *Service) ServePlanJSON(r *Run) (*jsonapi.Reply, error) { return s.planJSON(r.plan, false) }

// ServeConfiguration answers as the download of a run's configuration version does.
func (s *Service) ServeConfiguration(r *Run) (*jsonapi.Reply, error) {
	if r.Configuration.status != configurationUploaded {
		return nil, jsonapi.ErrNotFound
	}
	return s.download(r.Workspace, "download", http.StatusFound, jsonapi.OctetStream, r.Configuration.archive), nil
}

// IncludedRun renders what the include paths "run" and "run.workspace" of a check ask for.
func (s *Service) IncludedRun(r *Run, wanted map[string]bool) []jsonapi.Resource {
	if !wanted["run"] {
		return nil
	}
	return append(s.includedWithRun(r, wanted, "run."), s.renderRun(r))
}

// PoolIn returns nil unless the organization has an agent pool with that ID.
func (s *Service) PoolIn(org *Organization, id string) Pool {
	if pool := s.hooks.findPool(id); pool != nil && pool.Organization() == org {
		return pool
	}
	return nil
}

// EffectiveTags returns a workspace's tags by key, with those of its project that it does not override.
func (s *Service) EffectiveTags(w *Workspace) map[string]string {
	tags := map[string]string{}
	for _, b := range s.effectiveBindings(w) {
		if _, overridden := tags[b.name]; !overridden {
			tags[b.name] = b.value
		}
	}
	return tags
}
