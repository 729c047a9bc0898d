package sandbox

import (
	"net/http"
	"regexp"
	"slices"
)

const (
	categoryTerraform = "terraform"
	categoryEnv       = "env"
	maxVariableBytes  = 256 << 10
)

var variableKeyForm = regexp.MustCompile(`^[^\s=\x00]+$`)

type variable struct {
	record
	parent                             variableParent
	name, value, description, category string
	hcl, sensitive                     bool
	versionID                          string
}

type variableList []*variable

// variableParent is a workspace or a variable set.
type variableParent interface {
	variableList() *variableList
	// describeVariable adds the links that lead from a variable to this parent.
	describeVariable(r *resource)
	// checkVariable applies the parent's own rules to a variable about to be saved.
	checkVariable(v *variable) error
}

func (w *workspace) variableList() *variableList   { return &w.variables }
func (w *workspace) checkVariable(*variable) error { return nil }

func (w *workspace) describeVariable(r *resource) {
	r.Relationships = relationships{"configurable": toOne("workspaces", w.id), "workspace": toOne("workspaces", w.id)}
	r.Links = selfLink("/workspaces/" + w.id + "/vars/" + r.ID)
}

type variableInput struct {
	Key         field[string] `json:"key"`
	Value       field[string] `json:"value"`
	Description field[string] `json:"description"`
	Category    field[string] `json:"category"`
	HCL         field[bool]   `json:"hcl"`
	Sensitive   field[bool]   `json:"sensitive"`
}

func (s *Server) variableRoutes() {
	s.variableRoutesUnder("workspaces/{id}/vars", func(c *call) variableParent {
		if w := s.findWorkspace(c); w != nil {
			return w
		}
		return nil
	})
	s.route("PATCH workspaces/{id}/relationships/vars", with(s.findWorkspace, s.updateVariables), absentFromOTF)
}

func (s *Server) variableRoutesUnder(path string, findParent func(*call) variableParent) {
	find := func(c *call) *variable {
		if parent := findParent(c); parent != nil {
			return parent.variableList().withID(c.PathValue("var"))
		}
		return nil
	}
	s.route("GET "+path, func(c *call) (*reply, error) {
		if parent := findParent(c); parent != nil {
			return unpaged(*parent.variableList(), s.renderVariable), nil
		}
		return nil, errNotFound
	})
	s.route("POST "+path, func(c *call) (*reply, error) {
		if parent := findParent(c); parent != nil {
			return s.createVariable(c, parent)
		}
		return nil, errNotFound
	})
	s.route("GET "+path+"/{var}", show(find, s.renderVariable))
	s.route("PATCH "+path+"/{var}", with(find, s.updateVariable))
	s.route("DELETE "+path+"/{var}", with(find, s.deleteVariable))
}

func (l variableList) withID(id string) *variable {
	return first(l, func(v *variable) bool { return v.id == id })
}

func (s *Server) createVariable(c *call, parent variableParent) (*reply, error) {
	data, err := decodeOne[variableInput](c, "vars")
	if err != nil {
		return nil, err
	}
	v, err := s.addVariable(parent, data.Attributes)
	if err != nil {
		return nil, err
	}
	return created(s.renderVariable(v)), nil
}

func (s *Server) addVariable(parent variableParent, in variableInput) (*variable, error) {
	v := &variable{record: newRecord("var"), parent: parent}
	if err := s.changeVariable(v, in); err != nil {
		return nil, err
	}
	list := parent.variableList()
	*list = append(*list, v)
	return v, nil
}

func (s *Server) updateVariable(c *call, v *variable) (*reply, error) {
	data, err := decodeOne[variableInput](c, "vars")
	if err != nil {
		return nil, err
	}
	if err := s.changeVariable(v, data.Attributes); err != nil {
		return nil, err
	}
	return one(s.renderVariable(v)), nil
}

// updateVariables changes several variables, or none if any change is refused.
func (s *Server) updateVariables(c *call, w *workspace) (*reply, error) {
	items, err := decodeMany[variableInput](c, "vars")
	if err != nil {
		return nil, err
	}
	before := w.variables
	w.variables = mapped(before, func(v *variable) *variable { return new(*v) })
	for _, item := range items {
		v := w.variables.withID(item.ID)
		if err = errNotFound; v != nil {
			err = s.changeVariable(v, item.Attributes)
		}
		if err != nil {
			w.variables = before
			return nil, err
		}
	}
	return noContent(), nil
}

func (s *Server) changeVariable(v *variable, in variableInput) error {
	next := *v
	in.Key.update(&next.name)
	in.Value.updateOrClear(&next.value)
	in.Description.updateOrClear(&next.description)
	in.Category.update(&next.category)
	in.HCL.update(&next.hcl)
	in.Sensitive.update(&next.sensitive)
	err := firstError(
		checkPresent("key", next.name),
		checkLength("key", next.name, 128),
		checkLength("description", next.description, 512),
		checkOneOf("category", next.category, categoryTerraform, categoryEnv),
		s.checkSensitiveChange(v, &next, in),
		v.parent.checkVariable(&next),
	)
	clashes := func(other *variable) bool {
		return other != v && other.name == next.name && (other.category == next.category || s.quirks.UniqueKeysAcrossCategories)
	}
	switch {
	case err != nil:
		return err
	case !variableKeyForm.MatchString(next.name) && !s.quirks.OTF:
		return invalid("key", "Key cannot contain spaces or equals signs")
	case len(next.value) > maxVariableBytes:
		return tooLong("value", maxVariableBytes)
	case slices.ContainsFunc(*v.parent.variableList(), clashes):
		return taken("key")
	}
	next.versionID = randomText(40)
	*v = next
	return nil
}

func (s *Server) checkSensitiveChange(v, next *variable, in variableInput) error {
	switch {
	case !v.sensitive:
		return nil
	case !next.sensitive:
		return invalid("sensitive", "Sensitive cannot be changed from true to false on saved records")
	case next.name != v.name, s.quirks.OTF && in.Key.given():
		return invalid("key", "Key cannot be updated for a sensitive variable")
	case next.category != v.category:
		return invalid("category", "Category cannot be updated for a sensitive variable")
	case next.hcl != v.hcl && (s.quirks.FreezeSensitiveVariables || s.quirks.OTF):
		return invalid("hcl", "HCL cannot be updated for a sensitive variable")
	case next.description != v.description && s.quirks.FreezeSensitiveVariables:
		return invalid("description", "Description cannot be updated for a sensitive variable")
	}
	return nil
}

func (s *Server) deleteVariable(_ *call, v *variable) (*reply, error) {
	list := v.parent.variableList()
	*list = without(*list, v)
	if s.quirks.OTF {
		return &reply{status: http.StatusOK}, nil
	}
	return noContent(), nil
}

func (s *Server) renderVariable(v *variable) resource {
	value := &v.value
	if v.sensitive {
		if value = nil; s.quirks.OTF {
			value = new("")
		}
	}
	r := resource{ID: v.id, Type: "vars", Attributes: encode(struct {
		Key         string    `json:"key"`
		Value       *string   `json:"value"`
		Description *string   `json:"description"`
		Category    string    `json:"category"`
		HCL         bool      `json:"hcl"`
		Sensitive   bool      `json:"sensitive"`
		VersionID   string    `json:"version-id"`
		CreatedAt   timestamp `json:"created-at"`
	}{v.name, value, nullable(v.description), v.category, v.hcl, v.sensitive, v.versionID, v.createdAt})}
	v.parent.describeVariable(&r)
	return r
}
