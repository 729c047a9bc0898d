package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"strings"
	"time"
)

// Organization is an organization as the server reports it.
type Organization struct {
	OrganizationSettings

	// Name is its ID in the API. ExternalID outlasts a change of name.
	Name                 string    `json:"-"`
	ExternalID           string    `json:"external-id"`
	CreatedAt            time.Time `json:"created-at"`
	TwoFactorConformant  bool      `json:"two-factor-conformant"`
	DefaultExecutionMode string    `json:"default-execution-mode"`
	DefaultAgentPoolID   string    `json:"-"`
	DefaultProjectID     string    `json:"-"`
}

// OrganizationSettings is also the body of an update. A field is nil where a server lacks it, or an update leaves it alone.
type OrganizationSettings struct {
	Email                     *string `json:"email,omitzero"`
	SessionTimeout            *int64  `json:"session-timeout,omitzero"`
	SessionRemember           *int64  `json:"session-remember,omitzero"`
	AuthPolicy                *string `json:"collaborator-auth-policy,omitzero"`
	OwnersSAMLRoleID          *string `json:"owners-team-saml-role-id,omitzero"`
	CostEstimation            *bool   `json:"cost-estimation-enabled,omitzero"`
	PassingStatuses           *bool   `json:"send-passing-statuses-for-untriggered-speculative-plans,omitzero"`
	AggregatedStatuses        *bool   `json:"aggregated-commit-status-enabled,omitzero"`
	SpeculativePlanManagement *bool   `json:"speculative-plan-management-enabled,omitzero"`
	AssessmentsEnforced       *bool   `json:"assessments-enforced,omitzero"`
	AllowForceDelete          *bool   `json:"allow-force-delete-workspaces,omitzero"`
	UserTokens                *bool   `json:"user-tokens-enabled,omitzero"`
	EnforceHYOK               *bool   `json:"enforce-hyok,omitzero"`
	Stacks                    *bool   `json:"stacks-enabled,omitzero"`
	MaxTTL                    *bool   `json:"max-ttl-enabled,omitzero"`
}

func newOrganization(data object[Organization]) Organization {
	o := data.Attributes
	o.Name, o.DefaultExecutionMode = data.ID, cmp.Or(o.DefaultExecutionMode, "remote")
	o.DefaultAgentPoolID = data.Relationships["default-agent-pool"].one().ID
	o.DefaultProjectID = data.Relationships["default-project"].one().ID
	if o.OwnersSAMLRoleID != nil && *o.OwnersSAMLRoleID == "-" { // OTF's way to say none.
		o.OwnersSAMLRoleID = nil
	}
	return o
}

// Organizations holds the calls for organizations.
// They use our own documents: go-tfe gives a setting that the server lacks as false, and cannot clear the default pool.
type Organizations struct{ client *Client }

// Organizations returns those calls.
func (c *Client) Organizations() Organizations { return Organizations{c} }

func allOrganizations(ns Organizations) collection[Organization] {
	return collection[Organization]{
		client: ns.client, kind: "organizations", plural: "organizations", parent: InAccount(),
		get: ns.Get, remove: ns.client.tfe.Organizations.Delete,
		page: objectPages(ns.client, "organizations", nil, newOrganization),
		idOf: func(o Organization) string { return o.Name },
	}
}

// Get reads an organization afresh.
func (ns Organizations) Get(ctx context.Context, name string) (Organization, error) {
	got, err := getObject[Organization](ctx, ns.client, route("organizations", name), nil)
	return newOrganization(got.Data), err
}

// List streams the organizations that the token can see.
func (ns Organizations) List(ctx context.Context) iter.Seq2[Organization, error] {
	return allOrganizations(ns).list(ctx)
}

func (ns Organizations) byExternalID(ctx context.Context, id string) (Organization, error) {
	return first(where(ns.List(ctx), func(o Organization) bool { return o.ExternalID == id }),
		&Error{Kind: ErrNotFound, Reason: fmt.Sprintf("this token can see no organization with the name or the ID %q", id)})
}

// Find reads an organization that is given by its name or by its external ID.
func (ns Organizations) Find(ctx context.Context, nameOrID string) (Organization, error) {
	o, err := ns.Get(ctx, nameOrID)
	if errors.Is(err, ErrNotFound) && strings.HasPrefix(nameOrID, "org-") {
		return ns.byExternalID(ctx, nameOrID)
	}
	return o, err
}

// Create makes an organization once. The error is an *ExistsError if the token can see one of that name.
func (ns Organizations) Create(ctx context.Context, name, email string) (Organization, error) {
	o, err := createOnce(ctx, ns.client, creation[Organization]{
		key:       "organization " + strings.ToLower(name),
		lookFirst: true, // A team's token may adopt its organization, but is refused a create before any clash is reported.
		create: func(ctx context.Context) (Organization, error) {
			body := newObject("organizations", map[string]string{"name": name, "email": email})
			got, err := writeObject[Organization](ctx, ns.client, http.MethodPost, "organizations", body)
			return newOrganization(got.Data), err
		},
		find:     func(ctx context.Context) ([]Organization, error) { return asList(ns.Get(ctx, name)) },
		identify: func(o Organization) (string, time.Time) { return name, o.CreatedAt },
	})
	switch {
	case errors.Is(err, ErrNotFound), errors.Is(err, ErrForbidden):
		err = fmt.Errorf("%w.\n\nOnly a user's token can create an organization, and Terraform Enterprise may leave that to site admins", err)
	case errors.Is(err, ErrConflict), Mentions(err, "taken"):
		err = fmt.Errorf("%w.\n\nThe name must be unique on all of %s, and an organization that this token cannot see has it. "+
			"Choose another name; or, if that organization is yours, use the token of one of its owners", err, ns.client.Hostname())
	}
	return o, err
}

// Update sends change and returns the result.
func (ns Organizations) Update(ctx context.Context, name string, change OrganizationSettings) (Organization, error) {
	o, err := patchOrganization(ctx, ns.client, name, newObject("organizations", &change))
	if on := change.AssessmentsEnforced; on != nil && *on {
		err = ns.client.ExplainPlan(ctx, err, name, PaidFeature{Entitlement: "assessments", Name: "health assessments"})
	}
	if on := change.CostEstimation; on != nil && *on {
		err = ns.client.ExplainPlan(ctx, err, name, PaidFeature{Entitlement: "cost-estimation", Name: "cost estimates"})
	}
	return o, err
}

func patchOrganization[A any](ctx context.Context, c *Client, name string, body object[A]) (Organization, error) {
	got, err := writeObject[Organization](ctx, c, http.MethodPatch, route("organizations", name), body)
	return newOrganization(got.Data), explainOwnersOnly(err)
}

func explainOwnersOnly(err error) error {
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrForbidden) {
		return fmt.Errorf("%w.\n\nThis takes the token of an owner or of the owners team. The organization's own token will not do", err)
	}
	return err
}

// SetDefaultExecution says where workspaces run unless they or their projects say otherwise. poolID is blank but for the agent mode.
func (ns Organizations) SetDefaultExecution(ctx context.Context, name, mode, poolID string) (Organization, error) {
	body := newObject("organizations", map[string]string{"default-execution-mode": mode})
	if poolID != "" {
		body.Relationships = map[string]relationship{"default-agent-pool": toOne("agent-pools", poolID)}
		o, err := patchOrganization(ctx, ns.client, name, body)
		return o, ns.client.ExplainPlan(ctx, err, name, PaidFeature{Entitlement: "agents", Name: "agents"})
	}
	o, err := patchOrganization(ctx, ns.client, name, body)
	// The documentation says to leave the pool out. A server that then keeps it would not let it be deleted.
	if errors.Is(err, ErrInvalid) || err == nil && o.DefaultAgentPoolID != "" {
		body.Relationships = map[string]relationship{"default-agent-pool": relate[*Reference](nil)}
		return patchOrganization(ctx, ns.client, name, body)
	}
	return o, err
}

// Workspaces reads afresh the workspaces that a deletion would take along. They come without tags.
func (ns Organizations) Workspaces(ctx context.Context, name string) ([]Workspace, error) {
	all := pages(func(number int) ([]Workspace, int, error) {
		page, err := ns.client.Workspaces().page(ctx, name, nil, number, 0)
		return page.workspaces, page.next, err
	})
	// A list may lag behind a deletion.
	return Collect(where(all, func(w Workspace) bool { return !ns.client.gone.has(InWorkspace(w.ID)) }))
}

// Delete deletes an organization with all that is in it.
func (ns Organizations) Delete(ctx context.Context, seen OrganizationSighting) error {
	err := cause(allOrganizations(ns).remove(ctx, seen.Name))
	return explainOwnersOnly(ns.client.confirmDelete(err, InOrganization(seen.Name), func() error { return errorOf(ns.Refresh(ctx, seen)) }))
}
