package vcs

import (
	"maps"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

type provider struct {
	name string
	// applicationLink marks a provider that connects by a consumer key and an RSA key pair, and needs no token.
	applicationLink bool
	needsPrivateKey bool
}

var providers = map[string]provider{
	"ado_server":                {name: "Azure DevOps Server", needsPrivateKey: true},
	"ado_services":              {name: "Azure DevOps Services"},
	"bitbucket_data_center":     {name: "Bitbucket Data Center", applicationLink: true},
	"bitbucket_hosted":          {name: "Bitbucket Cloud"},
	"bitbucket_server":          {name: "Bitbucket Server", applicationLink: true},
	"github":                    {name: "GitHub"},
	"github_enterprise":         {name: "GitHub Enterprise"},
	"gitlab_community_edition":  {name: "GitLab Community Edition"},
	"gitlab_enterprise_edition": {name: "GitLab Enterprise Edition"},
	"gitlab_hosted":             {name: "GitLab.com"},
}

type clientInput struct {
	Name               jsonapi.Field[string] `json:"name"`
	Key                jsonapi.Field[string] `json:"key"`
	RSAPublicKey       jsonapi.Field[string] `json:"rsa-public-key"`
	OrganizationScoped jsonapi.Field[bool]   `json:"organization-scoped"`
	Token              string                `json:"oauth-token-string"`
	Secret             string                `json:"secret"`

	// These count only at creation.
	Provider   string `json:"service-provider"`
	HTTPURL    string `json:"http-url"`
	APIURL     string `json:"api-url"`
	PrivateKey string `json:"private-key"`
}

func (s *Connections) createClient(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[clientInput](c, "oauth-clients")
	in := data.Attributes
	oc := &client{Record: kernel.NewRecord("oc"), Owned: core.Owned{Org: org}, clientSettings: clientSettings{
		provider: in.Provider, httpURL: in.HTTPURL, apiURL: in.APIURL, organizationScoped: true,
	}}
	projects, projectsErr := jsonapi.LinkedMany[struct{}](data.Related, "projects", "projects")
	if err := jsonapi.FirstError(err, in.checkNew(), projectsErr, s.change(org, &oc.clientSettings, data)); err != nil {
		return nil, err
	}
	// Only here does the service pass over a project that is not the organization's.
	for _, named := range projects {
		if p := s.Projects.Get(named.ID); p != nil && p.Org == org && !slices.Contains(oc.projects, p) {
			oc.projects = append(oc.projects, p)
		}
	}
	s.clients.Add(oc)
	if in.Token != "" {
		s.authorize(oc, providers[oc.provider].needsPrivateKey)
	}
	return jsonapi.Created(s.renderClient(oc)), nil
}

func (in clientInput) checkNew() error {
	kind := providers[in.Provider]
	errs := []error{
		jsonapi.CheckOneOf("service-provider", in.Provider, slices.Collect(maps.Keys(providers))...),
		checkAddress("http-url", in.HTTPURL), checkAddress("api-url", in.APIURL),
	}
	// An application's key and secret make a client that has no token until a person authorizes it.
	if !kind.applicationLink && (in.Key.Value == "" || in.Secret == "") {
		errs = append(errs, jsonapi.CheckPresent("oauth-token-string", in.Token))
	}
	if kind.applicationLink && in.Secret != "" {
		errs = append(errs, jsonapi.CheckPresent("rsa-public-key", in.RSAPublicKey.Value))
	}
	if kind.needsPrivateKey {
		errs = append(errs, jsonapi.CheckPresent("private-key", in.PrivateKey))
	}
	return jsonapi.FirstError(errs...)
}

func checkAddress(attribute, address string) error {
	if jsonapi.CheckURL(address) != nil {
		return jsonapi.Invalid(attribute, jsonapi.SentenceName(attribute)+" must be a valid HTTP or HTTPS URL")
	}
	return nil
}

func (s *Connections) updateClient(c *kernel.Call, oc *client) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[clientInput](c, "oauth-clients")
	next := oc.clientSettings
	if err := jsonapi.FirstError(err, s.change(oc.Org, &next, data),
		core.ReplaceLinked(&next.projects, data.Related, "projects", "projects", oc.Org, &s.Projects)); err != nil {
		return nil, err
	}
	oc.clientSettings = next
	// A new token string keeps the token's ID, so that its workspaces stay connected.
	if data.Attributes.Token != "" && len(s.clientTokens.Of(oc)) == 0 {
		s.authorize(oc, false)
	}
	return jsonapi.One(s.renderClient(oc)), nil
}

func (s *Connections) change(org *core.Organization, next *clientSettings, data jsonapi.Payload[clientInput]) error {
	in, kind := data.Attributes, providers[next.provider]
	in.Name.UpdateOrClear(&next.name)
	in.Key.UpdateOrClear(&next.key)
	in.OrganizationScoped.Update(&next.organizationScoped)
	if kind.applicationLink {
		in.RSAPublicKey.Update(&next.rsaPublicKey)
		if in.Key.Sent && next.key == "" {
			return jsonapi.Invalid("key", "The Consumer Key for "+kind.name+" must be present. Please add a value for `key`.")
		}
	}
	pool, err := data.Related.Linked("agent-pool")
	switch {
	case err != nil, !data.Related.Has("agent-pool"):
		return err
	case pool.ID != "" && s.ConnectionPool(org, pool.ID) == nil:
		return jsonapi.Unprocessable("the provided agent pool does not exist or you are not authorized to use it")
	}
	next.poolID = pool.ID
	return nil
}
