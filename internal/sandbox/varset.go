package sandbox

import (
	"net/http"
	"slices"
)

type variableSet struct {
	record
	owned
	// parent is nil when the organization owns the set.
	parent            *project
	updatedAt         timestamp
	name, description string
	global, priority  bool
	workspaces        []*workspace
	projects          []*project
	stacks            []*stack
	variables         variableList
}

// stack is only something that a variable set can be attached to.
type stack struct {
	record
	owned
}

// AddStack makes a stack in the default organization, and returns its ID.
func (s *Server) AddStack() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	added := &stack{newRecord("st"), owned{s.organizationNamed(Organization)}}
	s.stacks[added.id] = added
	return added.id
}

func (v *variableSet) variableList() *variableList { return &v.variables }

func (v *variableSet) describeVariable(r *resource) {
	r.Relationships = relationships{"varset": toOne("varsets", v.id)}
	r.Links = selfLink("/varsets/" + v.id + "/relationships/vars/" + r.ID)
}

func (v *variableSet) checkVariable(candidate *variable) error {
	clashes := func(other *variable) bool {
		return other.name == candidate.name && other.category == candidate.category
	}
	for _, other := range v.org.variableSets {
		if v.global && other.global && other.id != v.id && slices.ContainsFunc(other.variables, clashes) {
			return invalid("key", "Key conflicts with a variable of the global variable set "+other.name)
		}
	}
	return nil
}

func (s *Server) variableSetRoutes() {
	find := byID(s.variableSets)
	s.route("GET organizations/{org}/varsets", with(s.findOrganization, func(c *call, org *organization) (*reply, error) {
		return s.listVariableSets(c, org.variableSets)
	}))
	s.route("GET workspaces/{id}/varsets", with(s.findWorkspace, func(c *call, w *workspace) (*reply, error) {
		return s.listVariableSets(c, w.variableSets())
	}))
	s.route("GET projects/{id}/varsets", with(byID(s.projects), func(c *call, p *project) (*reply, error) {
		return s.listVariableSets(c, filtered(p.org.variableSets, func(v *variableSet) bool { return v.global || v.parent == p || slices.Contains(v.projects, p) }))
	}), absentFromOTF)
	s.route("GET workspaces/{id}/all-vars", with(s.findWorkspace, func(_ *call, w *workspace) (*reply, error) {
		return unpaged(winningVariables(w, nil), s.renderVariable), nil
	}), absentFromOTF)
	s.route("POST organizations/{org}/varsets", with(s.findOrganization, s.createVariableSet))
	s.route("GET varsets/{id}", with(find, func(c *call, v *variableSet) (*reply, error) {
		included, err := s.includedWithVariableSets(c, v)
		return one(renderVariableSet(v), included...), err
	}))
	s.route("PATCH varsets/{id}", with(find, s.updateVariableSet))
	s.route("DELETE varsets/{id}", with(find, func(_ *call, v *variableSet) (*reply, error) {
		s.removeVariableSet(v)
		return noContent(), nil
	}))
	for _, method := range []string{http.MethodPost, http.MethodDelete} {
		s.route(method+" varsets/{id}/relationships/workspaces", with(find, func(c *call, v *variableSet) (_ *reply, err error) {
			next := *v
			if next.workspaces, err = editMembers(c, v.workspaces, "workspaces", v.org, s.workspaces); err != nil {
				return nil, err
			}
			return noContent(), v.commit(next)
		}))
		s.route(method+" varsets/{id}/relationships/projects", with(find, func(c *call, v *variableSet) (_ *reply, err error) {
			next := *v
			if next.projects, err = editMembers(c, v.projects, "projects", v.org, s.projects); err != nil {
				return nil, err
			}
			return noContent(), v.commit(next)
		}), absentFromOTF)
	}
	s.variableRoutesUnder("varsets/{id}/relationships/vars", func(c *call) variableParent {
		if v := find(c); v != nil {
			return v
		}
		return nil
	})
}

func (s *Server) listVariableSets(c *call, sets []*variableSet) (*reply, error) {
	if s.quirks.OTF {
		return unpaged(sets, renderVariableSet), nil
	}
	page, doc, err := paginate(c, filtered(sets, func(v *variableSet) bool { return containsFold(v.name, c.query.Get("q")) }))
	if err != nil {
		return nil, err
	}
	doc.Data = mapped(page, renderVariableSet)
	doc.Included, err = s.includedWithVariableSets(c, page...)
	return doc.reply(), err
}

func (s *Server) includedWithVariableSets(c *call, sets ...*variableSet) ([]resource, error) {
	wanted, err := c.includes("vars", "workspaces", "projects", "stacks")
	var included []resource
	for _, v := range sets {
		if wanted["vars"] {
			included = append(included, mapped(v.variables, s.renderVariable)...)
		}
		if wanted["workspaces"] {
			included = append(included, mapped(v.workspaces, s.renderWorkspace)...)
		}
		if wanted["projects"] {
			included = append(included, mapped(v.projects, s.renderProject)...)
		}
	}
	return included, err
}

type variableSetInput struct {
	Name        field[string] `json:"name"`
	Description field[string] `json:"description"`
	Global      field[bool]   `json:"global"`
	Priority    field[bool]   `json:"priority"`
}

func (s *Server) createVariableSet(c *call, org *organization) (*reply, error) {
	data, err := decodeOne[variableSetInput](c, "varsets")
	parent, parentErr := s.variableSetParent(org, data.Related)
	variables, variablesErr := linkedMany[variableInput](data.Related, "vars", "vars")
	v := &variableSet{record: newRecord("varset"), owned: owned{org}, parent: parent}
	if err = firstError(err, parentErr, variablesErr, s.changeVariableSet(v, data)); err != nil {
		return nil, err
	}
	for _, item := range variables {
		if _, err := s.addVariable(v, item.Attributes); err != nil {
			return nil, err
		}
	}
	s.variableSets[v.id] = v
	org.variableSets = append(org.variableSets, v)
	return created(renderVariableSet(v)), nil
}

func (s *Server) variableSetParent(org *organization, l linkages) (*project, error) {
	parent, err := l.linked("parent")
	if err != nil || parent.ID == "" || parent.Type == "organizations" && s.organizationNamed(parent.ID) == org {
		return nil, err
	}
	if p := s.projects[parent.ID]; p != nil && p.org == org && parent.Type == "projects" {
		return p, nil
	}
	return nil, invalid("parent", "Parent must be the organization or one of its projects")
}

func (s *Server) updateVariableSet(c *call, v *variableSet) (*reply, error) {
	data, err := decodeOne[variableSetInput](c, "varsets")
	parent, parentErr := s.variableSetParent(v.org, data.Related)
	if err = firstError(err, parentErr); err != nil {
		return nil, err
	}
	if !isNull(data.Related["parent"].Data) && parent != v.parent {
		return nil, invalid("parent", "Parent cannot be changed")
	}
	err = s.changeVariableSet(v, data)
	return one(renderVariableSet(v)), err
}

func (s *Server) changeVariableSet(v *variableSet, data payload[variableSetInput]) error {
	in, next := data.Attributes, *v
	in.Name.update(&next.name)
	in.Description.updateOrClear(&next.description)
	in.Global.update(&next.global)
	if !s.quirks.OTF {
		in.Priority.update(&next.priority)
	}
	err := firstError(
		checkPresent("name", next.name),
		checkUnique(v.org.variableSets, v, next.name, func(o *variableSet) string { return o.name }),
		replaceLinked(&next.workspaces, data.Related, "workspaces", "workspaces", v.org, s.workspaces),
		replaceLinked(&next.projects, data.Related, "projects", "projects", v.org, s.projects),
		replaceLinked(&next.stacks, data.Related, "stacks", "stacks", v.org, s.stacks),
		firstError(mapped(next.variables, next.checkVariable)...),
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
			return invalid("global", "A variable set that a project owns cannot be global")
		}
		if slices.ContainsFunc(next.projects, func(p *project) bool { return p != v.parent }) ||
			slices.ContainsFunc(next.workspaces, func(w *workspace) bool { return w.project != v.parent && !slices.Contains(v.workspaces, w) }) {
			return unprocessable("A variable set that a project owns applies only within that project")
		}
	}
	next.updatedAt = now()
	*v = next
	return nil
}

func (s *Server) removeVariableSet(v *variableSet) {
	delete(s.variableSets, v.id)
	v.org.variableSets = without(v.org.variableSets, v)
}

func renderVariableSet(v *variableSet) resource {
	parent := toOne("organizations", v.org.name)
	if v.parent != nil {
		parent = toOne("projects", v.parent.id)
	}
	return resource{
		ID: v.id, Type: "varsets", Links: selfLink("/varsets/" + v.id),
		Attributes: encode(struct {
			Name           string    `json:"name"`
			Description    *string   `json:"description"`
			Global         bool      `json:"global"`
			Priority       bool      `json:"priority"`
			UpdatedAt      timestamp `json:"updated-at"`
			VariableCount  int       `json:"var-count"`
			WorkspaceCount int       `json:"workspace-count"`
			ProjectCount   int       `json:"project-count"`
		}{v.name, nullable(v.description), v.global, v.priority, v.updatedAt, len(v.variables), len(v.workspaces), len(v.projects)}),
		Relationships: relationships{
			"organization": toOne("organizations", v.org.name), "parent": parent, "vars": toMany("vars", v.variables),
			"workspaces": toMany("workspaces", v.workspaces), "projects": toMany("projects", v.projects), "stacks": toMany("stacks", v.stacks),
		},
	}
}
