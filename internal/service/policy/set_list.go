package policy

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/list"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type setList struct{ tfkit.Resource[*api.Client] }

var _ list.ListResourceWithConfigure = (*setList)(nil)

func (*setList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = tfkit.ListSchema("Lists the policy sets of an organization.", nil)
}

func (l *setList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	_, organization, ok := tfkit.LoadQuery[tfkit.Query](ctx, req, stream, l.Client)
	if !ok {
		return
	}
	stream.Results = tfkit.ListResults(ctx, req, "the policy sets of "+organization, l.Client.PolicySets().List(ctx, organization),
		func(set api.PolicySet, m *setModel) string {
			*m = m.observed(set)
			return set.Name
		})
}
