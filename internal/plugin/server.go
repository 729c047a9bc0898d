// Package plugin serves the provider over the plugin protocol, and spares the framework the work
// that dominates a large plan.
package plugin

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// frameworkServer is all that the framework's server offers and the provider uses.
type frameworkServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

type server struct {
	frameworkServer
	provider *provider.Provider
	steady   map[string]*steadyResource
	schemas  func() map[string]declaredResource
	logging  bool
	// interrupted ends when the process gets Ctrl-C.
	interrupted context.Context
	stops       stops
}

// New returns the protocol server of a provider.
func New(p *provider.Provider) tfprotov6.ProviderServer { return newServer(context.Background(), p) }

func newServer(interrupted context.Context, p *provider.Provider) tfprotov6.ProviderServer {
	plain := providerserver.NewProtocol6(p)()
	full, ok := plain.(frameworkServer)
	if !ok {
		return plain
	}
	return &server{
		frameworkServer: full, provider: p, logging: wantsLogs(), interrupted: interrupted,
		steady:  steadyResources(context.Background(), p),
		schemas: sync.OnceValue(func() map[string]declaredResource { return resourceSchemas(context.Background(), p) }),
	}
}

type declaredResource struct {
	schema.Schema
	completer tfkit.StateCompleter
	// takesAnyValue is true if an attribute is dynamic.
	takesAnyValue bool
}

func resourceSchemas(ctx context.Context, p *provider.Provider) map[string]declaredResource {
	schemas := map[string]declaredResource{}
	for _, newResource := range p.Resources(ctx) {
		r := newResource()
		name, declared := describe(ctx, r)
		completer, _ := r.(tfkit.StateCompleter)
		isDynamic := func(a schema.Attribute) bool { return a.GetType().Equal(types.DynamicType) }
		takesAnyValue := slices.ContainsFunc(slices.Collect(maps.Values(declared.Attributes)), isDynamic)
		schemas[name] = declaredResource{declared, completer, takesAnyValue}
	}
	return schemas
}

func describe(ctx context.Context, r resource.Resource) (typeName string, _ schema.Schema) {
	var (
		metadata resource.MetadataResponse
		declared resource.SchemaResponse
	)
	r.Metadata(ctx, resource.MetadataRequest{}, &metadata)
	r.Schema(ctx, resource.SchemaRequest{}, &declared)
	return metadata.TypeName, declared.Schema
}
