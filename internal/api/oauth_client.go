package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// OAuthClient is a connection to a VCS provider.
type OAuthClient struct {
	ID                  string    `json:"-"`
	Organization        string    `json:"-"`
	Name                string    `json:"name"`
	ServiceProvider     string    `json:"service-provider"`
	ServiceProviderName string    `json:"service-provider-display-name"`
	HTTPURL             string    `json:"http-url"`
	APIURL              string    `json:"api-url"`
	CallbackURL         string    `json:"callback-url"`
	Key                 string    `json:"key"`
	RSAPublicKey        string    `json:"rsa-public-key"`
	OrganizationScoped  *bool     `json:"organization-scoped"`
	CreatedAt           time.Time `json:"created-at"`

	AgentPoolID string   `json:"-"`
	ProjectIDs  []string `json:"-"`
	// TokenIDs is empty until the connection is authorized.
	TokenIDs []string `json:"-"`
}

// ServesEveryProject is also true on a server that cannot limit a connection to projects.
func (o OAuthClient) ServesEveryProject() bool {
	return o.OrganizationScoped == nil || *o.OrganizationScoped
}

// TokenID returns preferred if the connection still has that token, or else its first, or else blank.
func (o OAuthClient) TokenID(preferred string) string {
	if slices.Contains(o.TokenIDs, preferred) {
		return preferred
	}
	return cmp.Or(o.TokenIDs...)
}

// OAuthClientKind is what is fixed when a connection is created.
type OAuthClientKind struct {
	ServiceProvider string `json:"service-provider,omitzero"`
	HTTPURL         string `json:"http-url,omitzero"`
	APIURL          string `json:"api-url,omitzero"`
}

// SameBaseURL ignores a slash at the end, which a server need not keep.
func SameBaseURL(a, b string) bool { return strings.TrimRight(a, "/") == strings.TrimRight(b, "/") }

// OAuthClientChange is the body of a create or an update.
type OAuthClientChange struct {
	Name               Nullable[string] `json:"name,omitzero"`
	Token              string           `json:"oauth-token-string,omitzero"`
	Key                string           `json:"key,omitzero"`
	Secret             string           `json:"secret,omitzero"`
	RSAPublicKey       *string          `json:"rsa-public-key,omitzero"`
	OrganizationScoped *bool            `json:"organization-scoped,omitzero"`
	// AgentPoolID is blank to use no pool.
	AgentPoolID *string `json:"-"`
	// PrivateKey belongs to the connection's token, and has a call of its own.
	PrivateKey string `json:"-"`
}

type oauthClientBody struct {
	OAuthClientKind
	OAuthClientChange
	FirstPrivateKey string `json:"private-key,omitzero"`
}

func newOAuthClient(data object[OAuthClient]) OAuthClient {
	o, related := data.Attributes, data.Relationships
	o.ID, o.Organization, o.AgentPoolID = data.ID, related["organization"].one().ID, related["agent-pool"].one().ID
	o.ProjectIDs, o.TokenIDs = related["projects"].ids(), related["oauth-tokens"].ids()
	return o
}

// OAuthClients holds the calls for VCS connections.
// They use our own documents: go-tfe cannot clear a name or an agent pool, and refuses an application's key and secret without a token.
type OAuthClients struct{ client *Client }

// OAuthClients returns those calls.
func (c *Client) OAuthClients() OAuthClients { return OAuthClients{c} }

func oauthClientsIn(ns OAuthClients, organization string) collection[OAuthClient] {
	return collection[OAuthClient]{
		client: ns.client, kind: "oauth-clients", plural: "VCS connections", parent: InOrganization(organization), needsOwnPermission: true,
		get: ns.Get, remove: ns.client.tfe.OAuthClients.Delete,
		page: objectPages(ns.client, route("organizations", organization, "oauth-clients"), nil, newOAuthClient),
		idOf: func(o OAuthClient) string { return o.ID },
	}
}

// Get reads a connection afresh.
func (ns OAuthClients) Get(ctx context.Context, id string) (OAuthClient, error) {
	got, err := getObject[OAuthClient](ctx, ns.client, route("oauth-clients", id), nil)
	return newOAuthClient(got.Data), err
}

// Refresh reads a managed connection. The error is a *GoneError if it is deleted.
func (ns OAuthClients) Refresh(ctx context.Context, organization, id string) (OAuthClient, error) {
	// Each of its projects asks for it too.
	return readOnceIfBulk(ctx, ns.client, "connection "+id, func() (OAuthClient, error) {
		return oauthClientsIn(ns, organization).refresh(ctx, id)
	})
}

// Find returns the one connection of that name and service provider, either of which may be blank to match any.
func (ns OAuthClients) Find(ctx context.Context, organization, name, serviceProvider string) (OAuthClient, error) {
	list := func() ([]OAuthClient, error) { return Collect(oauthClientsIn(ns, organization).list(ctx)) }
	differs := func(o OAuthClient) bool {
		return name != "" && o.Name != name || serviceProvider != "" && o.ServiceProvider != serviceProvider
	}
	all, err := readOnceIfBulk(ctx, ns.client, "connections in "+organization, list)
	found := slices.DeleteFunc(slices.Clone(all), differs)
	if err == nil && len(found) == 0 { // Another provider may have made it a moment ago.
		all, err = list()
		found = slices.DeleteFunc(slices.Clone(all), differs)
	}
	switch {
	case err != nil:
		return OAuthClient{}, err
	case len(found) == 0:
		return OAuthClient{}, &Error{Kind: ErrNotFound, Reason: fmt.Sprintf("no VCS connection of organization %s matches. It has %s",
			organization, cmp.Or(describeOAuthClients(all), "none"))}
	case len(found) > 1:
		return OAuthClient{}, fmt.Errorf("more than one VCS connection matches: %s. An organization can have several of one service "+
			"provider, or of one name. Give the ID, or a name that only one has", describeOAuthClients(found))
	}
	return found[0], nil
}

func describeOAuthClients(clients []OAuthClient) string {
	var texts []string
	for _, o := range clients {
		texts = append(texts, fmt.Sprintf("%s (%s, name %q)", o.ID, o.ServiceProvider, o.Name))
	}
	return abridgeNames(texts)
}

// Alike lists afresh the connections of that kind and name.
func (ns OAuthClients) Alike(ctx context.Context, organization string, kind OAuthClientKind, name string) ([]OAuthClient, error) {
	return oauthClientsIn(ns, organization).matching(ctx, func(o OAuthClient) bool {
		return o.Name == name && o.ServiceProvider == kind.ServiceProvider && SameBaseURL(o.HTTPURL, kind.HTTPURL) &&
			SameBaseURL(o.APIURL, kind.APIURL)
	})
}

// Dependents finds what reaches its repository through the connection.
func (ns OAuthClients) Dependents(ctx context.Context, organization, id string) Dependents {
	o, err := ns.Refresh(ctx, organization, id)
	switch {
	case err != nil && !IsGone(err):
		return Dependents{Unchecked: []string{"workspaces", "policy sets", "registry modules"}}
	case len(o.TokenIDs) == 0:
		return Dependents{}
	}
	uses := func(d dependent) bool { return slices.Contains(o.TokenIDs, d.VCSRepo.OAuthTokenID) }
	return ns.client.findDependents(ctx, organization, uses, "workspaces", "policy-sets", "registry-modules")
}

// Delete deletes a connection, which disconnects whatever uses it.
func (ns OAuthClients) Delete(ctx context.Context, organization, id string) error {
	return oauthClientsIn(ns, organization).delete(ctx, id)
}
