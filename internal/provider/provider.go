// Package provider defines the provider's own arguments and registers every service.
package provider

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework-validators/float64validator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Address is the provider's source address.
const Address = "registry.terraform.io/terraformproviderhcptf/hcptf"

// Provider is the hcptf provider.
type Provider struct {
	// DataDir stands in for the CLI's data directory, for a provider that runs outside the working directory.
	DataDir string

	version string
	timing  api.Timing
	client  atomic.Pointer[api.Client]
}

var (
	_ provider.ProviderWithActions            = (*Provider)(nil)
	_ provider.ProviderWithEphemeralResources = (*Provider)(nil)
	_ provider.ProviderWithFunctions          = (*Provider)(nil)
	_ provider.ProviderWithListResources      = (*Provider)(nil)
)

// New returns the provider. The zero Timing gives the documented timeouts.
func New(version string, timing api.Timing) *Provider {
	return &Provider{version: version, timing: timing}
}

// Client returns the API client, which is nil until the provider is configured.
func (p *Provider) Client() *api.Client { return p.client.Load() }

// Flush sends what the last operation has left to send.
func (p *Provider) Flush() {
	if client := p.Client(); client != nil {
		client.Flush()
	}
}

type model struct {
	Hostname             types.String  `tfsdk:"hostname"`
	Token                types.String  `tfsdk:"token"`
	Organization         types.String  `tfsdk:"organization"`
	CACertFile           types.String  `tfsdk:"ca_cert_file"`
	SSLSkipVerify        types.Bool    `tfsdk:"ssl_skip_verify"`
	MaxRequestsPerSecond types.Float64 `tfsdk:"max_requests_per_second"`
	BulkRefresh          types.Bool    `tfsdk:"bulk_refresh"`
	AdoptExisting        types.Bool    `tfsdk:"adopt_existing"`
}

func (p *Provider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "hcptf", p.version
}

func (*Provider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Manages HCP Terraform and Terraform Enterprise, and runs code there, in one apply.",
		Attributes: map[string]schema.Attribute{
			"hostname": schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "Host of the server, with an optional port. Defaults to `TFE_HOSTNAME`, then `app.terraform.io`.",
			},
			"token": schema.StringAttribute{
				Optional: true, Sensitive: true,
				MarkdownDescription: "API token. Defaults to `TFE_TOKEN`, then to where the CLI looks: `TF_TOKEN_*`, " +
					"its configuration, the file that `terraform login` writes, and a credentials helper.",
			},
			"organization": schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "Organization of everything that does not name one. Defaults to `TFE_ORGANIZATION`.",
			},
			"ca_cert_file": schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "PEM file of certificate authorities to trust besides the system's. Defaults to `TFE_CA_CERT_FILE`.",
			},
			"ssl_skip_verify": schema.BoolAttribute{
				Optional:            true,
				MarkdownDescription: "Accept any server certificate. Prefer `ca_cert_file`. Defaults to `TFE_SSL_SKIP_VERIFY`, then `false`.",
			},
			"max_requests_per_second": schema.Float64Attribute{
				Optional:            true,
				MarkdownDescription: "Stay below this rate, for a token that other jobs share. Defaults to the limit that the server advertises.",
				Validators:          []validator.Float64{float64validator.AtLeast(0.1)},
			},
			"adopt_existing": schema.BoolAttribute{
				Optional: true,
				MarkdownDescription: "Let a create take over an existing object of the same name, in every resource that leaves its own " +
					"`adopt_existing` unset. Changing it plans nothing. Defaults to `false`.",
			},
			"bulk_refresh": schema.BoolAttribute{
				Optional: true,
				MarkdownDescription: "Refresh from list pages where that takes fewer requests, and read identical data sources once. " +
					"`false` reads every object singly. Defaults to `true`.",
			},
		},
	}
}

func (p *Provider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	config, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	if req.ClientCapabilities.DeferralAllowed && !req.Config.Raw.IsFullyKnown() {
		resp.Deferred = &provider.Deferred{Reason: provider.DeferredReasonProviderConfigUnknown}
	}

	client, err := api.New(api.Config{
		Hostname:             config.Hostname.ValueString(),
		Token:                config.Token.ValueString(),
		Organization:         config.Organization.ValueString(),
		OrganizationUnknown:  config.Organization.IsUnknown(),
		CACertFile:           config.CACertFile.ValueString(),
		SkipVerify:           config.SSLSkipVerify.ValueBoolPointer(),
		MaxRequestsPerSecond: config.MaxRequestsPerSecond.ValueFloat64(),
		BulkRefresh:          config.BulkRefresh.IsNull() || config.BulkRefresh.ValueBool(),
		AdoptExisting:        config.AdoptExisting.ValueBool(),
		AdoptExistingUnknown: config.AdoptExisting.IsUnknown(),
		DataDir:              p.DataDir,
		UnknownSettings:      config.unknownConnectionSettings(),
		UserAgent:            "terraform-provider-hcptf/" + p.version + " Terraform/" + req.TerraformVersion,
		Timing:               p.timing,
	})
	if bad, ok := errors.AsType[*api.SettingError](err); ok {
		resp.Diagnostics.AddAttributeError(path.Root(bad.Setting), "Invalid "+bad.Setting, tfkit.Sentence(errors.New(bad.Problem)))
		return
	}
	if tfkit.Failed(&resp.Diagnostics, "configure", "the provider", err) {
		return
	}
	p.client.Store(client)
	resp.ResourceData, resp.DataSourceData, resp.EphemeralResourceData = client, client, client
	resp.ListResourceData, resp.ActionData = client, client
}

func (m model) unknownConnectionSettings() []string {
	var unknown []string
	for name, value := range map[string]attr.Value{
		"hostname": m.Hostname, "token": m.Token, "ca_cert_file": m.CACertFile, "ssl_skip_verify": m.SSLSkipVerify,
	} {
		if value.IsUnknown() {
			unknown = append(unknown, name)
		}
	}
	slices.Sort(unknown)
	return unknown
}
