package api

import (
	"context"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// PolicySetParameter is a value that Sentinel hands to the policies of a set. A sensitive one has a blank Value.
type PolicySetParameter struct {
	ID, Key, Value string
	Sensitive      bool
}

// PolicySetParameterChange is the body of a create or an update. Only what is set is sent.
type PolicySetParameterChange struct {
	Key, Value *string
	Sensitive  *bool
}

func newPolicySetParameter(reply *tfe.PolicySetParameter) PolicySetParameter {
	return PolicySetParameter{ID: reply.ID, Key: reply.Key, Value: reply.Value, Sensitive: reply.Sensitive}
}

// PolicySetParameters holds the calls for the parameters of policy sets.
type PolicySetParameters struct{ client *Client }

// PolicySetParameters returns those calls.
func (c *Client) PolicySetParameters() PolicySetParameters { return PolicySetParameters{c} }

func parametersIn(ns PolicySetParameters, setID string) collection[PolicySetParameter] {
	calls := ns.client.tfe.PolicySetParameters
	return collection[PolicySetParameter]{
		client: ns.client, kind: "parameters", plural: "parameters", parent: InPolicySet(setID), needsOwnPermission: true,
		get:    func(ctx context.Context, id string) (PolicySetParameter, error) { return ns.Get(ctx, setID, id) },
		remove: func(ctx context.Context, id string) error { return calls.Delete(ctx, setID, id) },
		page: typedPages(
			func(ctx context.Context, page tfe.ListOptions) (*tfe.PolicySetParameterList, error) {
				return calls.List(ctx, setID, &tfe.PolicySetParameterListOptions{ListOptions: page})
			},
			func(list *tfe.PolicySetParameterList) ([]*tfe.PolicySetParameter, *tfe.Pagination) {
				return list.Items, list.Pagination
			},
			newPolicySetParameter),
		idOf: func(p PolicySetParameter) string { return p.ID },
	}
}

// Get reads a parameter afresh.
func (ns PolicySetParameters) Get(ctx context.Context, setID, id string) (PolicySetParameter, error) {
	reply, err := ns.client.tfe.PolicySetParameters.Read(ctx, setID, id)
	return typed(reply, err, newPolicySetParameter)
}

// Refresh reads a managed parameter. The error is a *GoneError if it is deleted.
func (ns PolicySetParameters) Refresh(ctx context.Context, setID, id string) (PolicySetParameter, error) {
	return parametersIn(ns, setID).refresh(ctx, id)
}

// ByKey finds the parameter of exactly that key.
func (ns PolicySetParameters) ByKey(ctx context.Context, setID, key string) (PolicySetParameter, error) {
	matches := where(parametersIn(ns, setID).list(ctx), func(p PolicySetParameter) bool { return p.Key == key })
	return first(matches, noneNamed("parameter", key, "policy set "+setID))
}

// Create makes a parameter once. The error is an *ExistsError if its key is taken.
func (ns PolicySetParameters) Create(ctx context.Context, setID string, wanted PolicySetParameterChange) (PolicySetParameter, error) {
	options := tfe.PolicySetParameterCreateOptions{
		Key: wanted.Key, Value: wanted.Value, Sensitive: wanted.Sensitive, Category: new(tfe.CategoryPolicySet),
	}
	parameter, err := createOnce(ctx, ns.client, creation[PolicySetParameter]{
		key:       "parameter " + setID + "/" + *wanted.Key,
		lookFirst: !ns.client.CreatedHere(setID),
		parentID:  setID,
		create: func(ctx context.Context) (PolicySetParameter, error) {
			reply, err := ns.client.tfe.PolicySetParameters.Create(ctx, setID, options)
			return typed(reply, err, newPolicySetParameter)
		},
		find: func(ctx context.Context) ([]PolicySetParameter, error) {
			return parametersIn(ns, setID).matching(ctx, func(p PolicySetParameter) bool { return p.Key == *wanted.Key })
		},
		identify: func(p PolicySetParameter) (string, time.Time) { return p.ID, time.Time{} },
	})
	return parameter, ns.client.ExplainPlan(ctx, err, ns.client.config.Organization, policyEnforcement)
}

// Update sends change and returns the result.
func (ns PolicySetParameters) Update(ctx context.Context, setID, id string, change PolicySetParameterChange) (PolicySetParameter, error) {
	reply, err := ns.client.tfe.PolicySetParameters.Update(ctx, setID, id,
		tfe.PolicySetParameterUpdateOptions{Key: change.Key, Value: change.Value, Sensitive: change.Sensitive})
	return typed(reply, err, newPolicySetParameter)
}

// Delete deletes a parameter.
func (ns PolicySetParameters) Delete(ctx context.Context, setID, id string) error {
	return parametersIn(ns, setID).delete(ctx, id)
}
