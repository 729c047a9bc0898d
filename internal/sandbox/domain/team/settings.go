package team

import (
	"maps"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

type teamSettings struct {
	name, visibility, ssoTeamID string
	memberTokens                bool
	access                      map[string]bool
}

var organizationAccessNames = strings.Fields(`manage-policies manage-policy-overrides delegate-policy-overrides manage-workspaces
	manage-vcs-settings manage-providers manage-modules manage-run-tasks manage-projects read-workspaces read-projects
	manage-membership manage-teams manage-organization-access access-secret-teams manage-agent-pools`)

// prerequisites pairs a setting of organization access with one that it cannot be held without.
var prerequisites = []struct{ setting, needs string }{
	{"manage-projects", "manage-workspaces"},
	{"read-projects", "read-workspaces"},
	{"manage-teams", "manage-membership"},
	{"manage-organization-access", "manage-teams"},
	{"access-secret-teams", "manage-membership"},
}

type teamInput struct {
	Name         jsonapi.Field[string]          `json:"name"`
	Visibility   jsonapi.Field[string]          `json:"visibility"`
	SSOTeamID    jsonapi.Field[string]          `json:"sso-team-id"`
	MemberTokens jsonapi.Field[bool]            `json:"allow-member-token-management"`
	Access       map[string]jsonapi.Field[bool] `json:"organization-access"`
}

func (in teamInput) appliedTo(next teamSettings) teamSettings {
	in.Name.Update(&next.name)
	in.Visibility.Update(&next.visibility)
	in.SSOTeamID.UpdateOrClear(&next.ssoTeamID)
	in.MemberTokens.Update(&next.memberTokens)
	next.access = maps.Clone(next.access)
	if in.Access["manage-workspaces"].Value {
		next.access["read-workspaces"] = true // Unless the request says otherwise.
	}
	for _, name := range organizationAccessNames {
		if in.Access[name].Given() {
			next.access[name] = in.Access[name].Value
		}
	}
	return next
}

func (s *Teams) changeTeam(c *kernel.Call, t *Team) error {
	data, err := kernel.DecodeOne[teamInput](c, "teams")
	next := data.Attributes.appliedTo(t.teamSettings)
	changesAccess := !maps.Equal(next.access, t.access)
	becomesSecret := next.visibility == secret && (t.visibility != secret || !s.Table.Has(t))
	switch {
	case err != nil:
		return err
	case changesAccess && !c.May(rights.ManageOrganizationAccess, t), becomesSecret && !c.May(rights.SeeSecretTeams, t):
		return jsonapi.ErrDenied
	case t.isOwners() && next.name != ownersTeam:
		return jsonapi.Invalid("name", "The owners team cannot be renamed")
	case t.isOwners() && changesAccess:
		return jsonapi.Invalid("organization-access", "The organization access of the owners team cannot be changed")
	}
	err = jsonapi.FirstError(next.check(), jsonapi.CheckUnique(s.orgTeams.Of(t.Org), t, next.name, func(o *Team) string { return o.name }))
	if err == nil {
		t.teamSettings, t.held = next, next.organizationWide()
	}
	return err
}

// check takes any name, as the service does, though its documentation allows only letters, digits, - and _.
func (t teamSettings) check() error {
	for _, p := range prerequisites {
		if t.access[p.setting] && !t.access[p.needs] {
			return jsonapi.Invalid("organization-access", "Organization access "+p.setting+" requires "+p.needs)
		}
	}
	return jsonapi.FirstError(jsonapi.CheckPresent("name", t.name), jsonapi.CheckOneOf("visibility", t.visibility, secret, visible))
}
