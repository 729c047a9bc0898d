package review

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Target is the arguments that name the workspace. The framework embeds only exported types.
type Target struct {
	Workspace    types.String `tfsdk:"workspace"`
	WorkspaceID  types.String `tfsdk:"workspace_id"`
	Organization types.String `tfsdk:"organization"`
}

func targetAttributes(adviceOnName string) map[string]schema.Attribute {
	const oneOf = " Set exactly one of `workspace` and `workspace_id`."
	return map[string]schema.Attribute{
		"workspace": tfkit.OptionalString("Name of the workspace."+oneOf+adviceOnName,
			tfkit.Name(), stringvalidator.ExactlyOneOf(path.MatchRoot("workspace_id"))),
		"workspace_id": tfkit.OptionalString("ID of the workspace."+oneOf, tfkit.ID("ws-")),
		"organization": tfkit.OptionalString("Name of the organization of `workspace`. Defaults to the provider's.",
			tfkit.Name(), stringvalidator.ConflictsWith(path.MatchRoot("workspace_id"))),
	}
}

func (t Target) name() string { return cmp.Or(t.Workspace.ValueString(), t.WorkspaceID.ValueString()) }

// find reports a missing organization itself, and leaves any other failure to the caller.
func (t Target) find(ctx context.Context, client *api.Client, diags *diag.Diagnostics) (api.Workspace, error) {
	if !t.WorkspaceID.IsNull() {
		return client.Workspaces().UnderReview(ctx, t.WorkspaceID.ValueString(), "", "")
	}
	organization, ok := tfkit.Organization(t.Organization, client, diags)
	if !ok {
		return api.Workspace{}, nil
	}
	return client.Workspaces().UnderReview(ctx, "", organization, t.Workspace.ValueString())
}
