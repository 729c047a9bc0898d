package workspace

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/inheritable"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func (*workspaceResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	m, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	inheritable.ValidateAgentPool("execution_mode", m.ExecutionMode, "agent_pool_id", m.AgentPoolID, &resp.Diagnostics)

	// An unknown value reads as empty here, and is checked again during apply.
	refuse := func(conflict bool, at path.Path, detail string) {
		if conflict {
			resp.Diagnostics.AddAttributeError(at, "Invalid "+at.String(), detail)
		}
	}
	patterns, prefixes := len(m.TriggerPatterns.Elements()) > 0, len(m.TriggerPrefixes.Elements()) > 0
	regex, regexPath := m.vcsText("tags_regex").ValueString() != "", path.Root("vcs_repo").AtName("tags_regex")
	refuse(patterns && prefixes, path.Root("trigger_prefixes"), "trigger_patterns and trigger_prefixes are alternatives. Keep one of them.")
	refuse(regex && (patterns || prefixes), regexPath,
		"Runs start either on Git tags or on changed files. Remove tags_regex, or the trigger patterns and prefixes.")
	refuse(regex && m.FileTriggersEnabled.ValueBool(), regexPath, "tags_regex needs file triggers to be off. Remove file_triggers_enabled.")
	refuse(patterns && m.FileTriggersEnabled.Equal(types.BoolValue(false)), path.Root("trigger_patterns"),
		"trigger_patterns needs file triggers to be on. Remove file_triggers_enabled.")
	refuse(m.GlobalRemoteState.ValueBool() && m.ProjectRemoteState.ValueBool(), path.Root("project_remote_state"),
		"State is shared either with the organization or with the project. Set only one of global_remote_state and project_remote_state to true.")
	refuse(m.GlobalRemoteState.ValueBool() && len(m.RemoteStateConsumerIDs.Elements()) > 0, path.Root(consumerList.Argument),
		"With global_remote_state every workspace may read the state. Set that to false, or empty this list.")
	refuse(m.AutoDestroyAt.ValueString() != "" && m.AutoDestroyActivityDuration.ValueString() != "", path.Root("auto_destroy_at"),
		"The server derives the time from auto_destroy_activity_duration. Keep one of the two.")
	refuse(m.InheritsProjectAutoDestroy.ValueBool() && m.hasOwnAutoDestroy(), path.Root("inherits_project_auto_destroy"),
		"A workspace either follows its project or has a schedule of its own. "+
			"Remove this argument, or auto_destroy_at and auto_destroy_activity_duration.")

	oauth, app := m.vcsText("oauth_token_id"), m.vcsText("github_app_installation_id")
	refuse(!m.VCSRepo.IsNull() && tfkit.FullyKnown(oauth, app) && (oauth.ValueString() == "") == (app.ValueString() == ""),
		path.Root("vcs_repo"),
		"Set exactly one of oauth_token_id and github_app_installation_id.")
}

func (r *workspaceResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	if deletes := key.Plan(ctx, r.Client, req, resp); deletes {
		if state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics); ok {
			r.warnOfResources(ctx, state, &resp.Diagnostics)
		}
	}
	takesTags := !req.State.Raw.IsNull() && tfkit.SetsAwaitedArgument(ctx, req.Private, req.Config.Raw)
	if !takesTags && !tfkit.IsUpdate(req, resp) {
		return
	}
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, resp.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	plan.refuseNewSource(prior, &resp.Diagnostics)
	r.planConsumers(ctx, plan, prior, &resp.Diagnostics)
	if !config.Tags.IsNull() || !config.TagNames.IsNull() {
		inheritable.WarnOfAdditionalTags(prior.IgnoreAdditionalTags, plan.IgnoreAdditionalTags, prior.label(), &resp.Diagnostics)
	}
	if plan.IgnoreAdditionalTags.ValueBool() {
		owned := inheritable.LoadOwnedTags(ctx, req.Private).WithFormer()
		inheritable.WarnOfKeptTags("tags", inheritable.KeysOf(prior.Tags), inheritable.KeysOf(config.Tags), owned.Keys, &resp.Diagnostics)
		if tfkit.FullyKnown(config.TagNames) {
			inheritable.WarnOfKeptTags("tag_names", tfkit.Strings(prior.TagNames), config.ownedTags().Names, owned.Names, &resp.Diagnostics)
		}
	}
	if takesTags {
		plan.EffectiveTags = types.MapUnknown(types.StringType)
	}
	if to := plan.WorkingDirectory; to.IsUnknown() || !runkit.SameDirectory(to.ValueString(), prior.WorkingDirectory.ValueString()) {
		runkit.PlanNewDirectory(r.Client, prior.ID.ValueString())
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan.withSideEffects(config, prior))...)
}

// withSideEffects makes unknown whatever the planned changes may alter in turn. An input that is
// unknown equals nothing, so it counts as a change.
func (m model) withSideEffects(config, prior model) model {
	moves := !m.ProjectID.Equal(prior.ProjectID)
	if !m.Name.Equal(prior.Name) {
		m.HTMLURL = types.StringUnknown()
	}
	if moves || m.tagsMayChange(prior) {
		m.EffectiveTags = types.MapUnknown(types.StringType)
	}
	if moves || !m.ExecutionMode.Equal(prior.ExecutionMode) {
		m.EffectiveExecutionMode = types.StringUnknown()
	}
	if config.InheritsProjectAutoDestroy.IsNull() &&
		(moves || !m.AutoDestroyAt.Equal(prior.AutoDestroyAt) || !m.AutoDestroyActivityDuration.Equal(prior.AutoDestroyActivityDuration)) {
		m.InheritsProjectAutoDestroy = types.BoolUnknown()
	}
	regex := m.vcsText("tags_regex")
	if config.FileTriggersEnabled.IsNull() && (!m.TriggerPatterns.Equal(prior.TriggerPatterns) ||
		!m.TriggerPrefixes.Equal(prior.TriggerPrefixes) ||
		regex.IsUnknown() || regex.ValueString() != prior.vcsText("tags_regex").ValueString()) {
		m.FileTriggersEnabled = types.BoolUnknown()
	}
	if config.GlobalRemoteState.IsNull() && prior.GlobalRemoteState.ValueBool() && !config.ProjectRemoteState.IsNull() &&
		!m.ProjectRemoteState.Equal(prior.ProjectRemoteState) {
		m.GlobalRemoteState = types.BoolUnknown()
	}
	if config.ProjectRemoteState.IsNull() && prior.ProjectRemoteState.ValueBool() && !config.GlobalRemoteState.IsNull() &&
		!m.GlobalRemoteState.Equal(prior.GlobalRemoteState) {
		m.ProjectRemoteState = types.BoolUnknown()
	}
	return m
}

// refuseNewSource stops a change that only a new workspace could make. Losing a workspace's
// history and variables over a label would be a bad surprise, so it is not replaced.
func (m model) refuseNewSource(prior model, diags *diag.Diagnostics) {
	for name, values := range map[string][2]types.String{
		"source_name": {m.SourceName, prior.SourceName}, "source_url": {m.SourceURL, prior.SourceURL},
	} {
		if tfkit.ChangedString(values[0], values[1]) != nil {
			diags.AddAttributeError(path.Root(name), "Cannot change "+name, fmt.Sprintf(
				"The server sets %s only when it creates a workspace, and %s has %q. Restore that value or remove the argument. "+
					"To delete the workspace and create it anew, use `terraform taint`.", name, prior.label(), values[1].ValueString()))
		}
	}
}
