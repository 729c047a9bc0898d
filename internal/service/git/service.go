// Package git resolves branches and tags to commits, with the user's own git program and credentials.
package git

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource {
			return &revisionDataSource{tfkit.DataSource[struct{}]{TypeName: "hcptf_git_revision"}}
		},
	},
}
