package core

import (
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// subscription ties an organization to a plan.
type subscription struct {
	kernel.Record
	Owned
	subscriptionTerms
	plan *featureSet
}

// subscriptionTerms are reported, but limit nothing.
type subscriptionTerms struct {
	RunsCeiling     *int       `json:"runs-ceiling"`
	AgentsCeiling   *int       `json:"agents-ceiling"`
	ContractStartAt *time.Time `json:"contract-start-at"`
	EndAt           *time.Time `json:"end-at"`
	UserLimit       *int       `json:"contract-user-limit"`
	ApplyLimit      *int       `json:"contract-apply-limit"`
	ResourceLimit   *int       `json:"contract-managed-resources-limit"`
}

func (s *Service) subscribe(org *Organization, plan *featureSet, terms subscriptionTerms) {
	if org.subscription != nil {
		s.accounts.subscriptions.Remove(org.subscription)
	}
	org.subscription = &subscription{Record: kernel.NewRecord("sub"), Owned: Owned{Org: org}, subscriptionTerms: terms, plan: plan}
	s.accounts.subscriptions.Add(org.subscription)
}

// SetPlan backs the method of sandbox.Server, where it is described.
func (s *Service) SetPlan(orgName, planName string) {
	s.Lock()
	defer s.Unlock()
	plan := lists.First(featureSets, func(f *featureSet) bool { return f.name == planName })
	if plan == nil {
		panic("there is no plan named " + planName)
	}
	s.subscribe(s.OrganizationNamed(orgName), plan, subscriptionTerms{})
}

func (s *Service) registerSubscriptions() {
	table := &s.accounts.subscriptions
	kernel.Children(&s.Organizations, table, (*subscription).Organization)

	s.Route("GET organizations/{org}/entitlement-set", rights.Member, kernel.Show(s.FindOrganization, renderEntitlements), kernel.RunReadable)
	s.Route("GET subscriptions/{id}", rights.Own, kernel.With(kernel.ByID(table), showSubscription))
	s.Route("GET organizations/{org}/subscription", rights.Own,
		kernel.With(s.FindOrganization, func(c *kernel.Call, org *Organization) (*jsonapi.Reply, error) {
			return showSubscription(c, org.subscription)
		}))
	s.Route("GET feature-sets", rights.AnyToken, listPublicPlans)
	s.Route("GET organizations/{org}/feature-sets", rights.Member,
		kernel.With(s.FindOrganization, func(c *kernel.Call, _ *Organization) (*jsonapi.Reply, error) { return listPublicPlans(c) }))

	s.Route("GET admin/feature-sets", rights.AnyToken, s.forOperator(func(c *kernel.Call) (*jsonapi.Reply, error) {
		return kernel.PagedOnRequest(c, lists.Filter(featureSets, func(f *featureSet) bool { return c.MatchesName(f.name) }), renderFeatureSet)
	}))
	s.Route("POST admin/organizations/{org}/subscription", rights.AnyToken, s.forOperator(kernel.With(s.FindOrganization, s.changePlan)))
}

// forOperator keeps a route for the user who runs the sandbox, and so stands in for the service's staff.
func (s *Service) forOperator(h kernel.Handler) kernel.Handler {
	return func(c *kernel.Call) (*jsonapi.Reply, error) {
		if c.Caller.User != s.Owner {
			return nil, jsonapi.ErrDenied
		}
		return h(c)
	}
}

func listPublicPlans(c *kernel.Call) (*jsonapi.Reply, error) {
	return kernel.PagedOnRequest(c, lists.Filter(featureSets, func(f *featureSet) bool { return f.public }), renderFeatureSet)
}

func (s *Service) changePlan(c *kernel.Call, org *Organization) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[subscriptionTerms](c, "subscriptions", "subscription")
	linked, linkErr := data.Related.Linked("feature-set")
	if err = jsonapi.FirstError(err, linkErr); err != nil {
		return nil, err
	}
	plan := lists.First(featureSets, func(f *featureSet) bool { return f.id == linked.ID })
	if plan == nil {
		return nil, jsonapi.Invalid("feature-set", "Feature set must exist")
	}
	s.subscribe(org, plan, data.Attributes)
	return jsonapi.Created(renderSubscription(org.subscription)), nil
}

func showSubscription(_ *kernel.Call, sub *subscription) (*jsonapi.Reply, error) {
	return jsonapi.One(renderSubscription(sub), renderFeatureSet(sub.plan)), nil
}

func renderSubscription(sub *subscription) jsonapi.Resource {
	return jsonapi.Resource{
		ID: sub.ID, Type: "subscriptions", Links: jsonapi.SelfLink("/subscriptions/" + sub.ID),
		Attributes: jsonapi.Encode(struct {
			subscriptionTerms
			StartAt jsonapi.Timestamp `json:"start-at"`
			Active  bool              `json:"is-active"`
		}{sub.subscriptionTerms, sub.CreatedAt, true}),
		Relationships: jsonapi.Relationships{
			"organization": jsonapi.ToOne("organizations", sub.Org.Name), "feature-set": jsonapi.ToOne("feature-sets", sub.plan.id),
		},
	}
}
