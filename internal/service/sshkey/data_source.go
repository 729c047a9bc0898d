package sshkey

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type keyDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*keyDataSource)(nil)

func (*keyDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = tfkit.LookupSchema("SSH key", map[string]schema.Attribute{})
}

func (d *keyDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[tfkit.Lookup](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	if key, ok := tfkit.Find(ctx, m, "SSH key", d.Client, &resp.Diagnostics, d.Client.SSHKeys().Get, d.Client.SSHKeys().ByName); ok {
		m.Found(key.ID, key.Name, key.Organization)
		tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
	}
}
