package varset

import (
	"encoding/json"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// mayRead is true for those who may read the sets of its owner, or the variables of a project or workspace that it applies to.
func (s *Sets) mayRead(c *kernel.Call, v *variableSet) bool {
	return c.May(rights.ReadVariableSets, v) ||
		slices.ContainsFunc(s.OrgProjects.Of(v.Org), func(p *core.Project) bool {
			return (v.global || slices.Contains(v.projects, p)) && c.May(rights.ReadVariables, p)
		}) ||
		slices.ContainsFunc(s.OrgWorkspaces.Of(v.Org), func(w *core.Workspace) bool {
			return v.scopeFor(w) != outOfScope && c.May(rights.ReadVariables, w)
		})
}

// findReadable hides a set from a caller who may not read it.
func (s *Sets) findReadable(c *kernel.Call) *variableSet {
	if v := s.table.Get(c.PathValue("id")); v != nil && s.mayRead(c, v) {
		return v
	}
	return nil
}

func (s *Sets) listVariableSets(c *kernel.Call, sets []*variableSet) (*jsonapi.Reply, error) {
	sets = lists.Filter(sets, func(v *variableSet) bool { return s.mayRead(c, v) })
	if s.Dialect.WholeLists {
		return jsonapi.Unpaged(sets, s.render), nil
	}
	page, doc, err := kernel.Paginate(c, lists.Filter(sets, func(v *variableSet) bool {
		return kernel.ContainsFold(v.name, c.Query.Get("q"))
	}))
	if err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, s.render)
	doc.Included, err = s.includedWithVariableSets(c, page...)
	return doc.Reply(), err
}

func (s *Sets) includedWithVariableSets(c *kernel.Call, sets ...*variableSet) ([]jsonapi.Resource, error) {
	wanted, err := c.Includes("vars", "workspaces", "projects", "stacks")
	var included []jsonapi.Resource
	for _, v := range sets {
		if wanted["vars"] {
			included = append(included, lists.Map(v.variables, s.RenderVariable)...)
		}
		if wanted["workspaces"] {
			included = append(included, lists.Map(s.ReadableWorkspaces(v.workspaces), s.RenderWorkspace)...)
		}
		if wanted["projects"] {
			included = append(included, lists.Map(kernel.Visible(c, rights.ReadProject, v.projects), s.RenderProject)...)
		}
	}
	return included, err
}

var permissions = kernel.NewPermissions(map[string]rights.Set{"update": rights.ManageVariableSets})

func (s *Sets) render(v *variableSet) jsonapi.Resource {
	parent := jsonapi.ToOne("organizations", v.Org.Name)
	if v.parent != nil {
		parent = jsonapi.ToOne("projects", v.parent.ID)
	}
	return jsonapi.Resource{
		ID: v.ID, Type: "varsets", Links: jsonapi.SelfLink("/varsets/" + v.ID),
		Attributes: jsonapi.Encode(struct {
			Name           string            `json:"name"`
			Description    *string           `json:"description"`
			Global         bool              `json:"global"`
			Priority       bool              `json:"priority"`
			UpdatedAt      jsonapi.Timestamp `json:"updated-at"`
			VariableCount  int               `json:"var-count"`
			WorkspaceCount int               `json:"workspace-count"`
			ProjectCount   int               `json:"project-count"`
			StackCount     int               `json:"stack-count"`
			Permissions    json.RawMessage   `json:"permissions"`
		}{
			v.name, jsonapi.Nullable(v.description), v.global, v.priority, v.updatedAt,
			len(v.variables), len(v.workspaces), len(v.projects), len(v.stacks), s.RenderPermissions(permissions, v),
		}),
		Relationships: jsonapi.Relationships{
			"organization": jsonapi.ToOne("organizations", v.Org.Name), "parent": parent, "vars": jsonapi.ToMany("vars", v.variables),
			"workspaces": jsonapi.ToMany("workspaces", s.ReadableWorkspaces(v.workspaces)),
			"projects":   jsonapi.ToMany("projects", v.projects), "stacks": jsonapi.ToMany("stacks", v.stacks),
		},
	}
}
