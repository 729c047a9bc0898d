package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// AzureDevOpsServer is the one service provider whose connection cannot be created without an SSH key.
const AzureDevOpsServer = "ado_server"

var privateVCS = PaidFeature{Entitlement: "private-vcs", Name: "VCS connections through agents"}

// agentPoolRelationship leaves the pool alone if id is nil, and clears it if id is blank.
func agentPoolRelationship(id *string) map[string]relationship {
	switch {
	case id == nil:
		return nil
	case *id == "":
		return map[string]relationship{"agent-pool": relate[*Reference](nil)}
	default:
		return map[string]relationship{"agent-pool": toOne("agent-pools", *id)}
	}
}

func (ns OAuthClients) write(ctx context.Context, method, path string, body oauthClientBody) (OAuthClient, error) {
	data := newObject("oauth-clients", &body)
	data.Relationships = agentPoolRelationship(body.AgentPoolID)
	got, err := writeObject[OAuthClient](WithSecrets(ctx, body.Token, body.Key, body.Secret, body.PrivateKey), ns.client, method, path, data)
	return newOAuthClient(got.Data), err
}

func (ns OAuthClients) explain(ctx context.Context, err error, organization string, change OAuthClientChange) error {
	if change.AgentPoolID == nil || *change.AgentPoolID == "" {
		return err
	}
	return ns.client.ExplainPlan(ctx, err, organization, privateVCS)
}

// Create makes a connection once, beside any others like it. One that has an ID exists, even if there is an error too.
func (ns OAuthClients) Create(
	ctx context.Context, organization string, kind OAuthClientKind, change OAuthClientChange,
) (OAuthClient, error) {
	body, name := oauthClientBody{OAuthClientKind: kind, OAuthClientChange: change}, ""
	if given := change.Name.Value(); given != nil {
		name = *given
	}
	if kind.ServiceProvider == AzureDevOpsServer {
		body.FirstPrivateKey = change.PrivateKey
	}
	made, err := createOnce(ctx, ns.client, creation[OAuthClient]{
		key: strings.ToLower("connection " + organization + "/" + name), lookFirst: true, allowsDuplicates: true,
		create: func(ctx context.Context) (OAuthClient, error) {
			return ns.write(ctx, http.MethodPost, route("organizations", organization, "oauth-clients"), body)
		},
		find:     func(ctx context.Context) ([]OAuthClient, error) { return ns.Alike(ctx, organization, kind, name) },
		identify: func(o OAuthClient) (string, time.Time) { return o.ID, o.CreatedAt },
	})
	if err != nil || body.FirstPrivateKey != "" {
		return made, ns.explain(ctx, err, organization, change)
	}
	return made, ns.setPrivateKey(ctx, made, change.PrivateKey)
}

// Update sends change and returns the result.
func (ns OAuthClients) Update(ctx context.Context, organization, id string, change OAuthClientChange) (updated OAuthClient, err error) {
	if change == (OAuthClientChange{PrivateKey: change.PrivateKey}) {
		updated, err = ns.Get(ctx, id)
	} else {
		updated, err = ns.write(ctx, http.MethodPatch, route("oauth-clients", id), oauthClientBody{OAuthClientChange: change})
	}
	if err != nil {
		return updated, ns.explain(ctx, err, organization, change)
	}
	return updated, ns.setPrivateKey(ctx, updated, change.PrivateKey)
}

func (ns OAuthClients) setPrivateKey(ctx context.Context, o OAuthClient, key string) error {
	if key == "" {
		return nil
	}
	if len(o.TokenIDs) == 0 {
		return errors.New("private_key belongs to the connection's token, and it has none yet. Authorize it in a browser, or set oauth_token")
	}
	for _, id := range o.TokenIDs {
		token, err := ns.client.tfe.OAuthTokens.Update(WithSecrets(ctx, key), id, tfe.OAuthTokenUpdateOptions{PrivateSSHKey: &key})
		if err != nil {
			return fmt.Errorf("setting private_key: %w", cause(err))
		}
		if !token.HasSSHKey {
			return fmt.Errorf("the server accepted private_key for %s, but did not keep it. Remove the argument", id)
		}
	}
	return nil
}
