// Package agent manages agent pools and their tokens.
package agent

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	poolType      = "hcptf_agent_pool"
	tokenType     = "hcptf_agent_token"
	exclusiveType = "hcptf_agent_tokens_exclusive"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource { return &poolResource{tfkit.Resource[*api.Client]{TypeName: poolType}} },
		func() resource.Resource { return &tokenResource{tfkit.Resource[*api.Client]{TypeName: tokenType}} },
		func() resource.Resource {
			return &exclusiveResource{tfkit.Resource[*api.Client]{TypeName: exclusiveType}}
		},
	},
	EphemeralResources: []func() ephemeral.EphemeralResource{
		func() ephemeral.EphemeralResource {
			return &ephemeralToken{tfkit.Ephemeral[*api.Client]{TypeName: tokenType}}
		},
	},
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource {
			return &poolDataSource{tfkit.DataSource[*api.Client]{TypeName: poolType}}
		},
	},
	ListResources: []func() list.ListResource{
		func() list.ListResource { return &poolList{tfkit.Resource[*api.Client]{TypeName: poolType}} },
	},
	Takeovers: []tfkit.Takeover{poolTakeover, tokenTakeover, exclusiveTakeover},
	Lookups: []tfkit.Counterpart{
		tfkit.SameData("agent_pool"),
		{
			Kind: tfkit.KindEphemeral, From: "tfe_agent_token", TypeName: tokenType,
			Defaults: []tfkit.Default{{Argument: "revoke_on_close", Value: "false"}},
		},
	},
}
