package core

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// featureSet is a pricing plan.
type featureSet struct {
	id, identifier, name string
	// public plans are on offer to everyone. The others come with a contract.
	public   bool
	features []string
}

// Each list of features adds to the one before.
var (
	freeFeatures = strings.Fields(`agents configuration-designer cost-estimation operations policy-enforcement private-module-registry
		private-networking run-tasks self-serve-billing sentinel sso state-storage vcs-integrations`)
	standardFeatures = slices.Concat(freeFeatures, []string{"teams"})
	plusFeatures     = slices.Concat(standardFeatures, strings.Fields(`assessments audit-logging change-requests global-run-tasks
		infragraph module-deprecations module-tests-generation no-code-modules waypoint-templates-and-addons`))
	allFeatures = slices.Concat(plusFeatures, strings.Fields(`infragraph-with-nrtu module-revocations private-policy-agents
		private-run-tasks private-vcs waypoint-actions`))
)

var (
	// fullPlan is that of a new organization, so that any configuration works until a test asks for less.
	fullPlan    = &featureSet{kernel.NewID("fs"), "premium", "Premium", true, allFeatures}
	featureSets = []*featureSet{
		{kernel.NewID("fs"), "free_standard", "Free", true, freeFeatures},
		{kernel.NewID("fs"), "standard", "Standard", true, standardFeatures},
		{kernel.NewID("fs"), "plus", "Plus", true, plusFeatures},
		fullPlan,
		{kernel.NewID("fs"), "standard_entitlement", "Standard (entitlement)", false, plusFeatures},
		{kernel.NewID("fs"), "business", "Business", false, allFeatures},
	}
)

// Entitled reports whether the organization's plan has a feature, named as in the entitlement set, such as "global-run-tasks".
func (org *Organization) Entitled(feature string) bool {
	if !slices.Contains(allFeatures, feature) {
		panic("no plan has the feature " + feature)
	}
	return slices.Contains(org.subscription.plan.features, feature)
}

// Require answers for a route that is devoted to a feature: it does not exist for an organization whose plan lacks the feature.
func (org *Organization) Require(feature string) error {
	if !org.Entitled(feature) {
		return jsonapi.ErrNotFound
	}
	return nil
}

// flags tells of each feature whether the plan has it.
func (f *featureSet) flags() map[string]json.RawMessage {
	flags := map[string]json.RawMessage{}
	for _, name := range allFeatures {
		flags[name] = jsonapi.Encode(slices.Contains(f.features, name))
	}
	return flags
}

func renderEntitlements(org *Organization) jsonapi.Resource {
	attributes := org.subscription.plan.flags()
	attributes["user-limit"] = jsonapi.Encode(org.subscription.UserLimit)
	return jsonapi.Resource{
		ID: org.ID, Type: "entitlement-sets", Attributes: jsonapi.Encode(attributes), Links: jsonapi.SelfLink("/entitlement-sets/" + org.ID),
	}
}

// unlistedFeatures appear in an entitlement set, but not in a feature set.
var unlistedFeatures = strings.Fields(`agents configuration-designer infragraph infragraph-with-nrtu operations private-module-registry
	state-storage vcs-integrations`)

func renderFeatureSet(f *featureSet) jsonapi.Resource {
	attributes := f.flags()
	for _, name := range unlistedFeatures {
		delete(attributes, name)
	}
	attributes["name"], attributes["identifier"] = jsonapi.Encode(f.name), jsonapi.Encode(f.identifier)
	attributes["is-current"] = jsonapi.Encode(f.public)
	return jsonapi.Resource{ID: f.id, Type: "feature-sets", Attributes: jsonapi.Encode(attributes)}
}
