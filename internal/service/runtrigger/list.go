package runtrigger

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

type triggerList struct{ tfkit.Resource[*api.Client] }

var _ list.ListResourceWithConfigure = (*triggerList)(nil)

type query struct {
	tfkit.Query
	WorkspaceID types.String `tfsdk:"workspace_id"`
	ProjectID   types.String `tfsdk:"project_id"`
}

func (*triggerList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = tfkit.ListSchema("Lists run triggers. The API lists them only by workspace, "+
		"so this takes one request for each workspace searched.",
		map[string]schema.Attribute{
			"workspace_id": schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "Only the triggers that queue runs in this workspace. Defaults to any.",
				Validators:          []validator.String{tfkit.ID("ws-"), stringvalidator.ConflictsWith(path.MatchRoot("project_id"))},
			},
			"project_id": schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "Only the triggers that queue runs in this project's workspaces. Defaults to any.",
				Validators:          []validator.String{tfkit.ID("prj-")},
			},
		})
}

func (l *triggerList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	q, organization, ok := tfkit.LoadQuery[query](ctx, req, stream, l.Client)
	if !ok {
		return
	}
	triggers := l.Client.RunTriggers().InOrganization(ctx, organization, api.WorkspaceFilter{ProjectID: q.ProjectID.ValueString()})
	if !q.WorkspaceID.IsNull() {
		triggers = l.Client.RunTriggers().List(ctx, q.WorkspaceID.ValueString(), api.Inbound)
	}
	stream.Results = tfkit.ListResults(ctx, req, "the run triggers of "+cmp.Or(q.WorkspaceID.ValueString(), organization), triggers,
		func(t api.RunTrigger, m *model) string {
			*m = m.observed(t)
			return cmp.Or(t.SourceName, t.SourceID) + " -> " + cmp.Or(t.WorkspaceName, t.WorkspaceID)
		})
}
