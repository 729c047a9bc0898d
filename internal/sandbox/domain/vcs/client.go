package vcs

import (
	"net/http"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// client keeps none of its secrets: the API never returns them, and no provider is contacted.
type client struct {
	kernel.Record
	core.Owned
	clientSettings
}

// clientSettings is copied, changed and validated as a whole, so that a refused update changes nothing.
type clientSettings struct {
	provider, httpURL, apiURL string
	name, key, rsaPublicKey   string
	organizationScoped        bool
	projects                  []*core.Project
	poolID                    string
}

func (s *Connections) registerClients() {
	s.orgClients = kernel.Children(&s.Organizations, &s.clients, (*client).Organization)
	s.Organizations.OnAdd(s.addFirstClient)
	s.Projects.OnDelete(func(p *core.Project) {
		for _, oc := range s.orgClients.Of(p.Org) {
			oc.projects = lists.Without(oc.projects, p)
		}
	})

	find := kernel.ByID(&s.clients)
	s.Route("GET organizations/{org}/oauth-clients", rights.Member, kernel.With(s.FindOrganization, s.listClients))
	s.Route("POST organizations/{org}/oauth-clients", rights.ManageVCS, kernel.With(s.FindOrganization, s.createClient))
	s.Route("GET oauth-clients/{id}", rights.Member, kernel.With(find, s.readClient))
	s.Route("PATCH oauth-clients/{id}", rights.ManageVCS, kernel.With(find, s.updateClient))
	s.Route("DELETE oauth-clients/{id}", rights.ManageVCS, kernel.With(find, s.clients.ServeDelete))
	for _, method := range []string{http.MethodPost, http.MethodDelete} {
		s.Route(method+" oauth-clients/{id}/relationships/projects", rights.ManageVCS, kernel.With(find, s.editProjects))
	}
}

// addFirstClient stands in for the connection that a person would make in a browser.
func (s *Connections) addFirstClient(org *core.Organization) {
	oc := &client{Record: kernel.NewRecord("oc"), Owned: core.Owned{Org: org}, clientSettings: clientSettings{
		name: account, provider: "github", httpURL: "https://github.com", apiURL: "https://api.github.com", organizationScoped: true,
	}}
	s.clients.Add(oc)
	s.authorize(oc, false)
}

func (s *Connections) listClients(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	page, doc, pageErr := kernel.PaginateOnRequest(c, s.orgClients.Of(org))
	included, includeErr := s.includedWith(c, page...)
	if err := jsonapi.FirstError(s.checkReader(c, org), pageErr, includeErr); err != nil {
		return nil, err
	}
	doc.Data, doc.Included = lists.Map(page, s.renderClient), included
	return doc.Reply(), nil
}

func (s *Connections) readClient(c *kernel.Call, oc *client) (*jsonapi.Reply, error) {
	included, err := s.includedWith(c, oc)
	return jsonapi.One(s.renderClient(oc), included...), jsonapi.FirstError(s.checkReader(c, oc.Org), err)
}

func (s *Connections) includedWith(c *kernel.Call, clients ...*client) ([]jsonapi.Resource, error) {
	wanted, err := c.Includes("oauth_tokens", "projects")
	var included []jsonapi.Resource
	for _, oc := range clients {
		if wanted["oauth_tokens"] {
			included = append(included, lists.Map(s.clientTokens.Of(oc), renderToken)...)
		}
		if wanted["projects"] {
			included = append(included, lists.Map(kernel.Visible(c, rights.ReadProject, oc.projects), s.RenderProject)...)
		}
	}
	return included, err
}

func (s *Connections) editProjects(c *kernel.Call, oc *client) (*jsonapi.Reply, error) {
	projects, err := core.EditMembers(c, oc.projects, "projects", oc.Org, &s.Projects)
	if err != nil {
		return nil, err
	}
	oc.projects = projects
	return jsonapi.NoContent(), nil
}

func (s *Connections) renderClient(oc *client) jsonapi.Resource {
	tokens := jsonapi.ToMany("oauth-tokens", s.clientTokens.Of(oc))
	tokens.Links = jsonapi.Related("/oauth-clients/" + oc.ID + "/oauth-tokens").Links
	poolID := ""
	if s.ConnectionPool(oc.Org, oc.poolID) != nil {
		poolID = oc.poolID
	}
	return jsonapi.Resource{
		ID: oc.ID, Type: "oauth-clients",
		Attributes: jsonapi.Encode(struct {
			Name               *string           `json:"name"`
			CreatedAt          jsonapi.Timestamp `json:"created-at"`
			CallbackURL        string            `json:"callback-url"`
			ConnectPath        string            `json:"connect-path"`
			Provider           string            `json:"service-provider"`
			ProviderName       string            `json:"service-provider-display-name"`
			HTTPURL            string            `json:"http-url"`
			APIURL             string            `json:"api-url"`
			Key                *string           `json:"key"`
			RSAPublicKey       *string           `json:"rsa-public-key"`
			OrganizationScoped bool              `json:"organization-scoped"`
		}{
			jsonapi.Nullable(oc.name), oc.CreatedAt, s.URL("/auth/" + oc.ID + "/callback"), "/auth/" + oc.ID,
			oc.provider, providers[oc.provider].name, oc.httpURL, oc.apiURL,
			jsonapi.Nullable(oc.key), jsonapi.Nullable(oc.rsaPublicKey), oc.organizationScoped,
		}),
		Relationships: jsonapi.Relationships{
			"organization": jsonapi.ToOne("organizations", oc.Org.Name), "projects": jsonapi.ToMany("projects", oc.projects),
			"oauth-tokens": tokens, "agent-pool": jsonapi.ToOne("agent-pools", poolID),
		},
	}
}
