package registry

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type providerDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*providerDataSource)(nil)

func (*providerDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Finds a provider in the organization's private registry.",
		Attributes:          withLookupAttributes("provider", map[string]schema.Attribute{}),
	}
}

func (d *providerDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	config, _ := tfkit.Load[providerFields](ctx, req.Config, &resp.Diagnostics)
	address, ok := config.lookupAddress(d.Client, &resp.Diagnostics)
	if !ok {
		return
	}
	found, err := d.Client.RegistryProviders().Find(ctx, address)
	if !tfkit.Failed(&resp.Diagnostics, "find", config.label()+" in organization "+address.Organization, err) {
		tfkit.Save(ctx, &resp.State, nil, config.observed(found), &resp.Diagnostics)
	}
}
