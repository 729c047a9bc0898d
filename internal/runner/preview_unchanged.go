package runner

import (
	"context"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// lastRun is the newest run that this provider queued, or that changed anything. Its ID is blank if there is none.
func lastRun(ctx context.Context, client *api.Client, w api.Workspace) (api.Run, error) {
	// Without messages, no run can be told for this provider's, and the run list is spared.
	counts := func(run api.Run) bool {
		return !run.PlanOnly && (run.Message == "" || run.BeganToApply() || originOf(run).mark != "" && !run.RefreshOnly)
	}
	current, err := client.Runs().Current(ctx, w)
	if err != nil || counts(current) {
		return current, err
	}
	looked := 0
	for run, err := range client.Runs().SharedRecent(ctx, w.ID) {
		if err != nil || counts(run) {
			return run, err
		}
		if looked++; looked == recentRuns {
			break
		}
	}
	return api.Run{}, nil
}

// repeats reports whether the proposal is what the last run applied. In any doubt it is not.
func (p *previewer) repeats(ctx context.Context, last api.Run) bool {
	j, proposal, o := p.job, p.proposal, originOf(last)
	same := api.RunSucceeded(last.Status) && ModeOf(last) == ModeApply &&
		last.ConfigurationVersionID == p.Approval.VersionID &&
		o.inputs != "" && o.inputs == j.inputs.sum(j.Workspace) && p.repeatsVariables(last) &&
		(proposal.Revision == "" || revisionTag(proposal.Revision) == o.revision) &&
		(proposal.TerraformVersion == "" || proposal.TerraformVersion == j.Workspace.TerraformVersion) &&
		sameSet(proposal.TargetAddrs, last.TargetAddrs) && sameSet(proposal.ReplaceAddrs, last.ReplaceAddrs)
	if !same {
		return false
	}
	drifted, err := DriftedSince(ctx, j.client, j.Workspace, last, Baseline{CreatedAt: last.CreatedAt})
	return err == nil && !drifted
}

func (p *previewer) repeatsVariables(last api.Run) bool {
	ofRun := map[string]string{}
	for _, variable := range last.Variables {
		if _, proposed := p.Approval.Proposed[variable.Key]; !proposed {
			return false
		}
		ofRun[variable.Key] = variable.Value
	}
	for name, proposed := range p.Approval.Proposed {
		if applied, known := p.job.inputs.meaning(name, ofRun); !known || applied != proposed {
			return false
		}
	}
	return true
}
