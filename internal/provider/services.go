package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/access"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/agent"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/configuration"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/demand"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/git"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/module"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/naming"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/notification"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/organization"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/outputs"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/policy"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/project"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/registry"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/review"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/run"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/runtask"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/runtrigger"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/sshkey"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/team"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/teardown"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/token"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/variable"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/variableset"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/vcs"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/service/workspace"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var services = []tfkit.Service{
	access.Service,
	agent.Service,
	configuration.Service,
	demand.Service,
	git.Service,
	module.Service,
	naming.Service,
	notification.Service,
	organization.Service,
	outputs.Service,
	policy.Service,
	project.Service,
	registry.Service,
	review.Service,
	run.Service,
	runtask.Service,
	runtrigger.Service,
	sshkey.Service,
	team.Service,
	teardown.Service,
	token.Service,
	variable.Service,
	variableset.Service,
	vcs.Service,
	workspace.Service,
}

func gather[T any](part func(tfkit.Service) []T) []T {
	var all []T
	for _, service := range services {
		all = append(all, part(service)...)
	}
	return all
}

func (*Provider) Resources(context.Context) []func() resource.Resource {
	return gather(func(s tfkit.Service) []func() resource.Resource { return s.Resources })
}

func (*Provider) DataSources(context.Context) []func() datasource.DataSource {
	all := gather(func(s tfkit.Service) []func() datasource.DataSource { return s.DataSources })
	for i, newDataSource := range all {
		all[i] = sharing(newDataSource)
	}
	return all
}

func (*Provider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return gather(func(s tfkit.Service) []func() ephemeral.EphemeralResource { return s.EphemeralResources })
}

func (*Provider) ListResources(context.Context) []func() list.ListResource {
	return gather(func(s tfkit.Service) []func() list.ListResource { return s.ListResources })
}

func (*Provider) Actions(context.Context) []func() action.Action {
	return gather(func(s tfkit.Service) []func() action.Action { return s.Actions })
}

func (*Provider) Functions(context.Context) []func() function.Function {
	return gather(func(s tfkit.Service) []func() function.Function { return s.Functions })
}

// Takeovers says how each resource is imported, and what it takes over from hashicorp/tfe.
func Takeovers() []tfkit.Takeover {
	return gather(func(s tfkit.Service) []tfkit.Takeover { return s.Takeovers })
}

// Counterparts says what stands in for each type of hashicorp/tfe.
func Counterparts() []tfkit.Counterpart {
	var all []tfkit.Counterpart
	for _, takeover := range Takeovers() {
		if takeover.Move.From != "" {
			all = append(all, takeover.Counterpart())
		}
	}
	return append(all, gather(func(s tfkit.Service) []tfkit.Counterpart { return s.Lookups })...)
}
