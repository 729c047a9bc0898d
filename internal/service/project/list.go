package project

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/list"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/inheritable"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type projectList struct{ tfkit.Resource[*api.Client] }

var _ list.ListResourceWithConfigure = (*projectList)(nil)

func (*projectList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = tfkit.ListSchema("Lists the projects of an organization.", nil)
}

func (l *projectList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	_, organization, ok := tfkit.LoadQuery[tfkit.Query](ctx, req, stream, l.Client)
	if !ok {
		return
	}
	stream.Results = tfkit.ListResults(ctx, req, "the projects of "+organization, l.Client.Projects().List(ctx, organization),
		func(project api.Project, m *model) string {
			*m = m.observed(project, inheritable.OwnedTags{})
			return project.Name
		})
}
