package core

import (
	"net/http"
	"regexp"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	categoryTerraform = "terraform"
	categoryEnv       = "env"
	maxVariableBytes  = 256 << 10
)

var variableKeyForm = regexp.MustCompile(`^[^\s=\x00]+$`)

// Variable belongs to a workspace or a variable set.
type Variable struct {
	kernel.Record
	parent                             VariableParent
	Name, value, description, Category string
	HCL, sensitive                     bool
	versionID                          string
}

// VariableList holds a parent's variables, which are reached only through it.
type VariableList []*Variable

// VariableParent is a workspace or a variable set.
type VariableParent interface {
	rights.Scoped
	OwnVariables() *VariableList
	// DescribeVariable adds the links that lead from a variable to this parent.
	DescribeVariable(r *jsonapi.Resource)
	// CheckVariable applies the parent's own rules to a variable about to be saved.
	CheckVariable(v *Variable) error
}

// OwnVariables implements VariableParent.
func (w *Workspace) OwnVariables() *VariableList { return &w.variables }

// CheckVariable implements VariableParent.
func (w *Workspace) CheckVariable(*Variable) error { return nil }

// DescribeVariable implements VariableParent.
func (w *Workspace) DescribeVariable(r *jsonapi.Resource) {
	r.Relationships = jsonapi.Relationships{
		"configurable": jsonapi.ToOne("workspaces", w.ID), "workspace": jsonapi.ToOne("workspaces", w.ID),
	}
	r.Links = jsonapi.SelfLink("/workspaces/" + w.ID + "/vars/" + r.ID)
}

// VariableInput is what a request says about a variable.
type VariableInput struct {
	Key         jsonapi.Field[string] `json:"key"`
	Value       jsonapi.Field[string] `json:"value"`
	Description jsonapi.Field[string] `json:"description"`
	Category    jsonapi.Field[string] `json:"category"`
	HCL         jsonapi.Field[bool]   `json:"hcl"`
	Sensitive   jsonapi.Field[bool]   `json:"sensitive"`
}

func (s *Service) registerVariables() {
	VariableRoutesUnder(s, "workspaces/{id}/vars", s.FindWorkspace, rights.ReadVariables, rights.WriteVariables, AllAtOnce)
	s.Route("PATCH workspaces/{id}/relationships/vars", rights.WriteVariables, kernel.With(s.FindWorkspace, s.updateVariables))
	s.Route("GET workspaces/{id}/all-vars", rights.ReadVariables,
		kernel.With(s.FindWorkspace, func(_ *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
			return jsonapi.Unpaged(s.winningVariables(w, nil), s.RenderVariable), nil
		}))
	s.registerDeprecatedVariables()
}

type variableParentPointer[T any] interface {
	*T
	VariableParent
}

// ListForm is how a kind of parent lists its variables.
type ListForm int

// The forms of list.
const (
	AllAtOnce ListForm = iota
	InPages
)

// VariableRoutesUnder serves the variables of a kind of parent below path, to those who hold the rights to read and to write them.
func VariableRoutesUnder[T any, P variableParentPointer[T]](
	s *Service, path string, findParent kernel.Finder[T], read, write rights.Set, form ListForm,
) {
	find := func(c *kernel.Call) *Variable {
		if parent := findParent(c); parent != nil {
			return P(parent).OwnVariables().withID(c.PathValue("var"))
		}
		return nil
	}
	s.Route("GET "+path, read, kernel.With[T, P](findParent, func(c *kernel.Call, parent *T) (*jsonapi.Reply, error) {
		if form == InPages {
			return kernel.Paged(c, *P(parent).OwnVariables(), s.RenderVariable)
		}
		return jsonapi.Unpaged(*P(parent).OwnVariables(), s.RenderVariable), nil
	}))
	s.Route("POST "+path, write, kernel.With[T, P](findParent, func(c *kernel.Call, parent *T) (*jsonapi.Reply, error) {
		return s.createVariable(c, P(parent))
	}))
	s.Route("GET "+path+"/{var}", read, kernel.Show(find, s.RenderVariable))
	s.Route("PATCH "+path+"/{var}", write, kernel.With(find, s.updateVariable))
	s.Route("DELETE "+path+"/{var}", write, kernel.With(find, s.deleteVariable))
}

func (l VariableList) withID(id string) *Variable {
	return lists.First(l, func(v *Variable) bool { return v.ID == id })
}

func (s *Service) createVariable(c *kernel.Call, parent VariableParent) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[VariableInput](c, "vars")
	if err != nil {
		return nil, err
	}
	v, err := s.AddVariable(parent, data.Attributes)
	if err != nil {
		return nil, err
	}
	return jsonapi.Created(s.RenderVariable(v)), nil
}

// AddVariable validates a new variable and gives it to its parent.
func (s *Service) AddVariable(parent VariableParent, in VariableInput) (*Variable, error) {
	v := &Variable{Record: kernel.NewRecord("var"), parent: parent}
	if err := s.changeVariable(v, in); err != nil {
		return nil, err
	}
	list := parent.OwnVariables()
	*list = append(*list, v)
	return v, nil
}

func (s *Service) updateVariable(c *kernel.Call, v *Variable) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[VariableInput](c, "vars")
	if err != nil {
		return nil, err
	}
	if err := s.changeVariable(v, data.Attributes); err != nil {
		return nil, err
	}
	return jsonapi.One(s.RenderVariable(v)), nil
}

// updateVariables changes several variables, or none if any change is refused.
func (s *Service) updateVariables(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	items, err := kernel.DecodeMany[VariableInput](c, "vars")
	if err != nil {
		return nil, err
	}
	before := w.variables
	w.variables = lists.Map(before, func(v *Variable) *Variable { return new(*v) })
	for _, item := range items {
		v := w.variables.withID(item.ID)
		if err = jsonapi.ErrNotFound; v != nil {
			err = s.changeVariable(v, item.Attributes)
		}
		if err != nil {
			w.variables = before
			return nil, err
		}
	}
	return jsonapi.NoContent(), nil
}

func (s *Service) changeVariable(v *Variable, in VariableInput) error {
	next := *v
	in.Key.Update(&next.Name)
	in.Value.UpdateOrClear(&next.value)
	in.Description.UpdateOrClear(&next.description)
	in.Category.Update(&next.Category)
	in.HCL.Update(&next.HCL)
	in.Sensitive.Update(&next.sensitive)
	err := jsonapi.FirstError(
		jsonapi.CheckPresent("key", next.Name),
		jsonapi.CheckLength("key", next.Name, 128),
		jsonapi.CheckLength("description", next.description, 512),
		jsonapi.CheckOneOf("category", next.Category, categoryTerraform, categoryEnv),
		s.checkSensitiveChange(v, &next, in),
		v.parent.CheckVariable(&next),
	)
	clashes := func(other *Variable) bool {
		return other != v && other.Name == next.Name && (other.Category == next.Category || s.Quirks.UniqueKeysAcrossCategories)
	}
	switch {
	case err != nil:
		return err
	case !variableKeyForm.MatchString(next.Name) && !s.Dialect.UncheckedVariableKeys:
		return jsonapi.Invalid("key", "Key cannot contain spaces or equals signs")
	case len(next.value) > maxVariableBytes:
		return jsonapi.TooLong("value", maxVariableBytes)
	case slices.ContainsFunc(*v.parent.OwnVariables(), clashes):
		return jsonapi.Taken("key")
	}
	next.versionID = kernel.RandomText(40)
	*v = next
	return nil
}

func (s *Service) checkSensitiveChange(v, next *Variable, in VariableInput) error {
	switch {
	case !v.sensitive:
		return nil
	case !next.sensitive:
		return jsonapi.Invalid("sensitive", "Sensitive cannot be changed from true to false on saved records")
	case next.Name != v.Name, s.Dialect.FreezesSensitiveVariables && in.Key.Given():
		return jsonapi.Invalid("key", "Key cannot be updated for a sensitive variable")
	case next.HCL != v.HCL && (s.Quirks.FreezeSensitiveVariables || s.Dialect.FreezesSensitiveVariables):
		return jsonapi.Invalid("hcl", "HCL cannot be updated for a sensitive variable")
	case next.description != v.description && s.Quirks.FreezeSensitiveVariables:
		return jsonapi.Invalid("description", "Description cannot be updated for a sensitive variable")
	}
	return nil
}

func (s *Service) deleteVariable(_ *kernel.Call, v *Variable) (*jsonapi.Reply, error) {
	list := v.parent.OwnVariables()
	*list = lists.Without(*list, v)
	if s.Dialect.VariableDeleteAnswersOK {
		return &jsonapi.Reply{Status: http.StatusOK}, nil
	}
	return jsonapi.NoContent(), nil
}

// RenderVariable withholds a sensitive value.
func (s *Service) RenderVariable(v *Variable) jsonapi.Resource {
	value := &v.value
	if v.sensitive {
		if value = nil; s.Dialect.BlankSensitiveValues {
			value = new("")
		}
	}
	r := jsonapi.Resource{ID: v.ID, Type: "vars", Attributes: jsonapi.Encode(struct {
		Key         string            `json:"key"`
		Value       *string           `json:"value"`
		Description *string           `json:"description"`
		Category    string            `json:"category"`
		HCL         bool              `json:"hcl"`
		Sensitive   bool              `json:"sensitive"`
		VersionID   string            `json:"version-id"`
		CreatedAt   jsonapi.Timestamp `json:"created-at"`
	}{v.Name, value, jsonapi.Nullable(v.description), v.Category, v.HCL, v.sensitive, v.versionID, v.CreatedAt})}
	v.parent.DescribeVariable(&r)
	return r
}
