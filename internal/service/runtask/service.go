// Package runtask manages an organization's run tasks, and attaches them to workspaces.
package runtask

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	typeName   = "hcptf_workspace_run_task"
	taskType   = "hcptf_organization_run_task"
	globalType = "hcptf_organization_run_task_global_settings"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource {
			return &attachmentResource{tfkit.Resource[*api.Client]{TypeName: typeName}}
		},
		func() resource.Resource { return &taskResource{tfkit.Resource[*api.Client]{TypeName: taskType}} },
		func() resource.Resource { return &globalResource{tfkit.Resource[*api.Client]{TypeName: globalType}} },
	},
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource {
			return &taskDataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_run_task"}}
		},
	},
	Takeovers: []tfkit.Takeover{takeover, taskTakeover, globalTakeover},
	Lookups:   []tfkit.Counterpart{{Kind: tfkit.KindData, From: "tfe_organization_run_task", TypeName: "hcptf_run_task"}},
}
