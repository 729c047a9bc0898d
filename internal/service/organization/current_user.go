package organization

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type userDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*userDataSource)(nil)

type userModel struct {
	ID               types.String `tfsdk:"id"`
	Username         types.String `tfsdk:"username"`
	Email            types.String `tfsdk:"email"`
	IsServiceAccount types.Bool   `tfsdk:"is_service_account"`
}

func (*userDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Reads the user whose token the provider has. For a team's or an organization's token, that is a service account.",
		Attributes: map[string]schema.Attribute{
			"id":                 tfkit.Result(types.StringType, "ID of the user."),
			"username":           tfkit.Result(types.StringType, "Name with which the user signs in."),
			"email":              tfkit.Result(types.StringType, "Email address of the user."),
			"is_service_account": tfkit.Result(types.BoolType, "Whether the token is that of a team or an organization, and not of a person."),
		},
	}
}

func (d *userDataSource) Read(ctx context.Context, _ datasource.ReadRequest, resp *datasource.ReadResponse) {
	account, err := d.Client.Account(ctx)
	if tfkit.Failed(&resp.Diagnostics, "read", "the token's own account", err) {
		return
	}
	tfkit.Save(ctx, &resp.State, nil, userModel{
		ID: types.StringValue(account.ID), Username: types.StringValue(account.Username), Email: types.StringValue(account.Email),
		IsServiceAccount: types.BoolValue(account.ServiceAccount),
	}, &resp.Diagnostics)
}
