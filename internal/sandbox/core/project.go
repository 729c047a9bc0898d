package core

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// Project groups workspaces, which inherit some of its settings.
type Project struct {
	kernel.Record
	Owned
	projectSettings
	// ForbidsOverride reports whether a workspace must keep the value that it inherits for a tag key. Nil forbids none.
	ForbidsOverride func(key string) bool
}

// projectSettings is copied, changed and validated as a whole, so that a refused update changes nothing.
type projectSettings struct {
	Name, description   string
	autoDestroyDuration string
	Execution           execution
	bindings            []tagBinding
}

type projectInput struct {
	Name                jsonapi.Field[string] `json:"name"`
	Description         jsonapi.Field[string] `json:"description"`
	AutoDestroyDuration jsonapi.Field[string] `json:"auto-destroy-activity-duration"`
	Mode                jsonapi.Field[string] `json:"default-execution-mode"`
	PoolID              jsonapi.Field[string] `json:"default-agent-pool-id"`
	Overwrites          struct {
		Mode jsonapi.Field[bool] `json:"default-execution-mode"`
		Pool jsonapi.Field[bool] `json:"default-agent-pool"`
	} `json:"setting-overwrites"`
}

var projectNameForm = regexp.MustCompile(`^[\w-][\w -]{1,38}[\w-]$`)

func (s *Service) registerProjects() {
	s.OrgProjects = kernel.Children(&s.Organizations, &s.Projects, (*Project).Organization)
	s.Projects.VetoDelete(s.checkProjectDelete)

	find := kernel.ByID(&s.Projects)
	s.Route("GET organizations/{org}/projects", rights.Member, kernel.With(s.FindOrganization, s.listProjects))
	s.Route("POST organizations/{org}/projects", rights.ManageProjects, kernel.With(s.FindOrganization, s.createProject))
	s.Route("GET projects/{id}", rights.ReadProject, kernel.With(find, s.readProject))
	s.Route("PATCH projects/{id}", rights.UpdateProject, kernel.With(find, s.updateProject))
	s.Route("DELETE projects/{id}", rights.DeleteProject, kernel.With(find, s.Projects.ServeDelete))
	s.Route("POST projects/{id}/relationships/workspaces", rights.MoveWorkspaces, kernel.With(find, s.moveWorkspaces))
}

func (s *Service) listProjects(c *kernel.Call, org *Organization) (*jsonapi.Reply, error) {
	wanted, err := c.Includes("effective_tag_bindings", "organization")
	if err = jsonapi.FirstError(err, checkTagInclude(c, wanted)); err != nil {
		return nil, err
	}
	tagged := tagFilterOf(c)
	projects := lists.Filter(s.OrgProjects.Of(org), func(p *Project) bool {
		return c.May(rights.ReadProject, p) && c.MatchesName(p.Name) && tagged.matches(p.bindings) &&
			(!c.Query.Has("filter[permissions][create-workspace]") || c.May(rights.CreateWorkspaces, p)) &&
			(!c.Query.Has("filter[permissions][update]") || c.May(rights.UpdateProject, p))
	})
	slices.SortStableFunc(projects, func(a, b *Project) int { return strings.Compare(a.Name, b.Name) })
	if c.Query.Get("sort") == "-name" {
		slices.Reverse(projects)
	}
	page, doc, err := kernel.Paginate(c, projects)
	if err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, func(p *Project) jsonapi.Resource { return s.renderProjectWith(p, wanted, &doc.Included) })
	return doc.Reply(), nil
}

func (s *Service) readProject(c *kernel.Call, p *Project) (*jsonapi.Reply, error) {
	wanted, err := c.Includes("effective_tag_bindings", "organization")
	if err = jsonapi.FirstError(err, checkTagInclude(c, wanted)); err != nil {
		return nil, err
	}
	var included []jsonapi.Resource
	data := s.renderProjectWith(p, wanted, &included)
	return jsonapi.One(data, included...), nil
}

func (s *Service) createProject(c *kernel.Call, org *Organization) (*jsonapi.Reply, error) {
	p := &Project{Record: kernel.NewRecord("prj"), Owned: Owned{Org: org}}
	if err := s.changeProject(c, p); err != nil {
		return nil, err
	}
	s.Projects.Add(p)
	return jsonapi.Created(s.RenderProject(p)), nil
}

func (s *Service) updateProject(c *kernel.Call, p *Project) (*jsonapi.Reply, error) {
	if err := s.changeProject(c, p); err != nil {
		return nil, err
	}
	return jsonapi.One(s.RenderProject(p)), nil
}

func (s *Service) changeProject(c *kernel.Call, p *Project) error {
	data, err := kernel.DecodeOne[projectInput](c, "projects")
	if err != nil {
		return err
	}
	in, next := data.Attributes, p.projectSettings
	in.Name.Update(&next.Name)
	in.Description.UpdateOrClear(&next.description)
	in.AutoDestroyDuration.UpdateOrClear(&next.autoDestroyDuration)
	if !projectNameForm.MatchString(next.Name) {
		return jsonapi.Invalid("name", "Name may only contain 3 to 40 letters, numbers, inner spaces, hyphens or underscores")
	}
	next.Execution, err = s.changeExecution(p.Org, next.Execution, executionChange{
		in.Mode, in.PoolID, in.Overwrites.Mode, in.Overwrites.Pool,
	})
	err = jsonapi.FirstError(err,
		checkActivityDuration(in.AutoDestroyDuration),
		jsonapi.CheckUnique(s.OrgProjects.Of(p.Org), p, next.Name, func(o *Project) string { return o.Name }),
		jsonapi.CheckLength("description", next.description, 256),
		s.replaceLinkedBindings(&next.bindings, data.Related))
	if err != nil {
		return err
	}
	if pool := next.Execution.Pool; pool != nil && pool != p.Execution.Pool && !pool.AdmitsProject(p) {
		return jsonapi.Invalid("default-agent-pool-id", "Agent pool is not available to this project")
	}
	p.projectSettings = next
	return nil
}

// moveWorkspaces moves all of the listed workspaces into a project, or none.
func (s *Service) moveWorkspaces(c *kernel.Call, p *Project) (*jsonapi.Reply, error) {
	items, err := kernel.DecodeMany[struct{}](c, "workspaces")
	if err != nil {
		return nil, err
	}
	var moving []*Workspace
	for _, item := range items {
		w := s.Workspaces.Get(item.ID)
		if w == nil || w.Org != p.Org || !c.May(rights.MoveWorkspaces, w.Project) {
			return nil, jsonapi.StatusProblem(http.StatusForbidden, "Workspace(s) not found, or you are not authorized to move them: "+item.ID)
		}
		if pool := w.execution.Pool; pool != nil && w.Project != p && !pool.Admits(w, p) {
			return nil, jsonapi.Invalid("agent-pool-id", "Agent pool is not available to workspace "+w.Name+" in this project")
		}
		moving = append(moving, w)
	}
	for _, w := range moving {
		s.Workspaces.Update(w, func() { w.Project, w.updatedAt = p, jsonapi.Now() })
	}
	return jsonapi.NoContent(), nil
}

func (s *Service) checkProjectDelete(p *Project) error {
	if p.IsDefault() {
		return jsonapi.Unprocessable("The default project cannot be deleted")
	}
	if slices.ContainsFunc(s.OrgWorkspaces.Of(p.Org), func(w *Workspace) bool { return w.Project == p }) {
		return jsonapi.Unprocessable("Project cannot be deleted while it contains workspaces")
	}
	return nil
}

var projectPermissions = kernel.NewPermissions(map[string]rights.Set{
	"read": rights.ReadProject, "update": rights.UpdateProject, "destroy": rights.DeleteProject, "manage-tags": rights.UpdateProject,
	"create-workspace": rights.CreateWorkspaces, "move-workspace": rights.MoveWorkspaces,
	"read-teams": rights.ReadProjectTeams, "manage-teams": rights.ManageProjectTeams, "manage-varsets": rights.ManageVariableSets,
})

// RenderProject renders a project, without includes.
func (s *Service) RenderProject(p *Project) jsonapi.Resource {
	effective := p.effectiveExecution()
	var overwrites map[string]bool
	if !s.Quirks.NoSettingOverwrites {
		overwrites = map[string]bool{"default-execution-mode": p.Execution.own(), "default-agent-pool": p.Execution.own()}
	}
	return jsonapi.Resource{
		ID: p.ID, Type: "projects", Links: jsonapi.SelfLink("/projects/" + p.ID),
		Attributes: jsonapi.Encode(struct {
			Name                string            `json:"name"`
			Description         *string           `json:"description"`
			CreatedAt           jsonapi.Timestamp `json:"created-at"`
			AutoDestroyDuration *string           `json:"auto-destroy-activity-duration"`
			Mode                string            `json:"default-execution-mode"`
			Overwrites          map[string]bool   `json:"setting-overwrites,omitempty"`
			Permissions         json.RawMessage   `json:"permissions"`
		}{
			p.Name, jsonapi.Nullable(p.description), p.CreatedAt, jsonapi.Nullable(p.autoDestroyDuration),
			effective.Mode, overwrites, s.RenderPermissions(projectPermissions, p),
		}),
		Relationships: s.Projects.Link(p, jsonapi.Relationships{
			"organization":           jsonapi.ToOne("organizations", p.Org.Name),
			"default-agent-pool":     jsonapi.ToOne("agent-pools", effective.poolID()),
			"tag-bindings":           jsonapi.Related("/projects/" + p.ID + "/tag-bindings"),
			"effective-tag-bindings": jsonapi.Related("/projects/" + p.ID + "/effective-tag-bindings"),
		}),
	}
}

func (s *Service) renderProjectWith(p *Project, wanted map[string]bool, included *[]jsonapi.Resource) jsonapi.Resource {
	r := s.RenderProject(p)
	if wanted["effective_tag_bindings"] {
		r.Relationships["effective-tag-bindings"] = jsonapi.ToMany("effective-tag-bindings", p.bindings)
		*included = append(*included, lists.Map(p.bindings, renderEffectiveBinding)...)
	}
	if wanted["organization"] {
		*included = append(*included, s.renderOrganization(p.Org))
	}
	return r
}
