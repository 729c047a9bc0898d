package api

import (
	"context"
	"errors"
)

// RefreshAgentTokens lists the tokens of a pool, less the ephemeral ones that this operation has
// made for itself. The error is a *GoneError if the pool is deleted.
func (c *Client) RefreshAgentTokens(ctx context.Context, poolID string) ([]*AgentToken, error) {
	tokens, err := shared(ctx, c, "all tokens of "+poolID, func() ([]*AgentToken, error) {
		return Collect(c.AgentTokens(ctx, poolID))
	})
	if errors.Is(err, ErrNotFound) {
		// The list also answers 404 to someone who may see the pool but not its tokens.
		if _, poolErr := c.AgentPool(ctx, poolID); poolErr != nil {
			return nil, c.ConfirmGone(ctx, poolErr, poolID, InOrganization(c.config.Organization))
		}
	}
	var lasting []*AgentToken
	for _, token := range tokens {
		if !c.CreatedHere(token.ID) {
			lasting = append(lasting, token)
		}
	}
	return lasting, err
}
