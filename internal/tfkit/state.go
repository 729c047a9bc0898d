package tfkit

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/defaults"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Source is a configuration, a plan or a state.
type Source interface {
	Get(ctx context.Context, target any) diag.Diagnostics
}

// PrivateState is the data that Terraform keeps for a resource and does not show.
type PrivateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// Load decodes source into a model. It returns false if diags holds any error, old or new.
func Load[M any](ctx context.Context, source Source, diags *diag.Diagnostics) (M, bool) {
	var model M
	if !decodeFields(ctx, source, &model) {
		diags.Append(source.Get(ctx, &model)...)
	}
	return model, !diags.HasError()
}

// Save stores a model and, if identity is not nil, its identity. Values that are still unknown
// become null, so that a create which fails halfway can save what it has.
func Save[M any](ctx context.Context, state *tfsdk.State, identity *tfsdk.ResourceIdentity, model M, diags *diag.Diagnostics) {
	if !encodeFields(ctx, state, model) {
		diags.Append(state.Set(ctx, &model)...)
	}
	if !state.Raw.IsFullyKnown() {
		state.Raw, _ = tftypes.Transform(state.Raw, func(_ *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
			if !value.IsKnown() {
				return tftypes.NewValue(value.Type(), nil), nil
			}
			return value, nil
		})
	}
	copyIdentity(ctx, *state, identity)
}

// IdentitySchema is the immutable ID, plus the IDs of any parents that an import may need.
// Each is named after the attribute that it mirrors.
func IdentitySchema(parents ...string) identityschema.Schema {
	attributes := map[string]identityschema.Attribute{
		"id": identityschema.StringAttribute{RequiredForImport: true, Description: "ID of the object."},
	}
	for _, name := range parents {
		attributes[name] = identityschema.StringAttribute{
			RequiredForImport: len(parents) == 1,
			OptionalForImport: len(parents) > 1,
			Description:       "ID of the object's parent.",
		}
	}
	return identityschema.Schema{Attributes: attributes}
}

func copyIdentity(ctx context.Context, state tfsdk.State, identity *tfsdk.ResourceIdentity) {
	if identity == nil || state.Raw.IsNull() {
		return
	}
	stored, values := attributesOf(state.Raw), map[string]tftypes.Value{}
	for name := range identity.Schema.GetAttributes() {
		values[name] = stored[name]
	}
	identity.Raw = tftypes.NewValue(identity.Schema.Type().TerraformType(ctx), values)
}

// attributesOf opens an object without decoding it. The map is the object's own; do not change it.
func attributesOf(object tftypes.Value) map[string]tftypes.Value {
	var attributes map[string]tftypes.Value
	_ = object.As(&attributes) // A null or unknown object has none.
	return attributes
}

func textOf(value tftypes.Value) string {
	var text string
	if value.Type() != nil {
		_ = value.As(&text) // A null or unknown string reads as blank.
	}
	return text
}

// setAttributes replaces top-level attributes of an object.
func setAttributes(object *tftypes.Value, changes map[string]tftypes.Value) {
	attributes := maps.Clone(attributesOf(*object))
	maps.Copy(attributes, changes)
	*object = tftypes.NewValue(object.Type(), attributes)
}

// reset gives every attribute its default, or null. An object that did not come from a plan
// starts so, or its first plan would show each client-side default as a change.
func reset(ctx context.Context, state *tfsdk.State) {
	values := map[string]tftypes.Value{}
	for name, attribute := range state.Schema.GetAttributes() {
		values[name], _ = DefaultOf(ctx, attribute)
	}
	if _, ok := values[adoptExisting]; ok {
		values[adoptExisting] = tftypes.NewValue(tftypes.Bool, false)
	}
	state.Raw = tftypes.NewValue(state.Schema.Type().TerraformType(ctx), values)
}

// DefaultOf returns the attribute's default, or null and false if it has none.
func DefaultOf(ctx context.Context, attribute schema.Attribute) (tftypes.Value, bool) {
	var value interface {
		ToTerraformValue(context.Context) (tftypes.Value, error)
	}
	switch a := attribute.(type) {
	case schema.StringAttribute:
		if resp := (defaults.StringResponse{}); a.Default != nil {
			a.Default.DefaultString(ctx, defaults.StringRequest{}, &resp)
			value = resp.PlanValue
		}
	case schema.BoolAttribute:
		if resp := (defaults.BoolResponse{}); a.Default != nil {
			a.Default.DefaultBool(ctx, defaults.BoolRequest{}, &resp)
			value = resp.PlanValue
		}
	case schema.Int64Attribute:
		if resp := (defaults.Int64Response{}); a.Default != nil {
			a.Default.DefaultInt64(ctx, defaults.Int64Request{}, &resp)
			value = resp.PlanValue
		}
	case schema.ListAttribute:
		if resp := (defaults.ListResponse{}); a.Default != nil {
			a.Default.DefaultList(ctx, defaults.ListRequest{}, &resp)
			value = resp.PlanValue
		}
	case schema.SetAttribute:
		if resp := (defaults.SetResponse{}); a.Default != nil {
			a.Default.DefaultSet(ctx, defaults.SetRequest{}, &resp)
			value = resp.PlanValue
		}
	case schema.MapAttribute:
		if resp := (defaults.MapResponse{}); a.Default != nil {
			a.Default.DefaultMap(ctx, defaults.MapRequest{}, &resp)
			value = resp.PlanValue
		}
	}
	if value != nil {
		if raw, err := value.ToTerraformValue(ctx); err == nil {
			return raw, true
		}
	}
	return tftypes.NewValue(attribute.GetType().TerraformType(ctx), nil), false
}

// IsUpdate reports whether a plan changes an existing object. It decodes nothing, which keeps a
// large plan with no changes cheap.
func IsUpdate(req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) bool {
	return !req.State.Raw.IsNull() && !resp.Plan.Raw.IsNull() && !resp.Plan.Raw.Equal(req.State.Raw)
}

// SavePlan is the whole Update of a resource whose only changeable arguments are client-side.
func SavePlan(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = req.Plan.Raw
	copyIdentity(ctx, resp.State, resp.Identity)
}
