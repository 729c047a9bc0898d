package runkit

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Values cross between the framework and cty in Terraform's own wire format, which keeps exact
// types, large numbers and unknowns.

// ToCty converts any framework value.
func ToCty(ctx context.Context, value attr.Value) (cty.Value, error) {
	raw, err := value.ToTerraformValue(ctx)
	if err != nil {
		return cty.NilVal, err
	}
	wire, err := tfprotov6.NewDynamicValue(tftypes.DynamicPseudoType, raw)
	if err != nil {
		return cty.NilVal, err
	}
	return msgpack.Unmarshal(wire.MsgPack, cty.DynamicPseudoType)
}

// Fields opens an object or a map. Null has no fields. The value itself must be known.
func Fields(ctx context.Context, value attr.Value) (map[string]cty.Value, error) {
	converted, err := ToCty(ctx, value)
	switch {
	case err != nil || converted.IsNull():
		return nil, err
	case !converted.IsKnown():
		return nil, errors.New("the value is not known yet")
	case !converted.Type().IsObjectType() && !converted.Type().IsMapType():
		return nil, errors.New("the value must be an object or a map, but it is a " + converted.Type().FriendlyName())
	default:
		return converted.AsValueMap(), nil
	}
}

// Literals writes the fields of an object as the variables of a run.
func Literals(ctx context.Context, variables types.Dynamic) (map[string]string, error) {
	fields, err := Fields(ctx, variables)
	written := map[string]string{}
	for name, value := range fields {
		written[name] = runner.Literal(value)
	}
	return written, err
}

// Object makes the value of a dynamic attribute. It is never null.
func Object(ctx context.Context, fields map[string]cty.Value) (types.Dynamic, error) {
	encoded, err := msgpack.Marshal(cty.ObjectVal(fields), cty.DynamicPseudoType)
	if err != nil {
		return types.DynamicNull(), err
	}
	raw, err := tfprotov6.DynamicValue{MsgPack: encoded}.Unmarshal(tftypes.DynamicPseudoType)
	if err != nil {
		return types.DynamicNull(), err
	}
	value, err := types.DynamicType.ValueFromTerraform(ctx, raw)
	object, _ := value.(types.Dynamic)
	return object, err
}

// NamedValues accepts an object or a map whose keys can be the names of Terraform variables.
func NamedValues() validator.Dynamic { return namedValues{} }

type namedValues struct{}

func (namedValues) Description(context.Context) string {
	return "must be an object whose keys are variable names"
}

func (v namedValues) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (namedValues) ValidateDynamic(ctx context.Context, req validator.DynamicRequest, resp *validator.DynamicResponse) {
	if req.ConfigValue.IsUnknown() || req.ConfigValue.IsUnderlyingValueUnknown() {
		return
	}
	fields, err := Fields(ctx, req.ConfigValue)
	for name := range fields {
		if !hclsyntax.ValidIdentifier(name) {
			err = fmt.Errorf("%q cannot be the name of a variable", name)
		}
	}
	if err != nil {
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid "+req.Path.String(), tfkit.Sentence(err))
	}
}
