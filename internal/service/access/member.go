package access

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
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
	Username     types.String `tfsdk:"username"`
	MembershipID types.String `tfsdk:"organization_membership_id"`
	ID           types.String `tfsdk:"id"`
	UserID       types.String `tfsdk:"user_id"`
	Status       types.String `tfsdk:"status"`
}

func (*memberDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	key := func(description string, validators ...validator.String) schema.StringAttribute {
		return schema.StringAttribute{
			Optional: true, Computed: true, Validators: validators,
			MarkdownDescription: description + " Set exactly one of `email`, `username` and `organization_membership_id`.",
		}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Finds a member of an organization, such as for a team or an email notification.",
		Attributes: map[string]schema.Attribute{
			"organization": tfkit.LookupOrganization(),
			"email": key("The member's whole email address, in any letter case.", stringvalidator.LengthAtLeast(1),
				stringvalidator.ExactlyOneOf(path.MatchRoot("username"), path.MatchRoot("organization_membership_id"))),
			"username": key("The member's user name, in any letter case. It is `\"\"` while they have no account.",
				stringvalidator.LengthAtLeast(1)),
			"organization_membership_id": key("ID of the membership.", tfkit.ID("ou-")),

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
	given, find := m.Email, d.Client.Members().ByEmail
	organization, _ := d.Client.DefaultOrganization()
	if !m.Username.IsNull() {
		given, find = m.Username, d.Client.Members().ByUsername
	}
	if !m.MembershipID.IsNull() {
		given, find, organization = m.MembershipID, d.Client.Members().ByID, cmp.Or(m.Organization.ValueString(), organization)
	} else if organization, ok = tfkit.Organization(m.Organization, d.Client, &resp.Diagnostics); !ok {
		return
	}
	member, err := find(ctx, organization, given.ValueString())
	if err == nil && !m.Organization.IsNull() && !tfkit.SameName(m.Organization, member.Organization).Equal(m.Organization) {
		err = fmt.Errorf("it is a membership of organization %q, not of %s", member.Organization, m.Organization)
	}
	if tfkit.Failed(&resp.Diagnostics, "find", "member "+given.String(), err) {
		return
	}
	m.Organization, m.Email = tfkit.SameName(tfkit.NullIfBlank(organization), member.Organization), tfkit.SameName(m.Email, member.Email)
	m.ID, m.MembershipID = types.StringValue(member.ID), types.StringValue(member.ID)
	m.UserID, m.Status = types.StringValue(member.UserID), types.StringValue(member.Status)
	if m.Username.IsNull() {
		m.Username = types.StringValue(member.Username)
	}
	tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
}
