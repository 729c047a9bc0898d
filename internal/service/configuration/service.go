// Package configuration uploads code to workspaces.
package configuration

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const typeName = "hcptf_configuration_version"

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource {
			return &versionResource{tfkit.Resource[*api.Client]{TypeName: typeName}}
		},
	},
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource {
			return &sourceDataSource{tfkit.DataSource[struct{}]{TypeName: "hcptf_source"}}
		},
	},
	Takeovers: []tfkit.Takeover{takeover},
	Lookups: []tfkit.Counterpart{{
		Kind: tfkit.KindData, From: "tfe_slug", TypeName: "hcptf_source", Lacks: []string{"id"},
		Renames:  []tfkit.Rename{{From: "source_path", To: "source_dir", ReadAs: "source_dir"}},
		Defaults: []tfkit.Default{{Argument: "follow_symlinks", Value: "true"}},
	}},
}
