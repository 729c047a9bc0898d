package variable

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type variableList struct{ tfkit.Resource[*api.Client] }

var _ list.ListResourceWithConfigure = (*variableList)(nil)

type query struct {
	tfkit.Query
	WorkspaceID   types.String `tfsdk:"workspace_id"`
	VariableSetID types.String `tfsdk:"variable_set_id"`
	ProjectID     types.String `tfsdk:"project_id"`
}

func (*variableList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	only := func(description, prefix string) schema.Attribute {
		others := stringvalidator.ConflictsWith(path.MatchRoot("workspace_id"), path.MatchRoot("variable_set_id"), path.MatchRoot("project_id"))
		return schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: []validator.String{tfkit.ID(prefix), others}}
	}
	resp.Schema = tfkit.ListSchema("Lists variables: those of every workspace in the organization, unless one filter narrows that.",
		map[string]schema.Attribute{
			"workspace_id":    only("Only the variables of this workspace. Defaults to any.", "ws-"),
			"project_id":      only("Only the variables of this project's workspaces. Defaults to any.", "prj-"),
			"variable_set_id": only("The variables of this set instead. Defaults to none.", "varset-"),
		})
}

func (l *variableList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	q, organization, ok := tfkit.LoadQuery[query](ctx, req, stream, l.Client)
	if !ok {
		return
	}
	if ownerID := cmp.Or(q.WorkspaceID.ValueString(), q.VariableSetID.ValueString()); ownerID != "" {
		variables := l.Client.Variables().List(ctx, ownedBy(ownerID, model{}).owner())
		stream.Results = tfkit.ListResults(ctx, req, "the variables of "+ownerID, variables, func(v api.Variable, m *model) string {
			*m = ownedBy(ownerID, m.observed(v))
			return v.Category + "/" + v.Key
		})
		return
	}
	variables := l.Client.Variables().InOrganization(ctx, organization, api.WorkspaceFilter{ProjectID: q.ProjectID.ValueString()})
	stream.Results = tfkit.ListResults(ctx, req, "the variables of "+organization, variables, func(v api.WorkspaceVariable, m *model) string {
		*m = ownedBy(v.Workspace.ID, m.observed(v.Variable))
		return v.Workspace.Name + "/" + v.Category + "/" + v.Key
	})
}
