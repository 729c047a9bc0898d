package runner

import (
	"cmp"
	"context"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// PreviewStatus is how a preview came out. Approvals store these words.
type PreviewStatus string

// The statuses.
const (
	Planned     PreviewStatus = "planned"
	Unchanged   PreviewStatus = "unchanged"
	NoWorkspace PreviewStatus = "no_workspace"
	Failed      PreviewStatus = "failed"
)

// Proposal is a run that may come.
type Proposal struct {
	// Code makes the code to upload, given the names that a generated module block has had. If it is
	// nil, the code is ConfigurationVersionID, or else the workspace's current one.
	Code                   func(moduleNames []string) (Code, error)
	ConfigurationVersionID string
	// Variables are HCL literals by name.
	Variables                  map[string]string
	Revision, TerraformVersion string
	TargetAddrs, ReplaceAddrs  []string
	// Always plans even what was applied last.
	Always bool
}

// Preview is what a proposal would do.
type Preview struct {
	Plan

	// URL is blank if no run was started.
	URL string
	// HasChanges also covers those to outputs alone.
	HasChanges bool
	// Approval also holds the status and the code's hash.
	Approval Approval
}

type previewer struct {
	Preview

	proposal Proposal
	// job has no run until plan starts one.
	job  *job
	code *Code
}

// PreviewIn makes a speculative plan, unless the proposal is what this provider applied there last.
// It touches neither the workspace's current code nor its queue. When ctx ends, the plan is canceled.
// With an error, the preview is a failed one.
func PreviewIn(ctx context.Context, client *api.Client, w api.Workspace, proposal Proposal) (Preview, error) {
	request := Request{
		Behaviour: Behaviour{Message: "Preview by terraform-provider-hcptf"}, WorkspaceID: w.ID, Mode: ModePlan,
		ConfigurationVersionID: proposal.ConfigurationVersionID, TerraformVersion: proposal.TerraformVersion,
		Variables: proposal.Variables, TargetAddrs: proposal.TargetAddrs, ReplaceAddrs: proposal.ReplaceAddrs,
	}
	p := &previewer{
		proposal: proposal, job: &job{Result: Result{Workspace: w}, request: request, client: client, timing: client.Timing()},
		Preview: Preview{Approval: Approval{WorkspaceID: w.ID, Status: Failed}},
	}
	ctx = api.Speculative(hidingVariables(ctx, request.work().Variables))
	switch err := p.run(ctx); {
	case err == nil:
		return p.Preview, nil
	case p.URL == "":
		return p.Preview, p.job.notStarted(ctx, err)
	default:
		return p.Preview, p.job.failure(err, 1)
	}
}

func (p *previewer) run(ctx context.Context) error {
	j := p.job
	if j.Workspace.ExecutionMode == "local" {
		return errLocal
	}
	last, err := lastRun(ctx, j.client, j.Workspace)
	if err != nil {
		return err
	}
	if err = p.recordCode(ctx, last); err != nil {
		return err
	}
	if err = p.recordVariables(ctx); err != nil {
		return err
	}
	if !p.proposal.Always && p.repeats(ctx, last) {
		p.Approval.Status = Unchanged
		return nil
	}
	return p.plan(ctx)
}

func (p *previewer) recordCode(ctx context.Context, last api.Run) error {
	if p.proposal.Code == nil {
		p.Approval.VersionID = cmp.Or(p.proposal.ConfigurationVersionID, p.job.Workspace.CurrentConfigurationVersionID)
		return nil
	}
	code, err := p.proposal.Code(originOf(last).module)
	if err != nil {
		return err
	}
	if p.Approval.Code, err = code.Identity(ctx); err != nil {
		return err
	}
	p.code = &code
	tag := originOf(last).code
	if tag == "" && originOf(last).inputs != "" {
		// The run took code that an earlier process had uploaded. If that cannot be had, a plan is made.
		hash, _ := versionIdentity(ctx, p.job.client, last.ConfigurationVersionID)
		tag = codeTag(hash)
	}
	if tag == codeTag(p.Approval.Code) {
		p.Approval.VersionID = last.ConfigurationVersionID
	}
	return nil
}

func (p *previewer) recordVariables(ctx context.Context) (err error) {
	j := p.job
	if j.inputs, err = readInputs(ctx, j.client, j.Workspace); err != nil {
		return err
	}
	visible, readable, err := j.inputs.orOwn(ctx, j.client, j.Workspace.ID)
	if readable {
		p.Approval.Variables = visible.reviewed()
	}
	p.Approval.Proposed = map[string]string{}
	for name, literal := range p.proposal.Variables {
		p.Approval.Proposed[name] = meaningOf(literal, true)
	}
	return err
}

func (p *previewer) plan(ctx context.Context) error {
	j := p.job
	if p.code != nil {
		j.request.Keys = map[string]string{"code": p.Approval.Code}
		j.request.Upload = func(ctx context.Context) (string, error) {
			uploaded, err := Upload(ctx, j.client, j.Workspace.ID, *p.code, true)
			return uploaded.ID, err
		}
	}
	j.origin = origin{mark: j.request.Mark(), purpose: forNow}
	run, err := j.create(ctx, api.Run{})
	if err != nil {
		return err
	}
	j.Run, j.URL = run, j.client.Runs().URL(j.Workspace, run.ID)
	p.URL = j.URL
	j.report(ctx, "Started the speculative run %s in workspace %q: %s", run.ID, j.Workspace.Name, j.URL)
	if err = j.follow(ctx); err != nil {
		return err
	}
	if p.Plan, err = j.readPlan(ctx); err != nil {
		return err
	}
	if p.code == nil {
		p.Approval.VersionID = j.ConfigurationVersionID
	}
	p.HasChanges, p.Approval.Status, p.Approval.Changes = j.HasChanges || len(p.Changes) > 0, Planned, map[Action][]string{}
	for _, change := range p.Changes {
		p.Approval.Changes[change.Action] = append(p.Approval.Changes[change.Action], change.Address)
	}
	return nil
}
