// Package plugin serves the provider over the plugin protocol, and spares the framework the work
// that dominates a large plan.
package plugin

import (
	"context"
	"maps"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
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
	steady   map[string]steadyResource
	schemas  func() map[string]declaredResource
	logging  bool
	// interrupted ends when the process gets Ctrl-C.
	interrupted context.Context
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

// Serve runs the plugin until the CLI stops it.
func Serve(version string, timing api.Timing) error {
	if !wantsLogs() {
		// By default every trace line is written, for the CLI to parse and throw away.
		for _, name := range []string{"TF_LOG_SDK", "TF_LOG_PROVIDER_HCPTF"} {
			_ = os.Setenv(name, "off") // If this fails, the plugin is only slower.
		}
	}
	if os.Getenv("GOGC") == "" {
		// Nearly all that a call allocates is garbage at its end, so the live heap is small.
		debug.SetGCPercent(300)
	}
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	p := provider.New(version, timing)
	// The CLI gives a plugin two seconds to exit.
	defer p.Flush()
	return tf6server.Serve(provider.Address, func() tfprotov6.ProviderServer { return newServer(interrupted, p) })
}

func wantsLogs() bool {
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "TF_LOG") && name != "TF_LOG_PATH" && value != "" && !strings.EqualFold(value, "off") {
			return true
		}
	}
	return false
}
