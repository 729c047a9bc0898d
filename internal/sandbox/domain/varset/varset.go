// Package varset serves variable sets and ranks their variables.
package varset

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

type variableSet struct {
	kernel.Record
	core.Owned
	// parent is nil when the organization owns the set.
	parent            *core.Project
	updatedAt         jsonapi.Timestamp
	name, description string
	global, priority  bool
	workspaces        []*core.Workspace
	projects          []*core.Project
	stacks            []*stack
	variables         core.VariableList
	// inOrg finds the sets that a variable could clash with.
	inOrg *kernel.Index[*core.Organization, variableSet]
}

func (v *variableSet) Scope() rights.Scope {
	if v.parent != nil {
		return v.parent.Scope()
	}
	return v.Org.Scope()
}

func (v *variableSet) OwnVariables() *core.VariableList { return &v.variables }

func (v *variableSet) DescribeVariable(r *jsonapi.Resource) {
	r.Relationships = jsonapi.Relationships{"varset": jsonapi.ToOne("varsets", v.ID)}
	r.Links = jsonapi.SelfLink("/varsets/" + v.ID + "/relationships/vars/" + r.ID)
}

func (v *variableSet) CheckVariable(candidate *core.Variable) error {
	clashes := func(other *core.Variable) bool {
		return other.Name == candidate.Name && other.Category == candidate.Category
	}
	for _, other := range v.inOrg.Of(v.Org) {
		if v.global && other.global && other.ID != v.ID && slices.ContainsFunc(other.variables, clashes) {
			return jsonapi.Invalid("key", "Key conflicts with a variable of the global variable set "+other.name)
		}
	}
	return nil
}

// Sets holds variable sets, and the stacks that they can be attached to.
type Sets struct {
	*core.Service
	table  kernel.Table[variableSet]
	inOrg  *kernel.Index[*core.Organization, variableSet]
	stacks kernel.Table[stack]
}

// Register adds variable sets.
func Register(base *core.Service) *Sets {
	s := &Sets{Service: base}
	s.inOrg = kernel.Children(&s.Organizations, &s.table, (*variableSet).Organization)
	kernel.Children(&s.Projects, &s.table, func(v *variableSet) *core.Project { return v.parent })
	s.Projects.OnDelete(func(p *core.Project) {
		for _, v := range s.inOrg.Of(p.Org) {
			v.projects = lists.Without(v.projects, p)
		}
	})
	s.Workspaces.OnDelete(func(w *core.Workspace) {
		for _, v := range s.inOrg.Of(w.Org) {
			v.workspaces = lists.Without(v.workspaces, w)
		}
	})
	s.ProvideSetVariables(s.setVariables)
	s.registerRoutes()
	return s
}

func (s *Sets) registerRoutes() {
	find := s.findReadable
	s.Route("GET organizations/{org}/varsets", rights.Member,
		kernel.With(s.FindOrganization, func(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
			global := c.Query.Get("filter[global]")
			return s.listVariableSets(c, lists.Filter(s.inOrg.Of(org), func(v *variableSet) bool {
				return (global == "" || global == strconv.FormatBool(v.global)) && (c.Query.Get("scope") != "owned" || v.parent == nil)
			}))
		}))
	s.Route("GET workspaces/{id}/varsets", rights.ReadVariables,
		kernel.With(s.FindWorkspace, func(c *kernel.Call, w *core.Workspace) (*jsonapi.Reply, error) {
			return s.listVariableSets(c, s.reaching(w))
		}))
	s.Route("GET projects/{id}/varsets", rights.ReadProject,
		kernel.With(kernel.ByID(&s.Projects), func(c *kernel.Call, p *core.Project) (*jsonapi.Reply, error) {
			return s.listVariableSets(c, lists.Filter(s.inOrg.Of(p.Org), func(v *variableSet) bool {
				return v.parent == p || c.Query.Get("scope") != "owned" && (v.global || slices.Contains(v.projects, p))
			}))
		}))

	s.Route("POST organizations/{org}/varsets", rights.Member, kernel.With(s.FindOrganization, s.createVariableSet))
	s.Route("GET varsets/{id}", rights.Member, kernel.With(find, func(c *kernel.Call, v *variableSet) (*jsonapi.Reply, error) {
		included, err := s.includedWithVariableSets(c, v)
		return jsonapi.One(s.render(v), included...), err
	}))
	s.Route("PATCH varsets/{id}", rights.ManageVariableSets, kernel.With(find, s.updateVariableSet))
	s.Route("DELETE varsets/{id}", rights.ManageVariableSets, kernel.With(find, s.table.ServeDelete))
	for _, method := range []string{http.MethodPost, http.MethodDelete} {
		s.Route(method+" varsets/{id}/relationships/workspaces", rights.ManageVariableSets,
			kernel.With(find, func(c *kernel.Call, v *variableSet) (_ *jsonapi.Reply, err error) {
				next := *v
				if next.workspaces, err = core.EditMembers(c, v.workspaces, "workspaces", v.Org, &s.Workspaces); err != nil {
					return nil, err
				}
				return jsonapi.NoContent(), v.commit(next)
			}))
		s.Route(method+" varsets/{id}/relationships/projects", rights.ManageVariableSets,
			kernel.With(find, func(c *kernel.Call, v *variableSet) (_ *jsonapi.Reply, err error) {
				next := *v
				if next.projects, err = core.EditMembers(c, v.projects, "projects", v.Org, &s.Projects); err != nil {
					return nil, err
				}
				return jsonapi.NoContent(), v.commit(next)
			}))
	}
	core.VariableRoutesUnder(s.Service, "varsets/{id}/relationships/vars", find, rights.Member, rights.ManageVariableSets, core.AllAtOnce)
}

type variableSetInput struct {
	Name        jsonapi.Field[string] `json:"name"`
	Description jsonapi.Field[string] `json:"description"`
	Global      jsonapi.Field[bool]   `json:"global"`
	Priority    jsonapi.Field[bool]   `json:"priority"`
}

func (s *Sets) createVariableSet(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[variableSetInput](c, "varsets")
	parent, parentErr := s.variableSetParent(org, data.Related)
	variables, variablesErr := jsonapi.LinkedMany[core.VariableInput](data.Related, "vars", "vars")
	v := &variableSet{Record: kernel.NewRecord("varset"), Owned: core.Owned{Org: org}, parent: parent, inOrg: s.inOrg}
	if err = jsonapi.FirstError(c.Demand(rights.ManageVariableSets, v), err, parentErr, variablesErr); err != nil {
		return nil, err
	}
	if err = s.changeVariableSet(v, data); err != nil {
		return nil, err
	}
	for _, item := range variables {
		if _, err := s.AddVariable(v, item.Attributes); err != nil {
			return nil, err
		}
	}
	s.table.Add(v)
	return jsonapi.Created(s.render(v)), nil
}

func (s *Sets) variableSetParent(org *core.Organization, l jsonapi.Linkages) (*core.Project, error) {
	parent, err := l.Linked("parent")
	if err != nil || parent.ID == "" || parent.Type == "organizations" && s.OrganizationNamed(parent.ID) == org {
		return nil, err
	}
	if p := s.Projects.Get(parent.ID); p != nil && p.Org == org && parent.Type == "projects" {
		return p, nil
	}
	return nil, jsonapi.Invalid("parent", "Parent must be the organization or one of its projects")
}

func (s *Sets) updateVariableSet(c *kernel.Call, v *variableSet) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[variableSetInput](c, "varsets")
	parent, parentErr := s.variableSetParent(v.Org, data.Related)
	if err = jsonapi.FirstError(err, parentErr); err != nil {
		return nil, err
	}
	if !jsonapi.IsNull(data.Related["parent"].Data) && parent != v.parent {
		return nil, jsonapi.Invalid("parent", "Parent cannot be changed")
	}
	err = s.changeVariableSet(v, data)
	return jsonapi.One(s.render(v)), err
}

func (s *Sets) changeVariableSet(v *variableSet, data jsonapi.Payload[variableSetInput]) error {
	in, next := data.Attributes, *v
	in.Name.Update(&next.name)
	in.Description.UpdateOrClear(&next.description)
	in.Global.Update(&next.global)
	if !s.Dialect.NoPrioritySets {
		in.Priority.Update(&next.priority)
	}
	err := jsonapi.FirstError(
		jsonapi.CheckPresent("name", next.name),
		jsonapi.CheckUnique(s.inOrg.Of(v.Org), v, next.name, func(o *variableSet) string { return o.name }),
		core.ReplaceLinked(&next.workspaces, data.Related, "workspaces", "workspaces", v.Org, &s.Workspaces),
		core.ReplaceLinked(&next.projects, data.Related, "projects", "projects", v.Org, &s.Projects),
		core.ReplaceLinked(&next.stacks, data.Related, "stacks", "stacks", v.Org, &s.stacks),
		jsonapi.FirstError(lists.Map(next.variables, next.CheckVariable)...),
	)
	if err != nil {
		return err
	}
	return v.commit(next)
}

// commit stores next if a set with this parent may have that scope.
func (v *variableSet) commit(next variableSet) error {
	if v.parent != nil {
		if next.global {
			return jsonapi.Invalid("global", "A variable set that a project owns cannot be global")
		}
		if slices.ContainsFunc(next.projects, func(p *core.Project) bool { return p != v.parent }) ||
			slices.ContainsFunc(next.workspaces, func(w *core.Workspace) bool {
				return w.Project != v.parent && !slices.Contains(v.workspaces, w)
			}) {
			return jsonapi.Unprocessable("A variable set that a project owns applies only within that project")
		}
	}
	next.updatedAt = jsonapi.Now()
	*v = next
	return nil
}
