package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// PaidFeature is something that an organization's plan may lack.
type PaidFeature struct {
	// Entitlement is its key in the organization's entitlement set, and Name what a person calls it.
	Entitlement, Name string
}

// ExplainPlan says so if a request was refused and the organization's plan lacks the feature. The refusal alone
// would not tell: it is the same 404 as for a missing object or right. The result then no longer passes for either.
func (c *Client) ExplainPlan(ctx context.Context, err error, organization string, feature PaidFeature) error {
	refused := errors.Is(err, ErrNotFound) || errors.Is(err, ErrForbidden) || errors.Is(err, ErrInvalid)
	if !refused || organization == "" || !c.LacksFeature(ctx, organization, feature) {
		return err
	}
	return fmt.Errorf("the plan of organization %q does not include %s. Change the plan, or do without them.\n\nThe attempt ended with: %s",
		organization, feature.Name, err.Error())
}

// LacksFeature is true only if the server says that the organization's plan lacks the feature.
func (c *Client) LacksFeature(ctx context.Context, organization string, feature PaidFeature) bool {
	// This is our own document, since go-tfe gives an absent entitlement as false.
	entitlements, err := readOnce(ctx, c, "entitlements of "+organization, func() (map[string]json.RawMessage, error) {
		got, err := getObject[map[string]json.RawMessage](WithoutRetry(ctx), c, route("organizations", organization, "entitlement-set"), nil)
		return got.Data.Attributes, err
	})
	return err == nil && string(entitlements[feature.Entitlement]) == "false"
}
