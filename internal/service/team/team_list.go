package team

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/list"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type teamList struct{ tfkit.Resource[*api.Client] }

var _ list.ListResourceWithConfigure = (*teamList)(nil)

func (*teamList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = tfkit.ListSchema("Lists the teams of an organization that the token can see, the owners team included.", nil)
}

func (l *teamList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	_, organization, ok := tfkit.LoadQuery[tfkit.Query](ctx, req, stream, l.Client)
	if !ok {
		return
	}
	stream.Results = tfkit.ListResults(ctx, req, "the teams of "+organization, l.Client.Teams().List(ctx, organization),
		func(team api.Team, m *teamModel) string {
			*m = m.observed(team)
			return team.Name
		})
}
