package access

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type memberDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*memberDataSource)(nil)

type memberModel struct {
	Organization types.String `tfsdk:"organization"`
	Email        types.String `tfsdk:"email"`
	ID           types.String `tfsdk:"id"`
	UserID       types.String `tfsdk:"user_id"`
	Status       types.String `tfsdk:"status"`
}

func (*memberDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Finds a member of an organization by email address, such as for an email notification.",
		Attributes: map[string]schema.Attribute{
			"organization": tfkit.LookupOrganization(),
			"email": schema.StringAttribute{
				Required:            true,
				MarkdownDescription: "The member's whole email address, in any letter case.",
				Validators:          []validator.String{stringvalidator.LengthAtLeast(1)},
			},
			"id":      tfkit.Result(types.StringType, "ID of the membership."),
			"user_id": tfkit.Result(types.StringType, "ID of the user."),
			"status":  tfkit.Result(types.StringType, "`active`, or `invited` until the user accepts."),
		},
	}
}

func (d *memberDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[memberModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	organization, ok := tfkit.Organization(m.Organization, d.Client, &resp.Diagnostics)
	if !ok {
		return
	}
	member, err := d.Client.Members().ByEmail(ctx, organization, m.Email.ValueString())
	if tfkit.Failed(&resp.Diagnostics, "find", "member "+m.Email.String(), err) {
		return
	}
	m.Organization, m.ID = types.StringValue(organization), types.StringValue(member.ID)
	m.UserID, m.Status = types.StringValue(member.UserID), types.StringValue(member.Status)
	tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
}
