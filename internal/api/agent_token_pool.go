package api

import (
	"context"
	"errors"
)

// RefreshAll lists the tokens of a pool, less the ephemeral ones that this operation has
// made for itself. The error is a *GoneError if the pool is deleted.
func (ns AgentTokens) RefreshAll(ctx context.Context, poolID string) ([]*AgentToken, error) {
	tokens, err := readOnceIfBulk(ctx, ns.client, "all tokens of "+poolID, func() ([]*AgentToken, error) {
		return Collect(ns.List(ctx, poolID))
	})
	if errors.Is(err, ErrNotFound) {
		// The list also answers 404 to someone who may see the pool but not its tokens.
		if _, poolErr := ns.client.AgentPools().Get(ctx, poolID); poolErr != nil {
			return nil, ns.client.ConfirmGone(ctx, poolErr, InAgentPool(poolID), InOrganization(ns.client.config.Organization))
		}
	}
	var lasting []*AgentToken
	for _, token := range tokens {
		if !ns.client.CreatedHere(token.ID) {
			lasting = append(lasting, token)
		}
	}
	return lasting, err
}
