package policy

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// policy is managed one by one, unlike those in a set's version.
type policy struct {
	kernel.Record
	core.Owned
	engine.Policy
	kind string
	// text is nil, and updatedAt zero, until the first upload.
	text      []byte
	updatedAt jsonapi.Timestamp
}

type enforcement struct {
	Path string `json:"path"`
	Mode string `json:"mode"`
}

type policyInput struct {
	Name        string                `json:"name"`
	Kind        string                `json:"kind"`
	Description jsonapi.Field[string] `json:"description"`
	Query       jsonapi.Field[string] `json:"query"`
	Level       jsonapi.Field[string] `json:"enforcement-level"`
	Enforce     []enforcement         `json:"enforce"`
}

func (p *policy) fileName() string {
	if p.kind == engine.OPA {
		return p.Name + ".rego"
	}
	return p.Name + ".sentinel"
}

func (s *Policies) registerPolicies() {
	s.policiesIn = kernel.Children(&s.Organizations, &s.policies, (*policy).Organization)

	const need = rights.ManagePolicies
	find := kernel.ByID(&s.policies)
	s.Route("GET organizations/{org}/policies", need, kernel.With(s.FindOrganization, s.listPolicies))
	s.Route("POST organizations/{org}/policies", need, kernel.With(s.FindOrganization, s.createPolicy))
	s.Route("GET policies/{id}", need, kernel.Show(find, s.renderPolicy))
	s.Route("PATCH policies/{id}", need, kernel.With(find, func(c *kernel.Call, p *policy) (*jsonapi.Reply, error) {
		data, err := kernel.DecodeOne[policyInput](c, "policies")
		if err == nil {
			err = p.change(data.Attributes)
		}
		return jsonapi.One(s.renderPolicy(p)), err
	}))
	s.Route("DELETE policies/{id}", need, kernel.With(find, s.policies.ServeDelete))
	s.Route("PUT policies/{id}/upload", need, kernel.With(find, s.uploadPolicy))
	s.Route("GET policies/{id}/download", need, kernel.With(find, func(_ *kernel.Call, p *policy) (*jsonapi.Reply, error) {
		if p.text == nil {
			return nil, jsonapi.ErrNotFound
		}
		return jsonapi.RawReply(http.StatusOK, jsonapi.OctetStream, p.text), nil
	}))
}

func (s *Policies) listPolicies(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	found := lists.Filter(s.policiesIn.Of(org), func(p *policy) bool { return matchesSearch(c, p.Name, p.kind) })
	return kernel.Paged(c, found, s.renderPolicy)
}

func (s *Policies) createPolicy(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[policyInput](c, "policies")
	in := data.Attributes
	p := &policy{Record: kernel.NewRecord("pol"), Owned: core.Owned{Org: org}, kind: cmp.Or(in.Kind, engine.Sentinel)}
	p.Name = in.Name
	var sets []*policySet
	err = jsonapi.FirstError(err, jsonapi.CheckName(p.Name), jsonapi.CheckOneOf("kind", p.kind, engine.Sentinel, engine.OPA), p.change(in),
		jsonapi.CheckUnique(s.policiesIn.Of(org), p, p.Name, func(o *policy) string { return o.Name }),
		core.ReplaceLinked(&sets, data.Related, "policy-sets", "policy-sets", org, &s.sets))
	for _, set := range sets {
		err = jsonapi.FirstError(err, s.checkPolicies(set, set.setSettings, []*policy{p}))
	}
	if err != nil {
		return nil, err
	}
	s.policies.Add(p)
	for _, set := range sets {
		set.policies = append(slices.Clip(set.policies), p)
	}
	return jsonapi.Created(s.renderPolicy(p)), nil
}

// change leaves the name and the kind alone, which are fixed at creation.
func (p *policy) change(in policyInput) error {
	next := p.Policy
	in.Description.UpdateOrClear(&next.Description)
	if p.kind == engine.OPA {
		in.Query.UpdateOrClear(&next.Query)
		if err := jsonapi.CheckPresent("query", next.Query); err != nil {
			return err
		}
	}
	if len(in.Enforce) > 0 {
		next.Enforcement = p.levelIn(in.Enforce)
	}
	in.Level.Update(&next.Enforcement)
	if err := jsonapi.CheckOneOf("enforcement-level", next.Enforcement, engine.EnforcementLevels[p.kind]...); err != nil {
		return err
	}
	if p.Policy = next; p.text != nil {
		p.updatedAt = jsonapi.Now()
	}
	return nil
}

// levelIn reads the deprecated form, in which a wrong path quietly means the framework's default.
func (p *policy) levelIn(entries []enforcement) string {
	if i := slices.IndexFunc(entries, func(e enforcement) bool { return e.Path == p.fileName() }); i >= 0 {
		return entries[i].Mode
	}
	if p.kind == engine.OPA {
		return engine.Advisory
	}
	return engine.HardMandatory
}

func (s *Policies) uploadPolicy(c *kernel.Call, p *policy) (*jsonapi.Reply, error) {
	if len(c.Content) > engine.MaxPolicyBytes {
		return nil, jsonapi.StatusProblem(http.StatusRequestEntityTooLarge, "A policy cannot be larger than 10 MB")
	}
	p.text, p.updatedAt = lists.OrEmpty(c.Content), jsonapi.Now()
	return jsonapi.One(s.renderPolicy(p)), nil
}

func (s *Policies) renderPolicy(p *policy) jsonapi.Resource {
	sets := lists.Filter(s.setsIn.Of(p.Org), func(set *policySet) bool { return slices.Contains(set.policies, p) })
	links, enforce := jsonapi.SelfLink("/policies/"+p.ID), []enforcement{}
	links["upload"] = links["self"] + "/upload"
	if p.text != nil {
		links["download"] = links["self"] + "/download"
		enforce = append(enforce, enforcement{p.fileName(), p.Enforcement})
	}
	return jsonapi.Resource{
		ID: p.ID, Type: "policies", Links: links,
		Attributes: jsonapi.Encode(struct {
			Name        string            `json:"name"`
			Description *string           `json:"description"`
			Kind        string            `json:"kind"`
			Query       string            `json:"query,omitempty"`
			Level       string            `json:"enforcement-level"`
			Enforce     []enforcement     `json:"enforce"`
			SetCount    int               `json:"policy-set-count"`
			UpdatedAt   jsonapi.Timestamp `json:"updated-at"`
		}{p.Name, jsonapi.Nullable(p.Description), p.kind, p.Query, p.Enforcement, enforce, len(sets), p.updatedAt}),
		Relationships: jsonapi.Relationships{
			"organization": jsonapi.ToOne("organizations", p.Org.Name), "policy-sets": jsonapi.ToMany("policy-sets", sets),
		},
	}
}
