package team

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const organizationAccess = "organization_access"

// right is one switch of organization_access.
type right struct {
	name, description string
	// neededBy are the rights that cannot be held without this one. includedIn only turns it on by default.
	neededBy, includedIn []string
}

// rights has each right after those that turn it on.
var rights = []right{
	{name: "manage_projects", description: "Create and administer all projects."},
	{name: "manage_workspaces", description: "Create and administer all workspaces.", neededBy: []string{"manage_projects"}},
	{name: "read_projects", description: "See all projects.", includedIn: []string{"manage_projects"}},
	{
		name: "read_workspaces", description: "See all workspaces.",
		neededBy: []string{"read_projects"}, includedIn: []string{"manage_workspaces"},
	},

	{name: "manage_organization_access", description: "Change the organization access of teams."},
	{name: "manage_teams", description: "Create, change and delete teams.", neededBy: []string{"manage_organization_access"}},
	{name: "access_secret_teams", description: "Manage secret teams as far as visible ones."},
	{
		name: "manage_membership", description: "Invite and remove the members of the organization and of its teams.",
		neededBy: []string{"manage_teams", "access_secret_teams"},
	},

	{name: "manage_policies", description: "Create, change and delete policies and policy sets."},
	{name: "manage_policy_overrides", description: "Override failed soft-mandatory policies in all workspaces."},
	{name: "delegate_policy_overrides", description: "Override failed policies where the team's access has `policy_overrides`."},
	{name: "manage_run_tasks", description: "Create, change and delete run tasks."},
	{name: "manage_vcs_settings", description: "Manage VCS connections and SSH keys."},
	{name: "manage_agent_pools", description: "Create, change and delete agent pools."},
	{name: "manage_modules", description: "Publish and delete modules in the private registry."},
	{name: "manage_providers", description: "Publish and delete providers in the private registry."},
}

func (r right) apiName() string { return strings.ReplaceAll(r.name, "_", "-") }

func (r right) turnedOnBy() []string { return slices.Concat(r.neededBy, r.includedIn) }

func (r right) path() path.Path { return path.Root(organizationAccess).AtName(r.name) }

// accessAttribute has no static defaults, because one right's depends on others. planAccess applies them.
func accessAttribute() schema.SingleNestedAttribute {
	attributes := map[string]schema.Attribute{}
	for _, r := range rights {
		byDefault := " Defaults to `false`."
		if others := r.turnedOnBy(); len(others) > 0 {
			byDefault = " Defaults to `false`, but is turned on with `" + strings.Join(others, "` or `") + "`."
		}
		attributes[r.name] = schema.BoolAttribute{Optional: true, Computed: true, MarkdownDescription: r.description + byDefault}
	}
	return schema.SingleNestedAttribute{
		Optional: true, Computed: true, Attributes: attributes,
		MarkdownDescription: "What the team's members may do throughout the organization. Defaults to nothing. " +
			"The owners team has every right, and that cannot be changed.",
	}
}

func accessObject(valueOf func(right) types.Bool) types.Object {
	kinds, values := map[string]attr.Type{}, map[string]attr.Value{}
	for _, r := range rights {
		kinds[r.name], values[r.name] = types.BoolType, valueOf(r)
	}
	return types.ObjectValueMust(kinds, values)
}

// switchOf is null if the whole object is null or unknown.
func switchOf(access types.Object, name string) types.Bool {
	value, _ := access.Attributes()[name].(types.Bool)
	return value
}

// planAccess fills in the rights that the configuration leaves out. A pair that the server holds
// apart stays so: hashicorp/tfe leaves read_workspaces off beside manage_workspaces, and a move must write nothing.
func planAccess(configured, prior types.Object, diags *diag.Diagnostics) types.Object {
	planned := map[string]types.Bool{}
	return accessObject(func(r right) types.Bool {
		value, byDefault := switchOf(configured, r.name), types.BoolValue(false)
		for _, other := range r.turnedOnBy() {
			switch {
			case switchOf(prior, other).ValueBool() && !switchOf(prior, r.name).ValueBool():
			case planned[other].IsUnknown() && !byDefault.ValueBool():
				byDefault = types.BoolUnknown()
			case planned[other].ValueBool():
				byDefault = types.BoolValue(true)
				if isOff(value) && slices.Contains(r.neededBy, other) {
					diags.AddAttributeError(r.path(), fmt.Sprintf("Invalid %s", r.path()),
						fmt.Sprintf("A team cannot have %s without %s. Set it to true, or leave it out.", other, r.name))
				}
			}
		}
		if value.IsNull() {
			value = byDefault
		}
		planned[r.name] = value
		return value
	})
}

// planOwnersAccess keeps what the server reports, which is unknown until the team is adopted.
func planOwnersAccess(configured, prior types.Object, diags *diag.Diagnostics) types.Object {
	return accessObject(func(r right) types.Bool {
		value, held := switchOf(configured, r.name), switchOf(prior, r.name)
		switch {
		case value.IsNull() && held.IsNull():
			return types.BoolUnknown()
		case value.IsNull():
			return held
		case isOff(value) && !isOff(held):
			diags.AddAttributeError(r.path(), fmt.Sprintf("Invalid %s", r.path()),
				"The owners team has every right, and that cannot be changed. Remove "+organizationAccess+".")
		}
		return value
	})
}

func isOff(value types.Bool) bool { return tfkit.IsSet(value) && !value.ValueBool() }

// changedAccess is nil unless a right changes. It then holds them all: the server may reset those that are left out, or derive them.
func changedAccess(planned, prior types.Object) map[string]bool {
	access, changed := map[string]bool{}, false
	for _, r := range rights {
		if value := switchOf(planned, r.name); tfkit.IsSet(value) {
			access[r.apiName()] = value.ValueBool()
			changed = changed || value.ValueBool() != switchOf(prior, r.name).ValueBool()
		}
	}
	if !changed {
		return nil
	}
	return access
}

// lostRights names the rights that a plan takes away.
func lostRights(planned, prior types.Object) (lost []string) {
	for _, r := range rights {
		if switchOf(prior, r.name).ValueBool() && isOff(switchOf(planned, r.name)) {
			lost = append(lost, r.name)
		}
	}
	return lost
}
