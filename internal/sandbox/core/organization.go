package core

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// Organization owns every other object, apart from users.
type Organization struct {
	kernel.Record
	organizationSettings
	// Founder is the user who created the organization, and so its first owner.
	Founder *kernel.User

	subscription   *subscription
	defaultProject *Project

	// flatTagIDs gives each flat tag name one ID throughout the organization.
	flatTagIDs map[string]string
}

// CreateOrganization backs the method of sandbox.Server, where it is described.
func (s *Service) CreateOrganization(name string) {
	s.Lock()
	defer s.Unlock()
	if s.OrganizationNamed(name) != nil {
		return
	}
	org := newOrganization(s.Owner)
	org.Name, org.email = name, s.Owner.Email
	s.addOrganization(org)
}

func newOrganization(founder *kernel.User) *Organization {
	return &Organization{
		Record: kernel.NewRecord("org"), organizationSettings: defaultOrganizationSettings, Founder: founder, flatTagIDs: map[string]string{},
	}
}

func (s *Service) addOrganization(org *Organization) {
	s.subscribe(org, fullPlan, subscriptionTerms{})
	org.defaultProject = &Project{
		Record: kernel.NewRecord("prj"), Owned: Owned{Org: org}, projectSettings: projectSettings{Name: "Default Project"},
	}
	s.Projects.Add(org.defaultProject)
	s.Organizations.Add(org)
}

// OrganizationNamed ignores letter case, and returns nil for an unknown name.
func (s *Service) OrganizationNamed(name string) *Organization {
	return lists.Head(s.accounts.organizationsByName.Of(strings.ToLower(name)))
}

// FindOrganization finds the organization that the path's {org} names.
func (s *Service) FindOrganization(c *kernel.Call) *Organization {
	return s.OrganizationNamed(c.PathValue("org"))
}

func (s *Service) registerOrganizations() {
	s.accounts.organizationsByName = kernel.IndexBy(&s.Organizations, func(org *Organization) string { return strings.ToLower(org.Name) })
	s.registerSubscriptions()

	s.Route("GET organizations", rights.AnyToken, s.listOrganizations, kernel.RunReadable)
	s.Route("POST organizations", rights.AnyToken, s.createOrganization, kernel.UserOnly)
	s.Route("GET organizations/{org}", rights.Member, kernel.With(s.FindOrganization, s.readOrganization))
	for _, method := range []string{http.MethodPatch, http.MethodPut} {
		s.Route(method+" organizations/{org}", rights.Own, kernel.With(s.FindOrganization, s.updateOrganization), kernel.NotOrgToken)
	}
	s.Route("DELETE organizations/{org}", rights.Own, kernel.With(s.FindOrganization, s.Organizations.ServeDelete), kernel.NotOrgToken)
}

func (org *Organization) matches(query url.Values) bool {
	if q := query.Get("q"); q != "" {
		return kernel.ContainsFold(org.Name, q) || kernel.ContainsFold(org.email, q)
	}
	return kernel.ContainsFold(org.Name, query.Get("q[name]")) && kernel.ContainsFold(org.email, query.Get("q[email]"))
}

func (s *Service) listOrganizations(c *kernel.Call) (*jsonapi.Reply, error) {
	page, doc, err := kernel.PaginateOnRequest(c, lists.Filter(s.Organizations.All(), func(org *Organization) bool {
		return c.May(rights.Member, org) && c.Caller.Kind != kernel.ByRun && org.matches(c.Query)
	}))
	if err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, s.renderOrganization)
	doc.Included, err = s.includedWithOrganizations(c, page...)
	return doc.Reply(), err
}

func (s *Service) includedWithOrganizations(c *kernel.Call, all ...*Organization) ([]jsonapi.Resource, error) {
	wanted, err := c.Includes("default_project", "entitlement_set", "subscription")
	var included []jsonapi.Resource
	for _, org := range all {
		if wanted["default_project"] && !s.Dialect.NoProjects {
			included = append(included, s.RenderProject(org.defaultProject))
		}
		if wanted["entitlement_set"] {
			included = append(included, renderEntitlements(org))
		}
		if wanted["subscription"] {
			included = append(included, renderSubscription(org.subscription))
		}
	}
	return included, err
}

func (s *Service) readOrganization(c *kernel.Call, org *Organization) (*jsonapi.Reply, error) {
	included, err := s.includedWithOrganizations(c, org)
	return jsonapi.One(s.renderOrganization(org), included...), err
}

func (s *Service) createOrganization(c *kernel.Call) (*jsonapi.Reply, error) {
	org := newOrganization(c.Caller.User)
	settings, err := s.changedOrganization(c, org)
	if err != nil {
		return nil, err
	}
	org.organizationSettings = settings
	s.addOrganization(org)
	return jsonapi.Created(s.renderOrganization(org), renderEntitlements(org)), nil
}

func (s *Service) updateOrganization(c *kernel.Call, org *Organization) (*jsonapi.Reply, error) {
	settings, err := s.changedOrganization(c, org)
	if err != nil {
		return nil, err
	}
	s.Organizations.Update(org, func() { org.organizationSettings = settings })
	s.Audit(org, "organization", org.ID, "update")
	return jsonapi.One(s.renderOrganization(org)), nil
}
