package organization_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const (
	address = "hcptf_organization.this"
	acme    = "organizations/acme"
)

func organization(name, arguments string) string {
	return fmt.Sprintf("resource \"hcptf_organization\" \"this\" {\nname = %q\nemail = \"admin@example.com\"\n%s\n}\n", name, arguments)
}

// contents refers to the organization by its name and by its ID, as configurations for hashicorp/tfe do.
const contents = `
	resource "hcptf_project" "this" {
	  organization = hcptf_organization.this.name
	  name         = "platform"
	}
	resource "hcptf_workspace" "this" {
	  organization = hcptf_organization.this.id
	  project_id   = hcptf_project.this.id
	  name         = "app"
	}
	resource "hcptf_variable" "this" {
	  workspace_id = hcptf_workspace.this.id
	  category     = "terraform"
	  key          = "size"
	  value        = "small"
	}
	resource "hcptf_organization_default_settings" "this" {
	  organization = hcptf_organization.this.name
	}
`

const run = `
	resource "hcptf_configuration_version" "this" {
	  workspace_id = hcptf_workspace.this.id
	  files        = { "main.tf" = "variable \"size\" {}" }
	}
	resource "hcptf_teardown" "this" {
	  workspace_id = hcptf_workspace.this.id
	  depends_on   = [hcptf_variable.this, hcptf_configuration_version.this]
	}
	resource "hcptf_run" "this" {
	  workspace_id             = hcptf_workspace.this.id
	  configuration_version_id = hcptf_configuration_version.this.id
	  depends_on               = [hcptf_teardown.this]
	}
`

func expectSilence(t *testing.T, result acctest.Result, text string) {
	t.Helper()
	if strings.Contains(result.Output, text) {
		t.Errorf("the output should not say %q:\n%s", text, result.Output)
	}
}

func TestFromNothingToARunAndBack(t *testing.T) {
	for providers, more := range map[string]string{"": "", "acme": `
		resource "hcptf_variable_set" "this" {
		  name       = "shared"
		  depends_on = [hcptf_organization.this]
		}`} {
		t.Run("the provider's organization is "+providers, func(t *testing.T) {
			env := acctest.NewSandbox(t)
			env.Organization = providers
			env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
			cli, config := env.CLI(), organization("acme", "")+contents+run+more
			expectRun := func() {
				t.Helper()
				env.API.Expect("runs/"+cli.ID("hcptf_run.this"), map[string]string{"attributes.status": "applied"})
			}
			cli.Apply(config)
			expectRun()
			env.API.Expect(acme, map[string]string{"relationships.default-project.data.id": cli.Attribute(address, "default_project_id")})

			env.API.Delete(acme)
			cli.TryApply().OK().Says("acme is taken as deleted, without proof")
			expectRun()

			expectSilence(t, cli.Destroy().OK(), "other workspaces")
			acctest.Equal(t, "the organization's existence", env.API.Exists(acme), false)
		})
	}
}

func TestWhatWasInADeletedOrganizationNeedNotDependOnIt(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Organization = ""
	cli := env.CLI()
	cli.Write(organization("acme", "") + contents).TryApply().OK()
	env.API.Delete(acme)
	cli.Write("").TryApply().OK().Says("without proof")
	acctest.Equal(t, "the number of resources", len(cli.State()), 0)
}

func TestATokenThatCannotSeeTheOrganizationDropsNothing(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli, config := env.CLI(), organization("acme", "")+contents
	cli.Write(config).TryApply().OK()
	for kind, why := range map[sandbox.TokenKind]string{
		sandbox.NoAccessToken: "token of another account", sandbox.OrganizationToken: "no organization but its own",
	} {
		env.Token = env.Sandbox.NewToken(kind)
		cli.Write(config).TryApply().Fails("not taken as deleted", why)
		acctest.Equal(t, "the number of resources", len(cli.State()), 5)
	}
}

func TestARenameIsRefusedHereAndFollowedFromTheServer(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Organization = ""
	cli := env.CLI()
	cli.Write(organization("acme", "") + contents).TryApply().OK()
	workspace := cli.ID("hcptf_workspace.this")
	env.ExpectNoWrites(func() {
		cli.Write(organization("apex", "")+contents).TryApply().Fails("Cannot rename", "organization's settings")
		env.API.Patch(acme, "organizations", `{"name":"apex"}`)
		cli.Write(organization("acme", "") + contents).TryApply().Fails(`set name = "apex"`)
		cli.Write(organization("apex", "") + contents).TryApply().OK().Planned(map[string]string{})
	})
	acctest.Equal(t, "the ID", cli.ID(address), "apex")
	acctest.Equal(t, "the workspace", cli.ID("hcptf_workspace.this"), workspace)
}

func TestANewLabelAndSpellingLeaveAnOrganization(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Write(organization("acme", "")).TryApply().OK()
	cli.Write(strings.Replace(organization("ACME", "adopt_existing = true"), `"this"`, `"next"`, 1)).TryApply().OK()
	acctest.Equal(t, "the organization's existence", env.API.Exists(acme), true)
}

func TestDeletionPolicies(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Write(`
		resource "hcptf_organization" "this" {
		  for_each        = toset(["soft", "force", "retain"])
		  name            = each.key
		  email           = "admin@example.com"
		  deletion_policy = each.key
		}`).TryApply().OK()
	for _, name := range []string{"soft", "force", "retain"} {
		env.API.Create("organizations/"+name+"/workspaces", "workspaces", fmt.Sprintf(`{"name":"in-%s"}`, name))
	}
	result := cli.Destroy().Fails(`\(in-soft\) that no resource .* is refused`, `\(in-force\) that no resource .* along with their state`,
		`Cannot delete organization "soft".* still has workspaces \(in-soft\)`)
	expectSilence(t, result, "in-retain")
	for name, exists := range map[string]bool{"soft": true, "force": false, "retain": true} {
		acctest.Equal(t, "the existence of "+name, env.API.Exists("organizations/"+name), exists)
	}

	env.Sandbox.Inject(sandbox.Fault{Path: "/soft/workspaces$", Status: http.StatusNotFound})
	cli.Destroy().Fails("Checking that it has no workspaces failed")
	acctest.Equal(t, "the existence of an organization that could not be checked", env.API.Exists("organizations/soft"), true)
}

func TestAnOldPlanDeletesNoOtherOrganizationOfThatName(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Write(organization("acme", `deletion_policy = "force"`)).TryApply().OK()
	cli.Plan("-destroy", "-out=saved.tfplan").OK()
	env.API.Delete(acme)
	env.Sandbox.CreateOrganization("acme")
	env.ExpectNoWrites(func() { cli.TryApply("saved.tfplan").Fails("created anew") })
}

func TestWarnsBeforeLockingTheCallerOut(t *testing.T) {
	env := acctest.NewSandbox(t)
	strict := organization(env.Organization, `
		adopt_existing           = true
		user_tokens_enabled      = false
		collaborator_auth_policy = "two_factor_mandatory"`)
	cli, personal := env.CLI(), env.Token
	cli.Write(strict).Plan().OK().Says("may lock the provider's token out", "refuses every user's token", "no second factor")

	owners := env.API.List(env.API.In("teams"))[0].ID()
	team := env.API.Create("teams/"+owners+"/authentication-token", "authentication-tokens", "{}").Text("attributes.token")
	env.Token = team
	expectSilence(t, cli.Write(strict).TryApply().OK(), "may lock")
	env.Token = personal
	cli.Write(strict).Plan().Fails("may refuse users' tokens")

	env.Token = team
	cli.Write(organization(env.Organization, "")).TryApply().OK()
	env.API.Expect("organizations/"+env.Organization, map[string]string{"attributes.user-tokens-enabled": "true"})
}

func TestBadOrganizationsFailAtPlanTime(t *testing.T) {
	const named = "name = \"acme\"\nemail = \"admin@example.com\"\n"
	acctest.NewSandbox(t).ExpectInvalid("hcptf_organization", map[string]string{
		"name = \"two words\"\nemail = \"admin@example.com\"": "Invalid name",
		"name = \"acme\"\nemail = \"admin\"":                  "be an email address",
		named + "session_timeout_minutes = 0":                 "at least 1",
		named + "aggregated_commit_status_enabled = true\n" +
			"send_passing_statuses_for_untriggered_speculative_plans = true": "cannot be true together",
	})
}

func TestASettingThatTheServerLacksIsAnErrorOnlyIfAskedFor(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.Inject(sandbox.Fault{Path: "/acme$", Status: http.StatusNotFound, Times: 1})
	env.Sandbox.Inject(sandbox.Fault{Path: "/organizations(/acme)?$", Status: http.StatusOK, Body: `{"data":{"id":"acme",
		"type":"organizations","attributes":{"external-id":"org-1","email":"Admin@example.com","owners-team-saml-role-id":"-"}}}`})
	cli := env.CLI()
	cli.Apply(organization("acme", ""))
	cli.Write(organization("acme", "assessments_enforced = true")).TryApply().Fails("did not keep assessments_enforced")
}
