package api

import (
	"context"
	"iter"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// AgentToken is an agent token. Only the reply to its creation holds the secret.
type AgentToken = tfe.AgentToken

// AgentTokens holds the calls for agent tokens.
type AgentTokens struct{ client *Client }

// AgentTokens returns those calls.
func (c *Client) AgentTokens() AgentTokens { return AgentTokens{c} }

// Get reads a token afresh.
func (ns AgentTokens) Get(ctx context.Context, id string) (*AgentToken, error) {
	return result(ns.client.tfe.AgentTokens.Read(ctx, id))
}

// List streams the tokens of a pool.
func (ns AgentTokens) List(ctx context.Context, poolID string) iter.Seq2[*AgentToken, error] {
	return agentTokensIn(ns, poolID).list(ctx)
}

func agentTokensIn(ns AgentTokens, poolID string) collection[*AgentToken] {
	calls := ns.client.tfe.AgentTokens
	return collection[*AgentToken]{
		client: ns.client, kind: "authentication-tokens", plural: "tokens", parent: InAgentPool(poolID), needsOwnPermission: true,
		get: ns.Get, remove: calls.Delete,
		page: typedPages(
			func(ctx context.Context, page tfe.ListOptions) (*tfe.AgentTokenList, error) {
				return calls.ListWithOptions(ctx, poolID, &tfe.AgentTokenListOptions{ListOptions: page})
			},
			func(list *tfe.AgentTokenList) ([]*AgentToken, *tfe.Pagination) { return list.Items, list.Pagination },
			func(t *AgentToken) *AgentToken { return t }),
		idOf: func(t *AgentToken) string { return t.ID },
	}
}

// Refresh reads a managed token. The error is a *GoneError if it is revoked.
func (ns AgentTokens) Refresh(ctx context.Context, poolID, id string) (*AgentToken, error) {
	return agentTokensIn(ns, poolID).refresh(ctx, id)
}

// WithDescription reads afresh a pool's tokens of one description.
func (ns AgentTokens) WithDescription(ctx context.Context, poolID, description string) ([]*AgentToken, error) {
	return Collect(where(ns.List(ctx, poolID), func(t *AgentToken) bool { return t.Description == description }))
}

// Create makes a token. If a reply is lost, so is the secret: that token is revoked
// and another is made.
func (ns AgentTokens) Create(ctx context.Context, poolID, description string) (*AgentToken, error) {
	return createOnce(ctx, ns.client, creation[*AgentToken]{
		key:              "token " + poolID + "/" + description,
		lookFirst:        true,
		allowsDuplicates: true,
		create: func(ctx context.Context) (*AgentToken, error) {
			token, err := result(ns.client.tfe.AgentTokens.Create(ctx, poolID, tfe.AgentTokenCreateOptions{Description: &description}))
			if err == nil && token.Token == "" {
				err = &Error{Kind: ErrMalformed, Reason: "the reply holds no secret"}
			}
			return token, err
		},
		find: func(ctx context.Context) ([]*AgentToken, error) {
			return ns.WithDescription(ctx, poolID, description)
		},
		identify: func(t *AgentToken) (string, time.Time) { return t.ID, t.CreatedAt },
		discard:  func(ctx context.Context, t *AgentToken) error { return ns.Revoke(ctx, poolID, t.ID) },
	})
}

// Revoke deletes a token.
func (ns AgentTokens) Revoke(ctx context.Context, poolID, id string) error {
	return agentTokensIn(ns, poolID).delete(ctx, id)
}
