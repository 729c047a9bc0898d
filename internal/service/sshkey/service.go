// Package sshkey manages the SSH keys with which workspaces fetch private modules.
package sshkey

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const typeName = "hcptf_ssh_key"

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource { return &keyResource{tfkit.Resource[*api.Client]{TypeName: typeName}} },
	},
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource { return &keyDataSource{tfkit.DataSource[*api.Client]{TypeName: typeName}} },
	},
	Takeovers: []tfkit.Takeover{takeover},
	Lookups:   []tfkit.Counterpart{tfkit.SameData("ssh_key")},
}
