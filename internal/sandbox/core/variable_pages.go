package core

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// PagedVariableRoutesUnder is VariableRoutesUnder for a parent whose list comes in pages, and whose variables take one right.
func PagedVariableRoutesUnder[T any, P variableParentPointer[T]](s *Service, path string, findParent kernel.Finder[T], need rights.Set) {
	find := func(c *kernel.Call) *Variable {
		if parent := findParent(c); parent != nil {
			return P(parent).OwnVariables().withID(c.PathValue("var"))
		}
		return nil
	}
	s.Route("GET "+path, need, kernel.With[T, P](findParent, func(c *kernel.Call, parent *T) (*jsonapi.Reply, error) {
		return kernel.Paged(c, *P(parent).OwnVariables(), s.RenderVariable)
	}))
	s.Route("POST "+path, need, kernel.With[T, P](findParent, func(c *kernel.Call, parent *T) (*jsonapi.Reply, error) {
		return s.createVariable(c, P(parent))
	}))
	s.Route("GET "+path+"/{var}", need, kernel.Show(find, s.RenderVariable))
	s.Route("PATCH "+path+"/{var}", need, kernel.With(find, s.updateVariable))
	s.Route("DELETE "+path+"/{var}", need, kernel.With(find, s.deleteVariable))
}
