// Package policy serves policies and policy sets, and evaluates them in runs.
package policy

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
)

// Policies holds the domain's objects.
type Policies struct {
	*core.Service
	policies   kernel.Table[policy]
	sets       kernel.Table[policySet]
	versions   kernel.Table[setVersion]
	parameters kernel.Table[parameter]

	policiesIn   *kernel.Index[*core.Organization, policy]
	setsIn       *kernel.Index[*core.Organization, policySet]
	versionsOf   *kernel.Index[*policySet, setVersion]
	parametersOf *kernel.Index[*policySet, parameter]

	// sentinelScripts holds whether each scripted policy passes, by name.
	sentinelScripts map[string]bool
}

// Register adds the domain.
func Register(base *core.Service) *Policies {
	s := &Policies{Service: base, sentinelScripts: map[string]bool{}}
	s.registerPolicies()
	s.registerSets()
	s.registerMembers()
	s.registerSelectors()
	s.registerVersions()
	s.registerRepositories()
	s.registerParameters()
	registerToolVersions(base)
	s.ProvidePolicySets(s.setsFor)
	return s
}

// matchesSearch applies the filters that the lists of policies and of sets share.
func matchesSearch(c *kernel.Call, name, kind string) bool {
	wanted := c.Query.Get("filter[kind]")
	return kernel.ContainsFold(name, c.Query.Get("search[name]")) && (wanted == "" || wanted == kind)
}
