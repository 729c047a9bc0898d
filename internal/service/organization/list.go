package organization

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type listDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*listDataSource)(nil)

type listModel struct {
	Names types.List `tfsdk:"names"`
	IDs   types.Map  `tfsdk:"ids"`
}

func (*listDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lists the organizations that the provider's token can see.",
		Attributes: map[string]schema.Attribute{
			"names": tfkit.Result(tfkit.StringListType, "Their names, sorted."),
			"ids":   tfkit.Result(tfkit.StringMapType, "Their external IDs, which start with `org-`, by name."),
		},
	}
}

func (d *listDataSource) Read(ctx context.Context, _ datasource.ReadRequest, resp *datasource.ReadResponse) {
	all, err := api.Collect(d.Client.Organizations().List(ctx))
	if tfkit.Failed(&resp.Diagnostics, "list", "the organizations", err) {
		return
	}
	ids := map[string]string{}
	for _, o := range all {
		ids[o.Name] = o.ExternalID
	}
	result := listModel{Names: tfkit.StringList(slices.Sorted(maps.Keys(ids))), IDs: tfkit.StringMap(ids)}
	tfkit.Save(ctx, &resp.State, nil, result, &resp.Diagnostics)
}
