package export

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/plugin"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
)

// localProvider drives the provider within this process, through the calls that a CLI makes.
type localProvider struct {
	server tfprotov6.ProviderServer
	// client is the provider's own, so that one rate limit covers all requests.
	client    *api.Client
	resources map[string]resourceType

	// inUse is held for reading by whoever is making calls.
	inUse sync.RWMutex
	uses  atomic.Int64
}

const usesBetweenStops = 500

// use brackets the calls for one object. The framework keeps every call's context until it is told to
// stop its work, which would be much of an export's memory. So it is told now and then, while it has none.
func (p *localProvider) use(ctx context.Context) (done func()) {
	if p.uses.Add(1)%usesBetweenStops == 0 {
		p.inUse.Lock()
		_, _ = p.server.StopProvider(ctx, &tfprotov6.StopProviderRequest{}) // If this fails, only memory is lost.
		p.inUse.Unlock()
	}
	p.inUse.RLock()
	return p.inUse.RUnlock
}

type resourceType struct {
	name      string
	schema    schema.Schema
	valueType tftypes.Type
}

func startProvider(ctx context.Context, version string, settings map[string]string, timing api.Timing) (*localProvider, error) {
	// Nothing is written, so what was read stays good however long the export takes.
	timing.Snapshot = 24 * time.Hour
	p := provider.New(version, timing)
	server := plugin.New(p)
	schemas, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	given := attributes{}
	for name, text := range settings {
		given[name] = tftypes.NewValue(tftypes.String, text)
	}
	config, err := encode(objectOf(schemas.Provider.ValueType(), given))
	if err != nil {
		return nil, err
	}
	resp, err := server.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{TerraformVersion: "export", Config: config})
	if err != nil {
		return nil, err
	}
	if err := firstError(resp.Diagnostics); err != nil {
		return nil, err
	}
	return &localProvider{server: server, client: p.Client(), resources: resourceTypes(ctx, p)}, nil
}

// resourceTypes takes the framework's schemas, since the protocol's lack the defaults.
func resourceTypes(ctx context.Context, p *provider.Provider) map[string]resourceType {
	types := map[string]resourceType{}
	for _, newResource := range p.Resources(ctx) {
		var (
			metadata resource.MetadataResponse
			declared resource.SchemaResponse
		)
		r := newResource()
		r.Metadata(ctx, resource.MetadataRequest{}, &metadata)
		r.Schema(ctx, resource.SchemaRequest{}, &declared)
		types[metadata.TypeName] = resourceType{metadata.TypeName, declared.Schema, declared.Schema.Type().TerraformType(ctx)}
	}
	return types
}

// instance is an imported object, as a CLI would hold it.
type instance struct {
	resourceType
	server tfprotov6.ProviderServer
	read   *tfprotov6.ReadResourceResponse
	// state is null if the provider takes the object as deleted.
	state tftypes.Value
}

func (p *localProvider) importObject(ctx context.Context, typeName, id string) (*instance, error) {
	imported, err := p.server.ImportResourceState(ctx, &tfprotov6.ImportResourceStateRequest{TypeName: typeName, ID: id})
	if err != nil {
		return nil, err
	}
	if err := firstError(imported.Diagnostics); err != nil {
		return nil, err
	}
	stub := imported.ImportedResources[0]
	read, err := p.server.ReadResource(ctx, &tfprotov6.ReadResourceRequest{
		TypeName: typeName, CurrentState: stub.State, CurrentIdentity: stub.Identity, Private: stub.Private,
	})
	if err != nil {
		return nil, err
	}
	if err := firstError(read.Diagnostics); err != nil {
		return nil, err
	}
	in := &instance{resourceType: p.resources[typeName], server: p.server, read: read}
	in.state, err = read.NewState.Unmarshal(in.valueType)
	return in, err
}

func (in *instance) validate(ctx context.Context, arguments attributes) error {
	config, err := encode(objectOf(in.valueType, arguments))
	if err != nil {
		return err
	}
	resp, err := in.server.ValidateResourceConfig(ctx, &tfprotov6.ValidateResourceConfigRequest{TypeName: in.name, Config: config})
	if err != nil {
		return err
	}
	return firstError(resp.Diagnostics)
}

// plan returns the state that the arguments would lead to.
func (in *instance) plan(ctx context.Context, arguments attributes) (planned tftypes.Value, _ error) {
	given := objectOf(in.valueType, arguments)
	config, configErr := encode(given)
	proposed, err := encode(propose(in.schema.Attributes, given, in.state))
	if err := errors.Join(configErr, err); err != nil {
		return planned, err
	}
	resp, err := in.server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: in.name, Config: config, ProposedNewState: proposed,
		PriorState: in.read.NewState, PriorIdentity: in.read.NewIdentity, PriorPrivate: in.read.Private,
	})
	if err != nil {
		return planned, err
	}
	if err := firstError(resp.Diagnostics); err != nil {
		return planned, err
	}
	return resp.PlannedState.Unmarshal(in.valueType)
}

// propose merges as a CLI does before it asks for a plan: what is computed and not configured keeps its prior value.
func propose(declared map[string]schema.Attribute, config, prior tftypes.Value) tftypes.Value {
	configured, stored, proposed := attributesOf(config), attributesOf(prior), attributes{}
	for name, attribute := range declared {
		nested, isNested := attribute.(schema.SingleNestedAttribute)
		switch value := configured[name]; {
		case value.IsNull() && attribute.IsComputed():
			proposed[name] = stored[name]
		case isNested && !value.IsNull() && !stored[name].IsNull():
			proposed[name] = propose(nested.Attributes, value, stored[name])
		default:
			proposed[name] = value
		}
	}
	return tftypes.NewValue(config.Type(), proposed)
}

func encode(value tftypes.Value) (*tfprotov6.DynamicValue, error) {
	encoded, err := tfprotov6.NewDynamicValue(value.Type(), value)
	return &encoded, err
}

// refusal is an error diagnostic of the provider.
type refusal struct{ *tfprotov6.Diagnostic }

func (r refusal) Error() string {
	return fmt.Sprintf("%s: %s", r.Summary, strings.Join(strings.Fields(r.Detail), " "))
}

// argument is the top-level argument that it is about, or blank.
func (r refusal) argument() string {
	if r.Attribute == nil || len(r.Attribute.Steps()) == 0 {
		return ""
	}
	name, _ := r.Attribute.Steps()[0].(tftypes.AttributeName)
	return string(name)
}

// firstError chooses by text, since the framework reports in no fixed order.
func firstError(diagnostics []*tfprotov6.Diagnostic) (first error) {
	for _, d := range diagnostics {
		if r := (refusal{d}); d.Severity == tfprotov6.DiagnosticSeverityError && (first == nil || r.Error() < first.Error()) {
			first = r
		}
	}
	return first
}
