package api

import "context"

// Of returns the variables of a workspace or a variable set by key, from shared reads where that is cheaper.
func (ns Variables) Of(ctx context.Context, owner Parent) ([]Variable, error) {
	if ns.client.config.BulkRefresh {
		// None may also mean that the shared read failed, or that the token may not see them.
		if shared := ns.fromSharedReads(ctx, owner); len(shared) > 0 {
			return sortedVariables(shared), nil
		}
	}
	byID := map[string]Variable{}
	for variable, err := range ns.List(ctx, owner) {
		if err != nil {
			return nil, err
		}
		byID[variable.ID] = variable
	}
	return sortedVariables(byID), nil
}
