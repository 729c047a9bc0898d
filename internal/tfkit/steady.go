package tfkit

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Steady marks a resource whose plan is empty, with no diagnostic, whenever its arguments match
// its state. Such a plan can be answered without the framework. Embed it to make that promise.
type Steady struct{}

// IsSteady is the mark.
func (Steady) IsSteady() {}

// MatchesState reports whether every argument, defaults included, is as state has it.
func MatchesState(ctx context.Context, resource schema.Schema, config, state tftypes.Value, provider OrganizationDefault) bool {
	if configured, ok := attributesOf(config)[organization]; ok && configured.IsNull() {
		if name, _ := provider.DefaultOrganization(); name != "" && !strings.EqualFold(name, textOf(attributesOf(state)[organization])) {
			return false
		}
	}
	return objectMatches(ctx, resource.Attributes, config, state)
}

func objectMatches(ctx context.Context, attributes map[string]schema.Attribute, config, state tftypes.Value) bool {
	if !config.IsKnown() || config.IsNull() || state.IsNull() {
		return false
	}
	configured, stored := attributesOf(config), attributesOf(state)
	for name, attribute := range attributes {
		wanted := configured[name]
		nested, isNested := attribute.(schema.SingleNestedAttribute)
		if attribute.IsWriteOnly() {
			continue
		}
		if isNested && !wanted.IsNull() {
			if !objectMatches(ctx, nested.Attributes, wanted, stored[name]) {
				return false
			}
			continue
		}
		if wanted.IsNull() && attribute.IsComputed() {
			var hasDefault bool
			if wanted, hasDefault = defaultOf(ctx, attribute); !hasDefault {
				continue
			}
		}
		if !wanted.Equal(stored[name]) {
			return false
		}
	}
	return true
}
