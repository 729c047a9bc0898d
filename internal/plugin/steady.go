package plugin

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// The framework walks a value several times in each call, at a cost in the square of the number
// of attributes. The shortcuts here answer the calls of a plan for the resources that come in
// thousands. Each returns nil for a call that is out of the ordinary, and the framework takes it.

type steadyResource struct {
	new       func() resource.Resource
	schema    schema.Schema
	identity  identityschema.Schema
	valueType tftypes.Type
	// names are those of the attributes, in order.
	names          []string
	attributeTypes map[string]tftypes.Type
}

// steadyResources finds the resources that embed tfkit.Steady.
func steadyResources(ctx context.Context, p *provider.Provider) map[string]*steadyResource {
	found := map[string]*steadyResource{}
	for _, newResource := range p.Resources(ctx) {
		if r, ok := newResource().(tfkit.SteadyResource); ok {
			var identity resource.IdentitySchemaResponse
			r.IdentitySchema(ctx, resource.IdentitySchemaRequest{}, &identity)
			name, declared := describe(ctx, r)
			object, _ := declared.Type().TerraformType(ctx).(tftypes.Object) // A schema is always an object.
			found[name] = &steadyResource{
				new: newResource, schema: declared, identity: identity.IdentitySchema,
				valueType: object, names: slices.Sorted(maps.Keys(declared.Attributes)), attributeTypes: object.AttributeTypes,
			}
		}
	}
	return found
}

// instanceOf makes a resource for one call, as the framework does.
func (s *server) instanceOf(ctx context.Context, r *steadyResource) tfkit.SteadyResource {
	instance, _ := r.new().(tfkit.SteadyResource) // That is how it was found.
	instance.Configure(ctx, resource.ConfigureRequest{ProviderData: s.provider.Client()}, &resource.ConfigureResponse{})
	return instance
}

// directRead calls the resource's own Read.
func (s *server) directRead(ctx context.Context, req *tfprotov6.ReadResourceRequest) *tfprotov6.ReadResourceResponse {
	r, ok := s.steady[req.TypeName]
	deferrable := req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed
	if !ok || s.provider.Client() == nil || deferrable || req.CurrentState == nil {
		return nil
	}
	prior, err := req.CurrentState.Unmarshal(r.valueType)
	read := resource.ReadRequest{State: tfsdk.State{Schema: r.schema, Raw: prior}}
	if err != nil || prior.IsNull() || !loadPrivate(ctx, req.Private, &read.Private) {
		return nil
	}
	result := resource.ReadResponse{State: read.State, Identity: &tfsdk.ResourceIdentity{Schema: r.identity}}
	s.instanceOf(ctx, r).Read(ctx, read, &result)

	resp := &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, NewIdentity: req.CurrentIdentity, Private: req.Private}
	if !result.Diagnostics.HasError() {
		resp.NewIdentity = &tfprotov6.ResourceIdentityData{IdentityData: encode(result.Identity.Raw, &result.Diagnostics)}
		if !result.State.Raw.Equal(prior) {
			resp.NewState = encode(result.State.Raw, &result.Diagnostics)
		}
	}
	resp.Diagnostics = protocolDiagnostics(ctx, result.Diagnostics)
	return resp
}

func encode(value tftypes.Value, diags *diag.Diagnostics) *tfprotov6.DynamicValue {
	encoded, err := tfprotov6.NewDynamicValue(value.Type(), value)
	tfkit.Failed(diags, "encode", "the refreshed state", err)
	return &encoded
}

// loadPrivate fills the framework's private state, whose type cannot be named here. It fails on
// a key that is the framework's own, such as its mark of an import.
func loadPrivate[T any, Private interface {
	*T
	tfkit.PrivateState
}](ctx context.Context, stored []byte, private *Private) bool {
	*private = new(T)
	var values map[string][]byte
	if len(stored) > 0 && json.Unmarshal(stored, &values) != nil {
		return false
	}
	for key, value := range values {
		if (*private).SetKey(ctx, key, value).HasError() {
			return false
		}
	}
	return true
}

// emptyPlan answers the plan of a resource whose arguments match its state.
func (s *server) emptyPlan(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) *tfprotov6.PlanResourceChangeResponse {
	r, ok := s.steady[req.TypeName]
	client := s.provider.Client()
	deferrable := req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed
	if !ok || client == nil || deferrable || req.Config == nil || req.PriorState == nil {
		return nil
	}
	config, configErr := req.Config.Unmarshal(r.valueType)
	state, stateErr := req.PriorState.Unmarshal(r.valueType)
	if configErr != nil || stateErr != nil || !tfkit.MatchesState(ctx, r.schema, config, state, client) {
		return nil
	}
	var plan resource.ModifyPlanRequest
	if !loadPrivate(ctx, req.PriorPrivate, &plan.Private) || tfkit.SetsAwaitedArgument(ctx, plan.Private, config) {
		return nil
	}
	if mustWarn := client.Ledger().PlanKeep(tfkit.StateID(state)); mustWarn {
		return nil
	}
	return &tfprotov6.PlanResourceChangeResponse{
		PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, PlannedIdentity: req.PriorIdentity,
	}
}
