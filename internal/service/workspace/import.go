package workspace

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var takeover = tfkit.Takeover{
	TypeName:    typeName,
	ImportForms: []string{"ws-ID", "ORGANIZATION/NAME", "https://HOST/app/ORGANIZATION/workspaces/NAME"},
	Move: tfkit.Move{
		From: "tfe_workspace", Version: 1,
		// The source holds the effective values of these; Read finds out which are the workspace's own.
		Skip:   []string{"execution_mode", "agent_pool_id", "auto_destroy_activity_duration", "remote_state_consumer_ids"},
		Finish: finishMove,
		Blocks: []string{"vcs_repo"},
		Renames: []tfkit.Rename{
			{From: "force_delete", FromValue: "true", To: "deletion_policy", ToValue: `"force"`, Otherwise: `"soft"`, Carried: true},
			{
				From: "ignore_additional_tag_names", FromValue: "true", To: "ignore_additional_tags", ToValue: "true", Carried: true,
				Note: "It covers both kinds of tag.",
			},
			{From: "operations", FromValue: "false", To: "execution_mode", ToValue: `"local"`, Otherwise: `"remote"`},
			{From: "execution_mode", ReadAs: "effective_execution_mode", Note: "The argument keeps its name."},
			{From: "resource_count", Note: "Read it from the `hcptf_workspace` data source."},
		},
		Defaults: append(tfkit.KeptOnServer("description", "auto_apply", "assessments_enabled", "execution_mode"),
			tfkit.Default{Argument: "agent_pool_id", Unless: []string{"execution_mode", "operations"}},
			tfkit.Default{Argument: "queue_all_runs", Value: "true"},
			tfkit.Default{Argument: "file_triggers_enabled", Value: "true", Unless: []string{"vcs_repo.tags_regex"}},
			tfkit.Default{Argument: "structured_run_output_enabled", Value: "true"},
		),
		Lacks: []string{"hyok_enabled"},
	},
	Absorbs: []tfkit.Absorbed{
		{
			From: "tfe_workspace_settings", Owner: "workspace_id", Lacks: []string{"overwrites"},
			Defaults: []tfkit.Default{
				{Argument: "execution_mode", Value: "null"},
				{Argument: "agent_pool_id", Value: "null"},
				{Argument: "remote_state_consumer_ids", Value: "[]", Unless: []string{"global_remote_state", "project_remote_state"}},
			},
			Arguments: []string{
				"agent_pool_id", "assessments_enabled", "auto_apply", "description", "execution_mode",
				"global_remote_state", "project_remote_state", "remote_state_consumer_ids", "tags",
			},
		},
	},
}

func (r *workspaceResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given := tfkit.ImportID(req)
	if tfkit.IsID("ws-", given) {
		tfkit.Imported(ctx, resp, map[string]string{"id": given})
		return
	}
	host, organization, name := parseLocation(given)
	if name == "" {
		tfkit.BadImportID(resp, given, takeover.ImportForms...)
		return
	}
	if host != "" && host != r.Client.Hostname() {
		tfkit.ImportFailed(resp, given, fmt.Errorf("the address is on %s, but the provider is configured for %s", host, r.Client.Hostname()),
			takeover.ImportForms...)
		return
	}
	workspace, err := r.Client.Workspaces().ByName(ctx, organization, name)
	if !tfkit.ImportFailed(resp, given, err, takeover.ImportForms...) {
		tfkit.Imported(ctx, resp, map[string]string{"id": workspace.ID, "organization": workspace.Organization})
	}
}

// parseLocation reads ORGANIZATION/NAME, or the address of any page of a workspace. The name is
// blank if the text is neither.
func parseLocation(text string) (host, organization, name string) {
	if organization, name, _ = strings.Cut(text, "/"); tfkit.IsName(organization) && tfkit.IsName(name) {
		return "", organization, name
	}
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "https" {
		return "", "", ""
	}
	host, err = api.NormalizeHostname(address.Host)
	parts := strings.Split(address.Path, "/")
	if len(parts) > 5 && parts[2] == "organizations" && parts[4] == "workspaces" {
		parts = slices.Delete(parts, 2, 3) // OTF's form.
	}
	if err != nil || len(parts) < 5 || parts[1] != "app" || !tfkit.IsName(parts[2]) || parts[3] != "workspaces" || !tfkit.IsName(parts[4]) {
		return "", "", ""
	}
	return host, parts[2], parts[4]
}

func (*workspaceResource) MoveState(context.Context) []resource.StateMover {
	return takeover.Move.Movers()
}

func finishMove(ctx context.Context, source tfkit.MovedState, resp *resource.MoveStateResponse) {
	m, ok := tfkit.Load[model](ctx, resp.TargetState, &resp.Diagnostics)
	if !ok {
		return
	}
	// The server derives the time from a duration, and one that has passed would read as configured.
	if tfkit.MovedValue[string](source, "auto_destroy_activity_duration") != "" {
		m.AutoDestroyAt = types.StringNull()
	}
	for _, repo := range tfkit.MovedValue[[]tfkit.MovedState](source, "vcs_repo") {
		m.VCSRepo = m.observedVCSRepo(&api.VCSRepo{
			Identifier:              tfkit.MovedValue[string](repo, "identifier"),
			Branch:                  tfkit.MovedValue[string](repo, "branch"),
			OAuthTokenID:            tfkit.MovedValue[string](repo, "oauth_token_id"),
			GitHubAppInstallationID: tfkit.MovedValue[string](repo, "github_app_installation_id"),
			IngressSubmodules:       tfkit.MovedValue[bool](repo, "ingress_submodules"),
			TagsRegex:               tfkit.MovedValue[string](repo, "tags_regex"),
		})
	}
	tfkit.Save(ctx, &resp.TargetState, nil, m, &resp.Diagnostics)
	m.ownedTags().Save(ctx, resp.TargetPrivate, &resp.Diagnostics)
}
