package sandbox

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

type project struct {
	record
	owned
	projectSettings
}

// projectSettings is copied, changed and validated as a whole, so that a refused update changes nothing.
type projectSettings struct {
	name, description   string
	autoDestroyDuration string
	execution           execution
	bindings            []tagBinding
}

type projectInput struct {
	Name                field[string] `json:"name"`
	Description         field[string] `json:"description"`
	AutoDestroyDuration field[string] `json:"auto-destroy-activity-duration"`
	Mode                field[string] `json:"default-execution-mode"`
	PoolID              field[string] `json:"default-agent-pool-id"`
	Overwrites          struct {
		Mode field[bool] `json:"default-execution-mode"`
		Pool field[bool] `json:"default-agent-pool"`
	} `json:"setting-overwrites"`
}

var projectNameForm = regexp.MustCompile(`^[\w-][\w -]{1,38}[\w-]$`)

func (s *Server) projectRoutes() {
	find := byID(s.projects)
	s.route("GET organizations/{org}/projects", with(s.findOrganization, s.listProjects), absentFromOTF)
	s.route("POST organizations/{org}/projects", with(s.findOrganization, s.createProject), absentFromOTF)
	s.route("GET projects/{id}", with(find, s.readProject), absentFromOTF)
	s.route("PATCH projects/{id}", with(find, s.updateProject), absentFromOTF)
	s.route("DELETE projects/{id}", with(find, s.deleteProject), absentFromOTF)
}

func (s *Server) addProject(p *project) {
	s.projects[p.id] = p
	p.org.projects = append(p.org.projects, p)
}

func (s *Server) listProjects(c *call, org *organization) (*reply, error) {
	wanted, err := c.includes("effective_tag_bindings", "organization")
	if err = firstError(err, c.checkTagInclude(wanted)); err != nil {
		return nil, err
	}
	tagged := c.tagFilter()
	projects := filtered(org.projects, func(p *project) bool { return c.matchesName(p.name) && tagged.matches(p.bindings) })
	slices.SortStableFunc(projects, func(a, b *project) int { return strings.Compare(a.name, b.name) })
	if c.query.Get("sort") == "-name" {
		slices.Reverse(projects)
	}
	page, doc, err := paginate(c, projects)
	if err != nil {
		return nil, err
	}
	doc.Data = mapped(page, func(p *project) resource { return s.renderProjectWith(p, wanted, &doc.Included) })
	return doc.reply(), nil
}

func (s *Server) readProject(c *call, p *project) (*reply, error) {
	wanted, err := c.includes("effective_tag_bindings", "organization")
	if err = firstError(err, c.checkTagInclude(wanted)); err != nil {
		return nil, err
	}
	var included []resource
	data := s.renderProjectWith(p, wanted, &included)
	return one(data, included...), nil
}

func (s *Server) createProject(c *call, org *organization) (*reply, error) {
	p := &project{record: newRecord("prj"), owned: owned{org}}
	if err := s.changeProject(c, p); err != nil {
		return nil, err
	}
	s.addProject(p)
	return created(s.renderProject(p)), nil
}

func (s *Server) updateProject(c *call, p *project) (*reply, error) {
	if err := s.changeProject(c, p); err != nil {
		return nil, err
	}
	return one(s.renderProject(p)), nil
}

func (s *Server) changeProject(c *call, p *project) error {
	data, err := decodeOne[projectInput](c, "projects")
	if err != nil {
		return err
	}
	in, next := data.Attributes, p.projectSettings
	in.Name.update(&next.name)
	in.Description.updateOrClear(&next.description)
	in.AutoDestroyDuration.updateOrClear(&next.autoDestroyDuration)
	if !projectNameForm.MatchString(next.name) {
		return invalid("name", "Name must be 3 to 40 letters, numbers, inner spaces, hyphens or underscores")
	}
	next.execution, err = s.changeExecution(p.org, next.execution, executionChange{in.Mode, in.PoolID, in.Overwrites.Mode, in.Overwrites.Pool})
	err = firstError(err,
		checkUnique(p.org.projects, p, next.name, func(o *project) string { return o.name }),
		checkLength("description", next.description, 256),
		checkActivityDuration(in.AutoDestroyDuration),
		s.replaceLinkedBindings(&next.bindings, data.Related))
	if err != nil {
		return err
	}
	if pool := next.execution.pool; pool != nil && pool != p.execution.pool && !pool.admitsProject(p) {
		return invalid("default-agent-pool-id", "Agent pool is not available to this project")
	}
	p.projectSettings = next
	return nil
}

func (s *Server) deleteProject(_ *call, p *project) (*reply, error) {
	if p == p.org.defaultProject {
		return nil, unprocessable("The default project cannot be deleted")
	}
	if slices.ContainsFunc(p.org.workspaces, func(w *workspace) bool { return w.project == p }) {
		return nil, unprocessable("Project cannot be deleted while it contains workspaces")
	}
	for _, pool := range p.org.agentPools {
		pool.allowedProjects = without(pool.allowedProjects, p)
	}
	for _, set := range p.org.variableSets {
		if set.projects = without(set.projects, p); set.parent == p {
			s.removeVariableSet(set)
		}
	}
	s.removeGrantsTo(p.id)
	p.org.projects = without(p.org.projects, p)
	delete(s.projects, p.id)
	return noContent(), nil
}

var projectPermissions = granted("read update destroy create-workspace move-workspace read-teams manage-teams manage-tags manage-varsets")

func (s *Server) renderProject(p *project) resource {
	effective := p.effectiveExecution()
	var overwrites map[string]bool
	if !s.quirks.NoSettingOverwrites {
		overwrites = map[string]bool{"default-execution-mode": p.execution.own(), "default-agent-pool": p.execution.own()}
	}
	return resource{
		ID: p.id, Type: "projects", Links: selfLink("/projects/" + p.id),
		Attributes: encode(struct {
			Name                string          `json:"name"`
			Description         *string         `json:"description"`
			CreatedAt           timestamp       `json:"created-at"`
			AutoDestroyDuration *string         `json:"auto-destroy-activity-duration"`
			Mode                string          `json:"default-execution-mode"`
			Overwrites          map[string]bool `json:"setting-overwrites,omitempty"`
			Permissions         json.RawMessage `json:"permissions"`
		}{p.name, nullable(p.description), p.createdAt, nullable(p.autoDestroyDuration), effective.mode, overwrites, projectPermissions}),
		Relationships: relationships{
			"organization":           toOne("organizations", p.org.name),
			"default-agent-pool":     toOne("agent-pools", idOf(effective.pool)),
			"tag-bindings":           related("/projects/" + p.id + "/tag-bindings"),
			"effective-tag-bindings": related("/projects/" + p.id + "/effective-tag-bindings"),
		},
	}
}

func (s *Server) renderProjectWith(p *project, wanted map[string]bool, included *[]resource) resource {
	r := s.renderProject(p)
	if wanted["effective_tag_bindings"] {
		r.Relationships["effective-tag-bindings"] = toMany("effective-tag-bindings", p.bindings)
		*included = append(*included, mapped(p.bindings, renderEffectiveBinding)...)
	}
	if wanted["organization"] {
		*included = append(*included, s.renderOrganization(p.org))
	}
	return r
}
