package plugin

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
)

// The tests that need acctest are outside this package, since acctest imports it.

type Server = server

var (
	Intercept    = (*server).intercept
	ValidConfig  = (*server).validConfig
	CurrentState = (*server).currentState
	DirectRead   = (*server).directRead
	EmptyPlan    = (*server).emptyPlan
)

func (s *server) Framework() tfprotov6.ProviderServer { return s.frameworkServer }

func SteadySchemas(ctx context.Context) map[string]schema.Schema {
	schemas := map[string]schema.Schema{}
	for typeName, r := range steadyResources(ctx, provider.New("", api.Timing{})) {
		schemas[typeName] = r.schema
	}
	return schemas
}
