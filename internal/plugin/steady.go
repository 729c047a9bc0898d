package plugin

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type steadyResource struct {
	schema    schema.Schema
	valueType tftypes.Type
}

// steadyResources finds the resources that embed tfkit.Steady.
func steadyResources(ctx context.Context, p *provider.Provider) map[string]steadyResource {
	found := map[string]steadyResource{}
	for _, newResource := range p.Resources(ctx) {
		r := newResource()
		if _, steady := r.(interface{ IsSteady() }); steady {
			var (
				metadata resource.MetadataResponse
				declared resource.SchemaResponse
			)
			r.Metadata(ctx, resource.MetadataRequest{}, &metadata)
			r.Schema(ctx, resource.SchemaRequest{}, &declared)
			found[metadata.TypeName] = steadyResource{declared.Schema, declared.Schema.Type().TerraformType(ctx)}
		}
	}
	return found
}

// emptyPlan answers the plan of an unchanged, steady resource, and returns nil for any other.
// The framework's own planning takes time in the square of the number of attributes.
func (s *server) emptyPlan(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) *tfprotov6.PlanResourceChangeResponse {
	r, steady := s.steady[req.TypeName]
	client := s.provider.Client()
	deferrable := req.ClientCapabilities != nil && req.ClientCapabilities.DeferralAllowed
	if !steady || client == nil || deferrable || req.Config == nil || req.PriorState == nil {
		return nil
	}
	config, configErr := req.Config.Unmarshal(r.valueType)
	state, stateErr := req.PriorState.Unmarshal(r.valueType)
	if configErr != nil || stateErr != nil || !tfkit.MatchesState(ctx, r.schema, config, state, client) {
		return nil
	}
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, PlannedIdentity: req.PriorIdentity}
}
