package api

import (
	"context"
	"iter"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// AgentToken is an agent token. Only the reply to its creation holds the secret.
type AgentToken = tfe.AgentToken

// AgentToken reads a token afresh.
func (c *Client) AgentToken(ctx context.Context, id string) (*AgentToken, error) {
	return result(c.tfe.AgentTokens.Read(ctx, id))
}

// AgentTokens streams the tokens of a pool.
func (c *Client) AgentTokens(ctx context.Context, poolID string) iter.Seq2[*AgentToken, error] {
	return pages(c.agentTokenPages(ctx, poolID))
}

func (c *Client) agentTokenPages(ctx context.Context, poolID string) func(int) ([]*AgentToken, int, error) {
	return func(page int) ([]*AgentToken, int, error) {
		list, err := c.tfe.AgentTokens.ListWithOptions(ctx, poolID, &tfe.AgentTokenListOptions{ListOptions: pageOptions(page)})
		if err != nil {
			return nil, 0, cause(err)
		}
		return list.Items, nextPage(list.Pagination), nil
	}
}

// RefreshAgentToken reads a managed token. The error is a *GoneError if it is revoked.
func (c *Client) RefreshAgentToken(ctx context.Context, poolID, id string) (*AgentToken, error) {
	return refreshSibling(ctx, c, sibling[*AgentToken]{
		id: id, parent: InAgentPool(poolID), kind: "tokens",
		page: c.agentTokenPages(ctx, poolID),
		idOf: func(t *AgentToken) string { return t.ID },
		read: func() (*AgentToken, error) { return c.AgentToken(ctx, id) },
	}.restricted(ctx, c))
}

// AgentTokensDescribed reads afresh a pool's tokens of one description.
func (c *Client) AgentTokensDescribed(ctx context.Context, poolID, description string) ([]*AgentToken, error) {
	return Collect(where(c.AgentTokens(ctx, poolID), func(t *AgentToken) bool { return t.Description == description }))
}

// CreateAgentToken makes a token. If a reply is lost, so is the secret: that token is revoked
// and another is made.
func (c *Client) CreateAgentToken(ctx context.Context, poolID, description string) (*AgentToken, error) {
	return createOnce(ctx, c, creation[*AgentToken]{
		key:       "token " + poolID + "/" + description,
		lookFirst: true,
		twins:     true,
		create: func(ctx context.Context) (*AgentToken, error) {
			token, err := result(c.tfe.AgentTokens.Create(ctx, poolID, tfe.AgentTokenCreateOptions{Description: &description}))
			if err == nil && token.Token == "" {
				err = &Error{Kind: ErrMalformed, Reason: "the reply holds no secret"}
			}
			return token, err
		},
		find: func(ctx context.Context) ([]*AgentToken, error) {
			return c.AgentTokensDescribed(ctx, poolID, description)
		},
		identify: func(t *AgentToken) (string, time.Time) { return t.ID, t.CreatedAt },
		discard:  func(ctx context.Context, t *AgentToken) error { return c.RevokeAgentToken(ctx, poolID, t.ID) },
	})
}

// RevokeAgentToken deletes a token.
func (c *Client) RevokeAgentToken(ctx context.Context, poolID, id string) error {
	return c.deleted(ctx, cause(c.tfe.AgentTokens.Delete(ctx, id)), id, InAgentPool(poolID),
		func() error { return errorOf(c.AgentToken(ctx, id)) })
}
