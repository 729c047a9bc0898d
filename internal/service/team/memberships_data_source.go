package team

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type membershipsDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*membershipsDataSource)(nil)

type membershipsModel struct {
	ID           string         `tfsdk:"id"`
	Organization string         `tfsdk:"organization"`
	ServerOrder  types.Bool     `tfsdk:"server_order"`
	Active       []listedMember `tfsdk:"members"`
	Waiting      []listedMember `tfsdk:"members_waiting"`
}

type listedMember struct {
	ID       string `tfsdk:"organization_membership_id"`
	UserID   string `tfsdk:"user_id"`
	Email    string `tfsdk:"email"`
	Username string `tfsdk:"username"`
}

func (*membershipsDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	member := schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
		"organization_membership_id": tfkit.Result(types.StringType, "ID of the membership."),
		"user_id":                    tfkit.Result(types.StringType, "ID of the user."),
		"email":                      tfkit.Result(types.StringType, "The user's email address."),
		"username":                   tfkit.Result(types.StringType, usernameText),
	}}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lists the members of an organization, and those who are invited, in the order of their email addresses.",
		Attributes: map[string]schema.Attribute{
			"organization": tfkit.LookupOrganization(),
			"server_order": tfkit.ServerOrderAttribute(),
			"id":           tfkit.Result(types.StringType, "Name of the organization."),
			"members": schema.ListNestedAttribute{
				Computed: true, NestedObject: member, MarkdownDescription: "Those who have accepted their invitation.",
			},
			"members_waiting": schema.ListNestedAttribute{
				Computed: true, NestedObject: member, MarkdownDescription: "Those who have yet to accept it.",
			},
		},
	}
}

func (d *membershipsDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var configured types.String
	var serverOrder types.Bool
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("organization"), &configured)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("server_order"), &serverOrder)...)
	organization, ok := tfkit.Organization(configured, d.Client, &resp.Diagnostics)
	if !ok {
		return
	}
	members, err := api.Collect(d.Client.Members().List(ctx, organization))
	if tfkit.Failed(&resp.Diagnostics, "list", "the members of "+organization, explainMembershipRefusal(err)) {
		return
	}
	m := membershipsModel{organization, organization, serverOrder, []listedMember{}, []listedMember{}}
	for _, member := range tfkit.Ordered(members, serverOrder, func(member api.Member) string { return member.Email + " " + member.ID }) {
		if listed := (listedMember{member.ID, member.UserID, member.Email, member.Username}); member.IsActive() {
			m.Active = append(m.Active, listed)
		} else {
			m.Waiting = append(m.Waiting, listed)
		}
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}
