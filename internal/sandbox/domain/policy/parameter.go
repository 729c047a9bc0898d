package policy

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

const parameterCategory = "policy-set"

// parameter is for Sentinel, and so is only stored.
type parameter struct {
	kernel.Record
	set         *policySet
	name, value string
	sensitive   bool
}

func (p *parameter) Scope() rights.Scope { return p.set.Scope() }

func (s *Policies) registerParameters() {
	s.parametersOf = kernel.Children(&s.sets, &s.parameters, func(p *parameter) *policySet { return p.set })

	const need, path = rights.ManagePolicies, "policy-sets/{id}/parameters"
	findSet := kernel.ByID(&s.sets)
	find := func(c *kernel.Call) *parameter {
		if p := s.parameters.Get(c.PathValue("parameter")); p != nil && p.set == findSet(c) {
			return p
		}
		return nil
	}
	s.Route("GET "+path, need, kernel.With(findSet, func(c *kernel.Call, set *policySet) (*jsonapi.Reply, error) {
		if c.Query.Has("page[number]") || c.Query.Has("page[size]") {
			return kernel.Paged(c, s.parametersOf.Of(set), renderParameter)
		}
		return jsonapi.Unpaged(s.parametersOf.Of(set), renderParameter), nil
	}))
	s.Route("POST "+path, need, kernel.With(findSet, func(c *kernel.Call, set *policySet) (*jsonapi.Reply, error) {
		p := &parameter{Record: kernel.NewRecord("var"), set: set}
		if err := s.changeParameter(c, p, ""); err != nil {
			return nil, err
		}
		s.parameters.Add(p)
		return jsonapi.Created(renderParameter(p)), nil
	}))
	s.Route("GET "+path+"/{parameter}", need, kernel.Show(find, renderParameter))
	s.Route("PATCH "+path+"/{parameter}", need, kernel.With(find, func(c *kernel.Call, p *parameter) (*jsonapi.Reply, error) {
		err := s.changeParameter(c, p, parameterCategory)
		return jsonapi.One(renderParameter(p)), err
	}))
	s.Route("DELETE "+path+"/{parameter}", need, kernel.With(find, s.parameters.ServeDelete))
}

// changeParameter takes the category that stands if the request names none.
func (s *Policies) changeParameter(c *kernel.Call, p *parameter, category string) error {
	data, err := kernel.DecodeOne[core.VariableInput](c, "vars")
	in, next := data.Attributes, *p
	in.Key.Update(&next.name)
	in.Value.UpdateOrClear(&next.value)
	in.Sensitive.Update(&next.sensitive)
	in.Category.Update(&category)
	err = jsonapi.FirstError(err, jsonapi.CheckPresent("key", next.name), jsonapi.CheckLength("key", next.name, 128),
		jsonapi.CheckOneOf("category", category, parameterCategory))
	switch {
	case err != nil:
		return err
	case p.sensitive && !next.sensitive:
		return jsonapi.Invalid("sensitive", "Sensitive cannot be changed from true to false on saved records")
	case p.sensitive && next.name != p.name:
		return jsonapi.Invalid("key", "Key cannot be updated for a sensitive variable")
	case slices.ContainsFunc(s.parametersOf.Of(p.set), func(o *parameter) bool { return o != p && o.name == next.name }):
		return jsonapi.Taken("key")
	}
	*p = next
	return nil
}

func renderParameter(p *parameter) jsonapi.Resource {
	value := &p.value
	if p.sensitive {
		value = nil
	}
	return jsonapi.Resource{
		ID: p.ID, Type: "vars", Links: jsonapi.SelfLink("/policy-sets/" + p.set.ID + "/parameters/" + p.ID),
		Attributes: jsonapi.Encode(struct {
			Key       string  `json:"key"`
			Value     *string `json:"value"`
			Category  string  `json:"category"`
			Sensitive bool    `json:"sensitive"`
		}{p.name, value, parameterCategory, p.sensitive}),
		Relationships: jsonapi.Relationships{"configurable": jsonapi.ToOne("policy-sets", p.set.ID)},
	}
}
