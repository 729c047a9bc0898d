package access

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var validTeamID = tfkit.Rule(`be an ID that starts with "team-" or "iam.group:", not a name`, func(text string) bool {
	group, isGroup := strings.CutPrefix(text, "iam.group:")
	return isGroup && tfkit.IsName(group) || tfkit.IsID("team-", text)
})

func (r *grantResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	level := tfkit.RequiredString(
		fmt.Sprintf("A fixed level (`%s`), or `custom` to choose each permission.", strings.Join(r.levels, "`, `")),
		stringvalidator.OneOf(slices.Concat(r.levels, []string{custom})...))
	if r.levelOptional {
		level.Required, level.Optional, level.Computed = false, true, true
		level.MarkdownDescription += " Defaults to `custom` when `permissions` is set; one of the two is required."
	}
	attributes := map[string]schema.Attribute{
		"id":               tfkit.StableString("ID of the grant."),
		"team_id":          tfkit.Replacing(tfkit.RequiredString("ID of the team or, in HCP Europe, of the group.", validTeamID)),
		r.targetArgument(): tfkit.Replacing(tfkit.RequiredString("ID of the "+r.target+".", tfkit.ID(r.targetPrefix))),
		"access":           level,
		"adopt_existing":   tfkit.AdoptExisting("grant to the same team"),
	}
	for _, g := range r.groups {
		attributes[g.name] = g.attribute()
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "One team's access to a " + r.target +
			", at a fixed level or with custom permissions. Other teams' access is left alone.",
		Attributes: attributes,
	}
}

// attribute has no static defaults, because they hold only for custom access. ModifyPlan applies them.
func (g group) attribute() schema.SingleNestedAttribute {
	attributes := map[string]schema.Attribute{}
	for _, p := range g.permissions {
		if p.choices == onOff {
			attributes[p.name] = schema.BoolAttribute{Optional: true, Computed: true, MarkdownDescription: p.description + " Defaults to `false`."}
			continue
		}
		choice := tfkit.Choice(p.description, strings.Fields(p.choices)...)
		choice.Default = nil
		attributes[p.name] = choice
	}
	return schema.SingleNestedAttribute{
		Optional: true, Computed: true, Attributes: attributes,
		MarkdownDescription: g.description + " With `custom` access, each that is unset defaults to the least. With a fixed level, " +
			"this shows what the level implies, and may be set only to the same.",
	}
}

func (*grantResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}
