package registry

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func (r *moduleResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	var prior moduleModel
	if !req.State.Raw.IsNull() {
		prior, _ = tfkit.Load[moduleModel](ctx, req.State, &resp.Diagnostics)
	}
	if !req.Plan.Raw.IsNull() {
		planModule(ctx, prior, req, resp)
	}
	deletes := moduleKey.Plan(ctx, r.Client, req, resp)
	if (deletes || len(resp.RequiresReplace) > 0) && !prior.isPublic() && !resp.Diagnostics.HasError() {
		module, err := r.Client.RegistryModules().Refresh(ctx, prior.known())
		warnOfLostVersions(prior.label(), module.UsableVersions(), err, resp)
	}
}

func planModule(ctx context.Context, prior moduleModel, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	config, _ := tfkit.Load[moduleModel](ctx, req.Config, &resp.Diagnostics)
	plan, ok := tfkit.Load[moduleModel](ctx, resp.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	plan.planNamespace(config.entry, prior.entry, &resp.Diagnostics)
	plan.planRepository(config, prior)
	if req.State.Raw.IsNull() {
		plan.deriveNames(config, &resp.Diagnostics)
	} else {
		plan.planChange(config, prior, resp)
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, &plan)...)
}

// planRepository fills in what follows from the rest of vcs_repo.
func (m *moduleModel) planRepository(config, prior moduleModel) {
	if !tfkit.IsSet(m.VCSRepo) {
		return
	}
	r, given, was := m.repository(), config.repository(), prior.repository()
	if given.Tags.IsNull() {
		if r.Tags = types.BoolValue(r.Branch.ValueString() == ""); r.Branch.IsUnknown() {
			r.Tags = types.BoolUnknown()
		}
	}
	reconnects := mayDiffer(r.Identifier, was.Identifier) ||
		mayDiffer(r.OAuthTokenID, was.OAuthTokenID) || mayDiffer(r.InstallationID, was.InstallationID)
	if given.DisplayIdentifier.IsNull() {
		if r.DisplayIdentifier = was.DisplayIdentifier; reconnects {
			r.DisplayIdentifier = types.StringUnknown()
		}
	}
	if reconnects || !r.Tags.Equal(was.Tags) {
		m.PublishingMechanism = types.StringUnknown()
	}
	m.VCSRepo = r.object()
}

var conventionalName = regexp.MustCompile(`(?:^|/)terraform-([^/-]+)-([^/]+)$`)

// deriveNames follows the server's rule. The result is sent with the create, so the plan holds whatever the server would derive.
func (m *moduleModel) deriveNames(config moduleModel, diags *diag.Diagnostics) {
	repository := cmp.Or(config.repository().DisplayIdentifier, config.repository().Identifier)
	if !tfkit.IsSet(repository) {
		return
	}
	match := conventionalName.FindStringSubmatch(repository.ValueString())
	if match == nil || !providerPattern.MatchString(strings.ToLower(match[1])) || !namePattern.MatchString(match[2]) {
		config.requireNames(fmt.Sprintf("The repository %s is not named terraform-PROVIDER-NAME.", repository), diags)
		return
	}
	m.Provider = cmp.Or(config.Provider, types.StringValue(strings.ToLower(match[1])))
	m.Name = cmp.Or(config.Name, types.StringValue(match[2]))
}

// planChange keeps an unset name even when the repository changes, since another name would cost the module its versions.
func (m *moduleModel) planChange(config, prior moduleModel, resp *resource.ModifyPlanResponse) {
	m.Name, m.Provider = cmp.Or(config.Name, prior.Name), cmp.Or(config.Provider, prior.Provider)
	m.planReplacement(prior.entry, resp)
	replaceIf(mayDiffer(m.Provider, prior.Provider), "module_provider", resp)

	switch {
	case m.VCSRepo.IsUnknown():
		resp.Diagnostics.AddAttributeError(path.Root("vcs_repo"), "vcs_repo is not known yet", fmt.Sprintf(
			"Whether %s has a repository decides whether it is replaced, which destroys its versions. Write vcs_repo as an object, "+
				"whose values may be unknown, or apply the resource that supplies it first (-target).", prior.label()))
	case m.VCSRepo.IsNull():
		replaceIf(prior.repository().connected(), "vcs_repo", resp)
	default:
		replaceIf(prior.VCSRepo.IsNull(), "vcs_repo", resp)
	}
}
