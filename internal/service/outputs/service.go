// Package outputs reads the outputs of a workspace's newest state.
package outputs

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const typeName = "hcptf_outputs"

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource { return &dataSource{tfkit.DataSource[*api.Client]{TypeName: typeName}} },
	},
	EphemeralResources: []func() ephemeral.EphemeralResource{
		func() ephemeral.EphemeralResource {
			return &ephemeralResource{tfkit.Ephemeral[*api.Client]{TypeName: typeName}}
		},
	},
	Lookups: []tfkit.Counterpart{
		{
			Kind: tfkit.KindData, From: "tfe_outputs", TypeName: typeName, Lacks: []string{"id"},
			Renames: []tfkit.Rename{
				{From: "nonsensitive_values", ReadAs: "values"},
				{From: "values", ReadAs: "sensitive_values", Note: "Set `sensitive_names = [\"*\"]`."},
			},
		},
		{Kind: tfkit.KindEphemeral, From: "tfe_outputs", TypeName: typeName, Lacks: []string{"id", "nonsensitive_values"}},
	},
}
