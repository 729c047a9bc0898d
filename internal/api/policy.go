package api

import (
	"context"
	"errors"
	"strings"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// The policy frameworks.
const (
	PolicyKindSentinel = string(tfe.Sentinel)
	PolicyKindOPA      = string(tfe.OPA)
)

var policyEnforcement = PaidFeature{Entitlement: "policy-enforcement", Name: "policies"}

// Policy is an individually managed policy, less its text.
type Policy struct {
	ID, Organization, Name, Kind         string
	Description, Query, EnforcementLevel string
	// UpdatedAt is zero until the first upload.
	UpdatedAt time.Time
}

// PolicyChange is the body of a create or an update. Only what is set is sent.
type PolicyChange struct{ Description, Query, EnforcementLevel *string }

// policyKind allows for the servers from before OPA, which name no kind.
func policyKind(kind tfe.PolicyKind) string {
	if kind == "" {
		return PolicyKindSentinel
	}
	return string(kind)
}

func newPolicy(reply *tfe.Policy) Policy {
	p := Policy{
		ID: reply.ID, Name: reply.Name, Kind: policyKind(reply.Kind), Description: reply.Description,
		EnforcementLevel: string(reply.EnforcementLevel), UpdatedAt: reply.UpdatedAt,
	}
	if reply.Organization != nil {
		p.Organization = reply.Organization.Name
	}
	if reply.Query != nil && p.Kind == PolicyKindOPA {
		p.Query = *reply.Query
	}
	if files := reply.Enforce; p.EnforcementLevel == "" && len(files) > 0 { //nolint:staticcheck // Older servers send nothing else.
		p.EnforcementLevel = string(files[0].Mode)
	}
	return p
}

// Policies holds the calls for individually managed policies.
type Policies struct{ client *Client }

// Policies returns those calls.
func (c *Client) Policies() Policies { return Policies{c} }

func (ns Policies) pages(organization, search string) pageReader[Policy] {
	return typedPages(
		func(ctx context.Context, page tfe.ListOptions) (*tfe.PolicyList, error) {
			return ns.client.tfe.Policies.List(ctx, organization, &tfe.PolicyListOptions{ListOptions: page, Search: search})
		},
		func(list *tfe.PolicyList) ([]*tfe.Policy, *tfe.Pagination) { return list.Items, list.Pagination },
		newPolicy)
}

func policiesIn(ns Policies, organization string) collection[Policy] {
	return collection[Policy]{
		client: ns.client, kind: "policies", plural: "policies", parent: InOrganization(organization), needsOwnPermission: true,
		get: ns.Get, remove: ns.client.tfe.Policies.Delete, page: ns.pages(organization, ""),
		idOf: func(p Policy) string { return p.ID },
	}
}

// Get reads a policy afresh.
func (ns Policies) Get(ctx context.Context, id string) (Policy, error) {
	reply, err := ns.client.tfe.Policies.Read(ctx, id)
	return typed(reply, err, newPolicy)
}

// Refresh reads a managed policy. The error is a *GoneError if it is deleted.
func (ns Policies) Refresh(ctx context.Context, organization, id string) (Policy, error) {
	return policiesIn(ns, organization).refresh(ctx, id)
}

// ByName finds the policy of exactly that name.
func (ns Policies) ByName(ctx context.Context, organization, name string) (Policy, error) {
	p, err := findNamed(ctx, ns.client, nameSearch[Policy]{
		noun: "policy", organization: organization, name: name, filtered: true,
		candidates: ns.pages(organization, name).all(ctx),
		identify:   func(p Policy) (string, string) { return p.ID, p.Name },
	})
	return p, ns.client.ExplainPlan(ctx, err, organization, policyEnforcement)
}

// Create makes a policy once, as yet without text. The error is an *ExistsError if its name is taken.
func (ns Policies) Create(ctx context.Context, organization, name, kind string, settings PolicyChange) (Policy, error) {
	options := tfe.PolicyCreateOptions{
		Name: &name, Kind: tfe.PolicyKind(kind), Description: settings.Description, Query: settings.Query,
		EnforcementLevel: (*tfe.EnforcementLevel)(settings.EnforcementLevel),
	}
	p, err := createOnce(ctx, ns.client, creation[Policy]{
		key:       strings.ToLower("policy " + organization + "/" + name),
		lookFirst: true, // Policies show no age.
		create: func(ctx context.Context) (Policy, error) {
			reply, err := ns.client.tfe.Policies.Create(ctx, organization, options)
			return typed(reply, err, newPolicy)
		},
		find: func(ctx context.Context) ([]Policy, error) {
			return Collect(where(ns.pages(organization, name).all(ctx), func(p Policy) bool { return p.Name == name }))
		},
		identify: func(p Policy) (string, time.Time) { return p.ID, time.Time{} },
	})
	return p, ns.client.ExplainPlan(ctx, err, organization, policyEnforcement)
}

// Update sends change and returns the result.
func (ns Policies) Update(ctx context.Context, id string, change PolicyChange) (Policy, error) {
	reply, err := ns.client.tfe.Policies.Update(ctx, id, tfe.PolicyUpdateOptions{
		Description: change.Description, Query: change.Query, EnforcementLevel: (*tfe.EnforcementLevel)(change.EnforcementLevel),
	})
	return typed(reply, err, newPolicy)
}

// Upload replaces a policy's text.
func (ns Policies) Upload(ctx context.Context, id, text string) error {
	return cause(ns.client.tfe.Policies.Upload(ctx, id, []byte(text)))
}

// Text downloads the text of a policy that is known to exist. It is blank before the first upload.
func (ns Policies) Text(ctx context.Context, id string) (string, error) {
	text, err := result(ns.client.tfe.Policies.Download(ctx, id))
	if errors.Is(err, ErrNotFound) {
		return "", nil
	}
	return strings.ToValidUTF8(string(text), "\uFFFD"), err
}

// MaySkipText reports whether a refresh may rely on Policy.UpdatedAt. With bulk refresh off, everything is read singly.
func (ns Policies) MaySkipText() bool { return ns.client.config.BulkRefresh }

// Delete deletes a policy, which also takes it out of its sets.
func (ns Policies) Delete(ctx context.Context, organization, id string) error {
	return policiesIn(ns, organization).delete(ctx, id)
}
