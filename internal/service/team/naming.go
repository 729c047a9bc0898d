package team

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// naming is all that differs between the resources that name a team's members by user name and by membership.
// Each way has one resource for a single member, and one for the whole list.
type naming struct {
	key api.MemberKey
	// single is the resource's name, less the provider's prefix. The list's adds an s, as does its argument to argument.
	single, argument string
	// noun is the plural of what the list holds, and who says whom this way can name.
	noun, who    string
	one, several string
	valid        validator.String
	replacing    func(schema.StringAttribute) schema.StringAttribute
	// placeholder stands for a key in an import ID, and findPlaceholder for what find takes.
	placeholder, findPlaceholder string
	isKey                        func(string) bool
	find                         func(members api.Members, ctx context.Context, organization, text string) (api.Member, error)
}

func isUsername(text string) bool {
	return text != "" && !strings.ContainsAny(text, "/@ \t\r\n")
}

func isMembershipID(text string) bool { return tfkit.IsID("ou-", text) }

var byUsername = &naming{
	key: api.ByUsername, single: "team_member", argument: "username", noun: "members",
	who:     "They must have accepted their invitation to the organization.",
	one:     "The member's user name.",
	several: "User names of all the members, in any letter case. Those who are only invited are left alone.",
	valid: tfkit.Rule("be a user name; for an email address or someone who is only invited, use hcptf_team_organization_member",
		isUsername),
	replacing:   replacingInAnyCase,
	placeholder: "USERNAME", findPlaceholder: "USERNAME", isKey: isUsername, find: api.Members.ByUsername,
}

var byMembership = &naming{
	key: api.ByMembership, single: "team_organization_member", argument: "organization_membership_id", noun: "memberships",
	who:         "They need not have accepted their invitation yet.",
	one:         "ID of the member's `hcptf_organization_membership`.",
	several:     "IDs of the `hcptf_organization_membership` of all the members.",
	valid:       tfkit.ID("ou-"),
	replacing:   tfkit.Replacing,
	placeholder: "ou-ID", findPlaceholder: "EMAIL", isKey: isMembershipID, find: api.Members.ByEmail,
}

func (n *naming) singleType() string { return "hcptf_" + n.single }

func (n *naming) listType() string { return n.singleType() + "s" }

func (n *naming) listArgument() string { return n.argument + "s" }

func teamIDAttribute() schema.StringAttribute {
	return tfkit.Replacing(tfkit.RequiredString("ID of the team.", tfkit.ID("team-")))
}

// warnOfSharing warns if typeName is used for a team beside a type that it would fight with.
func warnOfSharing(op tfkit.Operation, typeName, teamID string, diags *diag.Diagnostics) {
	for _, pair := range [][2]string{
		{byUsername.listType(), byUsername.singleType()}, {byUsername.listType(), byMembership.singleType()},
		{byMembership.listType(), byUsername.singleType()}, {byMembership.listType(), byMembership.singleType()},
		{byMembership.listType(), byUsername.listType()},
	} {
		switch shared := (tfkit.SharedList{Noun: "members", Whole: pair[0], Single: pair[1]}); typeName {
		case shared.Whole:
			shared.OwnsWhole(op, teamID, diags)
		case shared.Single:
			shared.OwnsOne(op, teamID, diags)
		}
	}
}
