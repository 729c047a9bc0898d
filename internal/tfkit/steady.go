package tfkit

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Steady lets a resource be validated, refreshed and planned without the framework. Embedding it promises
// that the plan is empty and silent whenever the arguments match state and none of them is awaited
// (see AwaitArguments), that Read leaves private state alone, that no attribute relies on semantic equality,
// and that its checks across attributes are all in ValidateConfig.
type Steady struct{}

// IsSteady is the mark.
func (Steady) IsSteady() {}

// SteadyResource is a resource that embeds Steady, with all else that the shortcut needs of it.
type SteadyResource interface {
	resource.ResourceWithConfigure
	resource.ResourceWithIdentity
	resource.ResourceWithValidateConfig
	IsSteady()
}

const awaitedKey = "awaited_arguments"

// AwaitArguments names the unset arguments that need an update once they are set, even to what state shows.
func AwaitArguments(ctx context.Context, private PrivateState, names []string, diags *diag.Diagnostics) {
	var encoded []byte
	if len(names) > 0 {
		encoded, _ = json.Marshal(names) // Strings always encode.
	}
	diags.Append(private.SetKey(ctx, awaitedKey, encoded)...)
}

// SetsAwaitedArgument reports whether the configuration sets an argument that AwaitArguments named.
func SetsAwaitedArgument(ctx context.Context, private PrivateState, config tftypes.Value) bool {
	var names []string
	stored, _ := private.GetKey(ctx, awaitedKey) // It fails only for a reserved key.
	_ = json.Unmarshal(stored, &names)           // Most objects have no record.
	return slices.ContainsFunc(names, func(name string) bool { return !attributesOf(config)[name].IsNull() })
}

// MatchesState reports whether every argument, defaults included, is as state has it.
func MatchesState(ctx context.Context, declared schema.Schema, config, state tftypes.Value, provider OrganizationDefault) bool {
	if configured, ok := attributesOf(config)[organization]; ok && configured.IsNull() {
		if name, _ := provider.DefaultOrganization(); name != "" && !strings.EqualFold(name, textOf(attributesOf(state)[organization])) {
			return false
		}
	}
	return objectMatches(ctx, declared.Attributes, config, state)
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
			if wanted, hasDefault = DefaultOf(ctx, attribute); !hasDefault {
				continue
			}
		}
		if !wanted.Equal(stored[name]) {
			return false
		}
	}
	return true
}

// StateID returns the id attribute of stored state.
func StateID(state tftypes.Value) string { return textOf(attributesOf(state)["id"]) }
