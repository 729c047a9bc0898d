package access

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// grant is the model of both resources. Their attributes differ in name, so it is no tagged struct.
type grant struct {
	*scope
	ID, TeamID, TargetID, Level types.String
	AdoptExisting               types.Bool
	// Groups holds the nested attributes by name.
	Groups map[string]types.Object
}

func (s *scope) load(ctx context.Context, source tfkit.Source, diags *diag.Diagnostics) (grant, bool) {
	object, ok := tfkit.Load[types.Object](ctx, source, diags)
	attributes := object.Attributes()
	text := func(name string) types.String {
		value, _ := attributes[name].(types.String) // Null if the whole object is.
		return value
	}
	adopts, _ := attributes["adopt_existing"].(types.Bool)
	m := grant{s, text("id"), text("team_id"), text(s.targetArgument()), text("access"), adopts, map[string]types.Object{}}
	for _, g := range s.groups {
		m.Groups[g.name], _ = attributes[g.name].(types.Object)
	}
	return m, ok
}

func objectOf(attributes map[string]attr.Value) types.Object {
	kinds := map[string]attr.Type{}
	for name, value := range attributes {
		kinds[name] = value.Type(context.Background())
	}
	return types.ObjectValueMust(kinds, attributes)
}

func (m grant) object() types.Object {
	attributes := map[string]attr.Value{
		"id": m.ID, "team_id": m.TeamID, m.targetArgument(): m.TargetID, "access": m.Level, "adopt_existing": m.AdoptExisting,
	}
	for name, object := range m.Groups {
		attributes[name] = object
	}
	return objectOf(attributes)
}

func (m grant) label() string {
	if m.TeamID.IsNull() {
		return "team access " + m.ID.ValueString()
	}
	return "the access of " + m.TeamID.ValueString() + " to " + m.TargetID.ValueString()
}

// word returns the value of one permission, or blank if it is null or unknown.
func (m grant) word(g group, p permission) api.PermissionValue {
	switch value := m.Groups[g.name].Attributes()[p.name].(type) {
	case types.String:
		return api.PermissionValue(value.ValueString())
	case types.Bool:
		if tfkit.IsSet(value) {
			return api.PermissionValue(value.String())
		}
	}
	return ""
}

// value is the reverse of word, with blank for unknown.
func (p permission) value(word api.PermissionValue) attr.Value {
	switch {
	case p.choices == onOff && word == "":
		return types.BoolUnknown()
	case p.choices == onOff:
		return types.BoolValue(word == "true")
	case word == "":
		return types.StringUnknown()
	default:
		return types.StringValue(string(word))
	}
}

func (g group) object(valueOf func(permission) attr.Value) types.Object {
	attributes := map[string]attr.Value{}
	for _, p := range g.permissions {
		attributes[p.name] = valueOf(p)
	}
	return objectOf(attributes)
}

func (m grant) observed(granted api.TeamAccess) grant {
	m.ID, m.Level = types.StringValue(granted.ID), types.StringValue(granted.Access.Level)
	m.TeamID, m.TargetID = tfkit.SameName(m.TeamID, granted.TeamID), tfkit.SameName(m.TargetID, granted.TargetID)
	m.Groups = map[string]types.Object{}
	for _, g := range m.groups {
		// A server that predates a permission grants none of it.
		m.Groups[g.name] = g.object(func(p permission) attr.Value {
			return p.value(cmp.Or(granted.Access.Permissions[g.key(p)], p.byDefault()))
		})
	}
	return m
}

// changeFrom gives what to send, and whether anything changed. A change to custom access sends
// every permission, since the server may keep what the old level implied or may reset it.
func (m grant) changeFrom(prior grant) (change api.Access, changed bool) {
	change = api.Access{Level: m.Level.ValueString(), Permissions: map[api.Permission]api.PermissionValue{}}
	newLevel := !m.Level.Equal(prior.Level)
	if change.Level != custom {
		return change, newLevel
	}
	for _, g := range m.groups {
		for _, p := range g.permissions {
			if word := m.word(g, p); newLevel || word != prior.word(g, p) {
				change.Permissions[g.key(p)] = word
			}
		}
	}
	return change, len(change.Permissions) > 0
}
