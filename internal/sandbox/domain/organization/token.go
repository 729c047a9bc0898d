package organization

import (
	"net/http"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

func (s routes) registerOrganizationTokens() {
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		s.Route(method+" organizations/{org}/authentication-token", rights.Own, kernel.With(s.FindOrganization, s.serveOrganizationToken))
	}
}

func (s routes) serveOrganizationToken(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	owner := core.TokenOwner{
		ID: org.ID, Org: org, NewCaller: org.TokenCaller, Authorize: func(c *kernel.Call) error { return c.Demand(rights.Own, org) },
	}
	switch kind := c.Query.Get("token"); kind {
	case "":
	case "audit-trails":
		if err := org.Require(auditFeature); err != nil {
			return nil, err
		}
		owner.ID, owner.NewCaller = org.ID+"/"+kind, func() *kernel.Caller { return auditor(org) }
	default:
		return nil, jsonapi.BadRequest("The token parameter must be audit-trails")
	}
	return s.ServeSoleToken(c, owner, lists.Head(s.TokensOf(owner.ID)))
}

// auditor holds no right, and so reads only the trail, which is open to any of the organization's own tokens.
func auditor(org *core.Organization) *kernel.Caller {
	caller := org.TokenCaller()
	caller.Rights = rights.Everywhere(0)
	return caller
}

func (s routes) registerUserTokens() {
	s.Route("GET users/{id}/authentication-tokens", rights.AnyToken, kernel.With(s.FindUser, s.listUserTokens), kernel.UserOnly)
	s.Route("POST users/{id}/authentication-tokens", rights.AnyToken, kernel.With(s.FindUser, s.createUserToken), kernel.UserOnly)
}

func (s routes) listUserTokens(c *kernel.Call, u *kernel.User) (*jsonapi.Reply, error) {
	if c.Caller.User != u {
		return jsonapi.EmptyList(), nil
	}
	return kernel.PagedOnRequest(c, s.TokensOf(u.ID), s.RenderToken)
}

func (s routes) createUserToken(c *kernel.Call, u *kernel.User) (*jsonapi.Reply, error) {
	owner := core.TokenOwner{
		ID: u.ID, NewCaller: func() *kernel.Caller { return s.PersonCaller(u) },
		Authorize: func(c *kernel.Call) error {
			if c.Caller.User != u {
				return jsonapi.ErrDenied
			}
			return nil
		},
	}
	in, err := core.DecodeToken(c)
	if err = jsonapi.FirstError(owner.Authorize(c), err); err != nil {
		return nil, err
	}
	return s.CreateToken(c, owner, in), nil
}
