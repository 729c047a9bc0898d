package organization

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type listDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*listDataSource)(nil)

type listModel struct {
	ServerOrder types.Bool `tfsdk:"server_order"`
	Names       types.List `tfsdk:"names"`
	IDs         types.Map  `tfsdk:"ids"`
}

func (*listDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lists the organizations that the provider's token can see.",
		Attributes: map[string]schema.Attribute{
			"server_order": tfkit.ServerOrderAttribute(),
			"names":        tfkit.Result(tfkit.StringListType, "Their names, sorted."),
			"ids":          tfkit.Result(tfkit.StringMapType, "Their external IDs, which start with `org-`, by name."),
		},
	}
}

func (d *listDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[listModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	all, err := api.Collect(d.Client.Organizations().List(ctx))
	if tfkit.Failed(&resp.Diagnostics, "list", "the organizations", err) {
		return
	}
	ids, names := map[string]string{}, []string{}
	for _, o := range tfkit.Ordered(all, m.ServerOrder, func(o api.Organization) string { return o.Name }) {
		ids[o.Name], names = o.ExternalID, append(names, o.Name)
	}
	m.Names, m.IDs = tfkit.StringList(names), tfkit.StringMap(ids)
	tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
}
