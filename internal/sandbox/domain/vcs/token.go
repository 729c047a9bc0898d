package vcs

import (
	"encoding/pem"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// token is a client's authorization, and what a workspace names to reach a repository.
type token struct {
	kernel.Record
	core.Owned
	client    *client
	hasSSHKey bool
}

func (t *token) ServiceProvider() string { return t.client.provider }

func (t *token) Serves(org *core.Organization, in *core.Project) bool {
	return t.Org == org && (in == nil || t.client.organizationScoped || slices.Contains(t.client.projects, in))
}

func (s *Connections) registerTokens() {
	s.orgTokens = kernel.IndexBy(&s.tokens, (*token).Organization)
	s.clientTokens = kernel.Children(&s.clients, &s.tokens, func(t *token) *client { return t.client })
	s.tokens.OnDelete(func(t *token) { s.Disconnect(t.ID) })

	find := kernel.ByID(&s.tokens)
	s.Route("GET organizations/{org}/oauth-tokens", rights.Member,
		kernel.With(s.FindOrganization, func(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
			return s.listTokens(c, org, s.orgTokens.Of(org))
		}))
	s.Route("GET oauth-clients/{id}/oauth-tokens", rights.Member,
		kernel.With(kernel.ByID(&s.clients), func(c *kernel.Call, oc *client) (*jsonapi.Reply, error) {
			return s.listTokens(c, oc.Org, s.clientTokens.Of(oc))
		}))
	s.Route("GET oauth-tokens/{id}", rights.Member, kernel.With(find, func(c *kernel.Call, t *token) (*jsonapi.Reply, error) {
		return jsonapi.One(renderToken(t)), s.checkReader(c, t.Org)
	}))
	s.Route("PATCH oauth-tokens/{id}", rights.ManageVCS, kernel.With(find, updateToken))
	s.Route("DELETE oauth-tokens/{id}", rights.ManageVCS, kernel.With(find, s.tokens.ServeDelete))
}

func (s *Connections) authorize(oc *client, hasSSHKey bool) {
	s.tokens.Add(&token{Record: kernel.NewRecord("ot"), Owned: oc.Owned, client: oc, hasSSHKey: hasSSHKey})
}

// FirstTokenID returns the ID of an organization's oldest token, or nothing if it has none.
func (s *Connections) FirstTokenID(organization string) string {
	s.Lock()
	defer s.Unlock()
	if tokens := s.orgTokens.Of(s.OrganizationNamed(organization)); len(tokens) > 0 {
		return tokens[0].ID
	}
	return ""
}

func (s *Connections) listTokens(c *kernel.Call, org *core.Organization, tokens []*token) (*jsonapi.Reply, error) {
	if err := s.checkReader(c, org); err != nil {
		return nil, err
	}
	return kernel.PagedOnRequest(c, tokens, renderToken)
}

func updateToken(c *kernel.Call, t *token) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		SSHKey jsonapi.Field[string] `json:"ssh-key"`
	}](c, "oauth-tokens")
	key := data.Attributes.SSHKey
	switch {
	case err != nil:
		return nil, err
	case key.Value != "" && !isPrivateKey(key.Value):
		return nil, jsonapi.Invalid("ssh-key", "Ssh key is invalid")
	case key.Sent:
		t.hasSSHKey = key.Value != ""
	}
	return jsonapi.One(renderToken(t)), nil
}

func isPrivateKey(text string) bool {
	block, _ := pem.Decode([]byte(text))
	return block != nil && strings.HasSuffix(block.Type, "PRIVATE KEY")
}

func renderToken(t *token) jsonapi.Resource {
	return jsonapi.Resource{
		ID: t.ID, Type: "oauth-tokens", Links: jsonapi.SelfLink("/oauth-tokens/" + t.ID),
		Attributes: jsonapi.Encode(struct {
			CreatedAt jsonapi.Timestamp `json:"created-at"`
			User      string            `json:"service-provider-user"`
			HasSSHKey bool              `json:"has-ssh-key"`
		}{t.CreatedAt, account, t.hasSSHKey}),
		Relationships: jsonapi.Relationships{"oauth-client": jsonapi.ToOne("oauth-clients", t.client.ID)},
	}
}
