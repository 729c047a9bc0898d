// Package tfkit holds the plugin framework helpers that several services need. It knows nothing
// of the API: errors tell it what they mean through small interfaces.
package tfkit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// Service is what one domain adds to the provider.
type Service struct {
	Resources          []func() resource.Resource
	DataSources        []func() datasource.DataSource
	EphemeralResources []func() ephemeral.EphemeralResource
	ListResources      []func() list.ListResource
	Actions            []func() action.Action
	Functions          []func() function.Function
	// Takeovers has an entry for each resource that can be imported.
	Takeovers []Takeover
	// Lookups has an entry for each data source and ephemeral resource that can stand in for one of hashicorp/tfe.
	Lookups []Counterpart
}

// Resource gives a resource or list resource its name and the provider's client, of type C.
// Client is unset during validation, which comes before the provider is configured.
type Resource[C any] struct {
	TypeName string
	Client   C
}

// Metadata names the type.
func (r *Resource[C]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.TypeName
}

// Configure takes the client.
func (r *Resource[C]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.Client, _ = req.ProviderData.(C)
}

// DataSource is Resource for a data source.
type DataSource[C any] struct {
	TypeName string
	Client   C
}

// Metadata names the type.
func (d *DataSource[C]) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.TypeName
}

// Configure takes the client.
func (d *DataSource[C]) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.Client, _ = req.ProviderData.(C)
}

// Ephemeral is Resource for an ephemeral resource.
type Ephemeral[C any] struct {
	TypeName string
	Client   C
}

// Metadata names the type.
func (e *Ephemeral[C]) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = e.TypeName
}

// Configure takes the client.
func (e *Ephemeral[C]) Configure(_ context.Context, req ephemeral.ConfigureRequest, _ *ephemeral.ConfigureResponse) {
	e.Client, _ = req.ProviderData.(C)
}

// Action is Resource for an action.
type Action[C any] struct {
	TypeName string
	Client   C
}

// Metadata names the type.
func (a *Action[C]) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = a.TypeName
}

// Configure takes the client.
func (a *Action[C]) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	a.Client, _ = req.ProviderData.(C)
}
