package policy

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

const latestTool = "latest"

var toolVersionForm = regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.]+)?$`)

type policySet struct {
	kernel.Record
	core.Owned
	setSettings
	kind      string
	updatedAt jsonapi.Timestamp
}

// setSettings is copied, changed and validated as a whole, so that a refused update changes nothing.
type setSettings struct {
	name, description, toolVersion string
	global, onAgent, overridable   bool
	source                         source
	updatePatterns                 []string
	selectors                      []tagSelector
	selectorLogic                  string

	policies                       []*policy
	workspaces, excludedWorkspaces []*core.Workspace
	projects, excludedProjects     []*core.Project
}

type setInput struct {
	Name           jsonapi.Field[string]        `json:"name"`
	Description    jsonapi.Field[string]        `json:"description"`
	Kind           string                       `json:"kind"`
	Global         jsonapi.Field[bool]          `json:"global"`
	OnAgent        jsonapi.Field[bool]          `json:"agent-enabled"`
	Overridable    jsonapi.Field[bool]          `json:"overridable"`
	ToolVersion    jsonapi.Field[string]        `json:"policy-tool-version"`
	Repository     jsonapi.Field[sourceInput]   `json:"vcs-repo"`
	Path           jsonapi.Field[string]        `json:"policies-path"`
	UpdatePatterns jsonapi.Field[[]string]      `json:"policy-update-patterns"`
	Selectors      jsonapi.Field[[]tagSelector] `json:"tag-selectors"`
	SelectorLogic  jsonapi.Field[string]        `json:"tag-selector-matching-logic"`
}

func (s *Policies) registerSets() {
	s.setsIn = kernel.Children(&s.Organizations, &s.sets, (*policySet).Organization)

	const need = rights.ManagePolicies
	find := kernel.ByID(&s.sets)
	s.Route("GET organizations/{org}/policy-sets", need, kernel.With(s.FindOrganization, s.listSets))
	s.Route("POST organizations/{org}/policy-sets", need, kernel.With(s.FindOrganization, s.createSet))
	s.Route("GET policy-sets/{id}", need, kernel.With(find, func(c *kernel.Call, set *policySet) (*jsonapi.Reply, error) {
		wanted, err := c.Includes(setIncludes...)
		return jsonapi.One(s.renderSet(set), s.includedWithSet(c, set, wanted)...), err
	}))
	s.Route("PATCH policy-sets/{id}", need, kernel.With(find, s.updateSet))
	s.Route("DELETE policy-sets/{id}", need, kernel.With(find, s.sets.ServeDelete))
}

func (s *Policies) createSet(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[setInput](c, "policy-sets")
	set := &policySet{Record: kernel.NewRecord("polset"), Owned: core.Owned{Org: org}, kind: cmp.Or(data.Attributes.Kind, engine.Sentinel)}
	if err := jsonapi.FirstError(err, jsonapi.CheckOneOf("kind", set.kind, engine.Sentinel, engine.OPA)); err != nil {
		return nil, err
	}
	if err := s.changeSet(set, data); err != nil {
		return nil, err
	}
	s.sets.Add(set)
	s.ingress(set)
	return jsonapi.Created(s.renderSet(set)), nil
}

func (s *Policies) updateSet(c *kernel.Call, set *policySet) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[setInput](c, "policy-sets")
	if err != nil {
		return nil, err
	}
	before := set.source
	if err := s.changeSet(set, data); err != nil {
		return nil, err
	}
	if set.source != before {
		s.ingress(set)
	}
	return jsonapi.One(s.renderSet(set)), nil
}

func (s *Policies) changeSet(set *policySet, data jsonapi.Payload[setInput]) error {
	in, next := data.Attributes, set.setSettings
	in.Name.Update(&next.name)
	in.Description.UpdateOrClear(&next.description)
	in.Global.Update(&next.global)
	in.UpdatePatterns.UpdateOrClear(&next.updatePatterns)
	in.Selectors.UpdateOrClear(&next.selectors)
	in.SelectorLogic.UpdateOrClear(&next.selectorLogic)
	if next.global && !set.global {
		// A set that becomes global loses its narrower scope.
		next.workspaces, next.projects = nil, nil
	}
	err := jsonapi.FirstError(
		jsonapi.CheckName(next.name),
		jsonapi.CheckUnique(s.setsIn.Of(set.Org), set, next.name, func(o *policySet) string { return o.name }),
		next.changeRuntime(set.kind, in),
		s.changeSource(set.Org, &next.source, in),
		s.replaceMembers(set.Org, &next, data.Related),
	)
	if err != nil {
		return err
	}
	return s.save(set, next)
}

// changeRuntime drops the settings that only an evaluation on an agent has, if the set is not one.
func (next *setSettings) changeRuntime(kind string, in setInput) error {
	in.OnAgent.Update(&next.onAgent)
	in.Overridable.Update(&next.overridable)
	in.ToolVersion.UpdateOrClear(&next.toolVersion)
	if next.onAgent = next.onAgent || kind == engine.OPA; !next.onAgent {
		next.overridable, next.toolVersion = false, ""
		return nil
	}
	next.toolVersion = cmp.Or(next.toolVersion, latestTool)
	if next.toolVersion != latestTool && !toolVersionForm.MatchString(next.toolVersion) {
		return jsonapi.Invalid("policy-tool-version", "Policy tool version must be latest or an exact version")
	}
	return nil
}

// save applies the rules that hold however a set is changed.
func (s *Policies) save(set *policySet, next setSettings) error {
	if next.global && len(next.workspaces)+len(next.projects) > 0 {
		return jsonapi.Unprocessable("A global policy set cannot be attached to workspaces or projects")
	}
	if err := jsonapi.FirstError(s.checkPolicies(set, next, next.policies), next.checkSelectors()); err != nil {
		return err
	}
	set.setSettings, set.updatedAt = next, jsonapi.Now()
	return nil
}

func (s *Policies) checkPolicies(set *policySet, next setSettings, policies []*policy) error {
	switch {
	case len(policies) > 0 && (next.source.connected() || len(s.versionsOf.Of(set)) > 0):
		return jsonapi.Unprocessable("A versioned policy set cannot have individually managed policies")
	case slices.ContainsFunc(policies, func(p *policy) bool { return p.kind != set.kind }):
		return jsonapi.Unprocessable("A policy must be of the same kind as its policy set")
	}
	return nil
}

// versioned is true for a set whose code comes from VCS or from uploads.
func (s *Policies) versioned(set *policySet) bool {
	return set.source.connected() || len(s.versionsOf.Of(set)) > 0
}
