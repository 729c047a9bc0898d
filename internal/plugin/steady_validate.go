package plugin

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr/xattr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// validConfig runs the resource's own checks, and answers if none of them has anything to say.
// The framework words everything else.
func (s *server) validConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) *tfprotov6.ValidateResourceConfigResponse {
	r, ok := s.steady[req.TypeName]
	if !ok || req.Config == nil {
		return nil
	}
	raw, err := req.Config.Unmarshal(r.valueType)
	if err != nil || raw.IsNull() || !raw.IsKnown() {
		return nil
	}
	v := validation{config: tfsdk.Config{Schema: r.schema, Raw: raw}}
	v.client.WriteOnlyAttributesAllowed = req.ClientCapabilities != nil && req.ClientCapabilities.WriteOnlyAttributesAllowed

	var result resource.ValidateConfigResponse
	s.instanceOf(ctx, r).ValidateConfig(ctx, resource.ValidateConfigRequest{
		Config: v.config, ClientCapabilities: resource.ValidateConfigClientCapabilities(v.client),
	}, &result)
	if len(result.Diagnostics) > 0 || !v.acceptsObject(ctx, path.Empty(), r.schema.Attributes, raw) {
		return nil
	}
	return &tfprotov6.ValidateResourceConfigResponse{}
}

type validation struct {
	config tfsdk.Config
	client validator.ValidateSchemaClientCapabilities
}

func (v validation) acceptsObject(ctx context.Context, at path.Path, attributes map[string]schema.Attribute, object tftypes.Value) bool {
	var values map[string]tftypes.Value
	if object.As(&values) != nil {
		return false
	}
	for name, attribute := range attributes {
		if !(argument{v, at, name, attribute, values[name]}).isAccepted(ctx) {
			return false
		}
	}
	return true
}

// argument is one attribute of a configuration.
type argument struct {
	validation
	parent   path.Path
	name     string
	declared schema.Attribute
	value    tftypes.Value
}

func (a argument) path() path.Path { return a.parent.AtName(a.name) }

func (a argument) isAccepted(ctx context.Context) bool {
	if a.value.IsNull() && a.declared.IsRequired() || !a.value.IsNull() && !a.mayBeSet(ctx) {
		return false
	}
	switch declared := a.declared.(type) {
	case schema.StringAttribute:
		return passes(ctx, a, declared.Validators, validator.String.ValidateString)
	case schema.BoolAttribute:
		return passes(ctx, a, declared.Validators, validator.Bool.ValidateBool)
	case schema.Int64Attribute:
		return passes(ctx, a, declared.Validators, validator.Int64.ValidateInt64)
	case schema.ListAttribute:
		return passes(ctx, a, declared.Validators, validator.List.ValidateList)
	case schema.SetAttribute:
		return passes(ctx, a, declared.Validators, validator.Set.ValidateSet)
	case schema.MapAttribute:
		return passes(ctx, a, declared.Validators, validator.Map.ValidateMap)
	case schema.SingleNestedAttribute:
		return passes(ctx, a, declared.Validators, validator.Object.ValidateObject) &&
			(a.value.IsNull() || !a.value.IsKnown() || a.acceptsObject(ctx, a.path(), declared.Attributes, a.value))
	default:
		return false
	}
}

// mayBeSet makes the framework's own checks of a value that is not null.
func (a argument) mayBeSet(ctx context.Context) bool {
	isReadOnly := !a.declared.IsOptional() && !a.declared.IsRequired()
	if isReadOnly || a.declared.GetDeprecationMessage() != "" || a.declared.IsWriteOnly() && !a.client.WriteOnlyAttributesAllowed {
		return false
	}
	kind, checksItself := a.declared.GetType().(xattr.TypeWithValidate) //nolint:staticcheck // Sets and whole numbers still use it.
	return !checksItself || len(kind.Validate(ctx, a.value, a.path())) == 0
}

// validatorRequest is the shape of validator.StringRequest and its kin.
type validatorRequest[Value any] = struct {
	Path               path.Path
	PathExpression     path.Expression
	Config             tfsdk.Config
	ConfigValue        Value
	ClientCapabilities validator.ValidateSchemaClientCapabilities
}

type validatorResponse = struct{ Diagnostics diag.Diagnostics }

// passes reports whether the validators of one kind of attribute are all silent.
func passes[Validator, Value any, Request ~validatorRequest[Value], Response ~validatorResponse](
	ctx context.Context, a argument, validators []Validator, validate func(Validator, context.Context, Request, *Response),
) bool {
	if len(validators) == 0 {
		return true
	}
	converted, err := a.declared.GetType().ValueFromTerraform(ctx, a.value)
	value, ok := converted.(Value)
	if err != nil || !ok {
		return false
	}
	at := a.path()
	req := Request{Path: at, PathExpression: at.Expression(), Config: a.config, ConfigValue: value, ClientCapabilities: a.client}
	for _, one := range validators {
		var resp Response
		if validate(one, ctx, req, &resp); len(validatorResponse(resp).Diagnostics) > 0 {
			return false
		}
	}
	return true
}
