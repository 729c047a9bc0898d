package core

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

type organizationSettings struct {
	Name                string
	Execution           execution
	AssessmentsEnforced bool
	// AllowForceDelete lets a workspace's admins, and not only owners, delete one that still manages resources.
	AllowForceDelete bool
	// CancelsOutdatedPlans cancels a pull request's unfinished plans when it gets a newer commit.
	CancelsOutdatedPlans bool

	email, authPolicy, ownersSAMLRole   string
	sessionTimeout, sessionRemember     *int
	passingStatuses, aggregatedStatuses bool
	costEstimation, userTokens          bool
	// These are stored, and change nothing.
	stacks, limitsTokenLifetimes, ownKeys bool
}

var defaultOrganizationSettings = organizationSettings{
	Execution: execution{Mode: modeRemote}, CancelsOutdatedPlans: true, authPolicy: "password", aggregatedStatuses: true, userTokens: true,
}

type organizationInput struct {
	Name                 jsonapi.Field[string] `json:"name"`
	Email                jsonapi.Field[string] `json:"email"`
	SessionTimeout       jsonapi.Field[*int]   `json:"session-timeout"`
	SessionRemember      jsonapi.Field[*int]   `json:"session-remember"`
	AuthPolicy           jsonapi.Field[string] `json:"collaborator-auth-policy"`
	OwnersSAMLRole       jsonapi.Field[string] `json:"owners-team-saml-role-id"`
	Mode                 jsonapi.Field[string] `json:"default-execution-mode"`
	PoolID               jsonapi.Field[string] `json:"default-agent-pool-id"`
	AssessmentsEnforced  jsonapi.Field[bool]   `json:"assessments-enforced"`
	CostEstimation       jsonapi.Field[bool]   `json:"cost-estimation-enabled"`
	PassingStatuses      jsonapi.Field[bool]   `json:"send-passing-statuses-for-untriggered-speculative-plans"`
	AggregatedStatuses   jsonapi.Field[bool]   `json:"aggregated-commit-status-enabled"`
	CancelsOutdatedPlans jsonapi.Field[bool]   `json:"speculative-plan-management-enabled"`
	AllowForceDelete     jsonapi.Field[bool]   `json:"allow-force-delete-workspaces"`
	UserTokens           jsonapi.Field[bool]   `json:"user-tokens-enabled"`
	LimitsTokenLifetimes jsonapi.Field[bool]   `json:"max-ttl-enabled"`
	Stacks               jsonapi.Field[bool]   `json:"stacks-enabled"`
	OwnKeys              jsonapi.Field[bool]   `json:"enforce-hyok"`
}

func (in organizationInput) appliedTo(next organizationSettings) organizationSettings {
	in.Name.UpdateOrClear(&next.Name)
	in.Email.UpdateOrClear(&next.email)
	in.SessionTimeout.UpdateOrClear(&next.sessionTimeout)
	in.SessionRemember.UpdateOrClear(&next.sessionRemember)
	in.AuthPolicy.Update(&next.authPolicy)
	in.OwnersSAMLRole.UpdateOrClear(&next.ownersSAMLRole)
	in.AssessmentsEnforced.Update(&next.AssessmentsEnforced)
	in.CostEstimation.Update(&next.costEstimation)
	in.PassingStatuses.Update(&next.passingStatuses)
	in.AggregatedStatuses.Update(&next.aggregatedStatuses)
	in.CancelsOutdatedPlans.Update(&next.CancelsOutdatedPlans)
	in.AllowForceDelete.Update(&next.AllowForceDelete)
	in.UserTokens.Update(&next.userTokens)
	in.LimitsTokenLifetimes.Update(&next.limitsTokenLifetimes)
	in.Stacks.Update(&next.stacks)
	in.OwnKeys.Update(&next.ownKeys)
	return next
}

// changedOrganization returns what a request would make of the settings, and leaves the organization as it is.
func (s *Service) changedOrganization(c *kernel.Call, org *Organization) (organizationSettings, error) {
	data, err := kernel.DecodeOne[organizationInput](c, "organizations")
	pool, poolErr := data.Related.Linked("default-agent-pool")
	change := executionChange{mode: data.Attributes.Mode, poolID: data.Attributes.PoolID}
	if data.Related.Has("default-agent-pool") {
		change.poolID = jsonapi.Field[string]{Sent: true, Value: pool.ID}
	}
	next := data.Attributes.appliedTo(org.organizationSettings)
	if err = jsonapi.FirstError(err, poolErr, next.check()); err != nil {
		return next, err
	}
	if other := s.OrganizationNamed(next.Name); other != nil && other != org {
		return next, jsonapi.Taken("name").OfKind(jsonapi.KindNameTaken)
	}
	next.Execution, err = s.changeExecution(org, org.Execution, change)
	return next, err
}

func (o organizationSettings) check() error {
	if o.passingStatuses && o.aggregatedStatuses {
		return jsonapi.Invalid("aggregated-commit-status-enabled",
			"Aggregated commit statuses cannot be enabled while passing statuses are sent for untriggered speculative plans")
	}
	return jsonapi.FirstError(
		jsonapi.CheckName(o.Name), jsonapi.CheckPresent("email", o.email), jsonapi.CheckEmail("email", o.email),
		jsonapi.CheckOneOf("collaborator-auth-policy", o.authPolicy, "password", "two_factor_mandatory"),
		checkMinutes("session-timeout", o.sessionTimeout), checkMinutes("session-remember", o.sessionRemember))
}

func checkMinutes(attribute string, minutes *int) error {
	if minutes != nil && *minutes < 1 {
		return jsonapi.Invalid(attribute, jsonapi.SentenceName(attribute)+" must be greater than 0")
	}
	return nil
}
