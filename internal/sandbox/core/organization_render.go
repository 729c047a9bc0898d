package core

import (
	"encoding/json"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// testableModules is the allowance of registry modules with tests. The sandbox does not count against it.
const testableModules = 5

var organizationPermissions = kernel.NewPermissions(map[string]rights.Set{
	"update": rights.Own, "destroy": rights.Own, "access-via-teams": rights.Member, "traverse": rights.Member,
	"create-team": rights.ManageTeams, "manage-users": rights.ManageMembership, "update-api-token": rights.Own,
	"create-workspace": rights.ManageWorkspaces, "create-project": rights.ManageProjects, "manage-tags": rights.Own,
	"update-ssh-keys": rights.ManageVCS, "update-oauth": rights.ManageVCS, "update-agent-pools": rights.ManageAgentPools,
	"manage-varsets": rights.ManageVariableSets, "read-varsets": rights.ReadVariableSets,
	"manage-run-tasks": rights.ManageRunTasks, "read-run-tasks": rights.ManageRunTasks, "update-sentinel": rights.ManagePolicies,
	"create-module": rights.ManageModules, "manage-public-modules": rights.ManageModules, "manage-no-code-modules": rights.ManageModules,
	"create-provider": rights.ManageProviders, "manage-public-providers": rights.ManageProviders,
	"manage-custom-providers": rights.ManageProviders, "deploy-no-code-modules": rights.ManageWorkspaces,
	"manage-subscription": rights.Own, "manage-sso": rights.Own, "manage-auditing": rights.Own,
})

func (s *Service) renderOrganization(org *Organization) jsonapi.Resource {
	path := "/organizations/" + org.Name
	r := jsonapi.Resource{ID: org.Name, Type: "organizations", Links: jsonapi.SelfLink(path)}
	r.Attributes = jsonapi.Encode(struct {
		Name                 string            `json:"name"`
		ExternalID           string            `json:"external-id"`
		Email                string            `json:"email"`
		CreatedAt            jsonapi.Timestamp `json:"created-at"`
		SessionTimeout       *int              `json:"session-timeout"`
		SessionRemember      *int              `json:"session-remember"`
		AuthPolicy           string            `json:"collaborator-auth-policy"`
		OwnersSAMLRole       *string           `json:"owners-team-saml-role-id"`
		Mode                 string            `json:"default-execution-mode"`
		AssessmentsEnforced  bool              `json:"assessments-enforced"`
		CostEstimation       bool              `json:"cost-estimation-enabled"`
		PassingStatuses      bool              `json:"send-passing-statuses-for-untriggered-speculative-plans"`
		AggregatedStatuses   bool              `json:"aggregated-commit-status-enabled"`
		CancelsOutdatedPlans bool              `json:"speculative-plan-management-enabled"`
		AllowForceDelete     bool              `json:"allow-force-delete-workspaces"`
		UserTokens           bool              `json:"user-tokens-enabled"`
		LimitsTokenLifetimes bool              `json:"max-ttl-enabled"`
		Stacks               bool              `json:"stacks-enabled"`
		OwnKeys              bool              `json:"enforce-hyok"`
		Plan                 string            `json:"plan-identifier"`
		PlanExpired          bool              `json:"plan-expired"`
		PlanIsTrial          bool              `json:"plan-is-trial"`
		SAML                 bool              `json:"saml-enabled"`
		TwoFactorConformant  bool              `json:"two-factor-conformant"`
		TestableModules      int               `json:"remaining-testable-count"`
		Permissions          json.RawMessage   `json:"permissions"`
	}{
		Name: org.Name, ExternalID: org.ID, Email: org.email, CreatedAt: org.CreatedAt,
		SessionTimeout: org.sessionTimeout, SessionRemember: org.sessionRemember, AuthPolicy: org.authPolicy,
		OwnersSAMLRole: jsonapi.Nullable(org.ownersSAMLRole), Mode: org.Execution.Mode, AssessmentsEnforced: org.AssessmentsEnforced,
		CostEstimation: org.costEstimation, PassingStatuses: org.passingStatuses, AggregatedStatuses: org.aggregatedStatuses,
		CancelsOutdatedPlans: org.CancelsOutdatedPlans, AllowForceDelete: org.AllowForceDelete, UserTokens: org.userTokens,
		LimitsTokenLifetimes: org.limitsTokenLifetimes, Stacks: org.stacks, OwnKeys: org.ownKeys, Plan: org.subscription.plan.identifier,
		TestableModules: testableModules, Permissions: s.RenderPermissions(organizationPermissions, org),
	})
	r.Relationships = jsonapi.Relationships{
		"default-agent-pool":   jsonapi.ToOne("agent-pools", org.Execution.poolID()),
		"entitlement-set":      jsonapi.ToOne("entitlement-sets", org.ID),
		"subscription":         jsonapi.ToOne("subscriptions", org.subscription.ID),
		"oauth-tokens":         jsonapi.Related(path + "/oauth-tokens"),
		"authentication-token": jsonapi.Related(path + "/authentication-token"),
	}
	if !s.Dialect.NoProjects {
		r.Relationships["default-project"] = jsonapi.ToOne("projects", org.defaultProject.ID)
	}
	s.Organizations.Link(org, r.Relationships)
	return r
}
