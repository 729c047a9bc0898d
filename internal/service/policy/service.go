// Package policy manages policies, policy sets, their parameters, and where they apply.
package policy

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	policyType    = "hcptf_policy"
	setType       = "hcptf_policy_set"
	parameterType = "hcptf_policy_set_parameter"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource { return &policyResource{tfkit.Resource[*api.Client]{TypeName: policyType}} },
		func() resource.Resource { return &setResource{tfkit.Resource[*api.Client]{TypeName: setType}} },
		func() resource.Resource {
			return &parameterResource{tfkit.Resource[*api.Client]{TypeName: parameterType}}
		},
		workspaceAttachment.New,
		projectAttachment.New,
		workspaceExclusion.New,
		projectExclusion.New,
	},
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource { return &setDataSource{tfkit.DataSource[*api.Client]{TypeName: setType}} },
	},
	ListResources: []func() list.ListResource{
		func() list.ListResource { return &setList{tfkit.Resource[*api.Client]{TypeName: setType}} },
	},
	Takeovers: []tfkit.Takeover{
		policyTakeover, setTakeover, parameterTakeover,
		workspaceAttachment.Takeover(), projectAttachment.Takeover(), workspaceExclusion.Takeover(), projectExclusion.Takeover(),
	},
	Lookups: []tfkit.Counterpart{{Kind: tfkit.KindData, From: "tfe_policy_set", TypeName: setType, Blocks: []string{"vcs_repo"}}},
}
