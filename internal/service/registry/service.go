// Package registry manages the private registry: modules, no-code modules, providers and their signing keys.
package registry

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	moduleType   = "hcptf_registry_module"
	noCodeType   = "hcptf_no_code_module"
	providerType = "hcptf_registry_provider"
	keyType      = "hcptf_registry_gpg_key"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource { return &moduleResource{tfkit.Resource[*api.Client]{TypeName: moduleType}} },
		func() resource.Resource { return &noCodeResource{tfkit.Resource[*api.Client]{TypeName: noCodeType}} },
		func() resource.Resource {
			return &providerResource{tfkit.Resource[*api.Client]{TypeName: providerType}}
		},
		func() resource.Resource { return &keyResource{tfkit.Resource[*api.Client]{TypeName: keyType}} },
	},
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource {
			return &moduleDataSource{tfkit.DataSource[*api.Client]{TypeName: moduleType}}
		},
		func() datasource.DataSource {
			return &providerDataSource{tfkit.DataSource[*api.Client]{TypeName: providerType}}
		},
	},
	Takeovers: []tfkit.Takeover{moduleTakeover, noCodeTakeover, providerTakeover, keyTakeover},
	Lookups: []tfkit.Counterpart{
		tfkit.SameData("registry_provider"),
		{Kind: tfkit.KindData, From: "tfe_registry_module", TypeName: moduleType, Blocks: []string{"permissions", "test_config", "vcs_repo"}},
	},
}
