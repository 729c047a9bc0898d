package notification_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func ofBoth(projectID, teamID, arguments string) string {
	return fmt.Sprintf(`
		resource "hcptf_project_notification_configuration" "test" {
		  project_id = %q
		  %[3]s
		}
		resource "hcptf_team_notification_configuration" "test" {
		  team_id = %[2]q
		  %[3]s
		}`, projectID, teamID, arguments)
}

func TestProjectAndTeamNeedNoTokenAndTakeEmptySets(t *testing.T) {
	env := acctest.NewSandbox(t)
	project, team, cli := env.API.CreateNamed("projects", "apps"), env.API.CreateNamed("teams", "ops"), env.CLI()
	const slack = "name = \"chat\"\ndestination_type = \"slack\"\n"
	cli.Write(ofBoth(project, team, slack+`url = "https://hooks.example.com/s3cret"`))
	acctest.Equal(t, "the URL's showing in a plan", strings.Contains(cli.Run("plan", "-no-color").OK().Output, "s3cret"), false)
	cli.TryApply().OK()

	cli.Apply(ofBoth(project, team, slack+`
		url_wo          = "https://hooks.example.com/hidden"
		url_wo_version  = 1
		triggers        = []
		email_addresses = []
		email_user_ids  = []`))
	for _, stored := range cli.State() {
		env.API.Expect("notification-configurations/"+stored.ID(), map[string]string{"attributes.url": "https://hooks.example.com/hidden"})
	}
	acctest.Equal(t, "the URL's being in state", strings.Contains(cli.ReadFile("terraform.tfstate"), "hooks.example.com"), false)
	acctest.Equal(t, "the team's number, with its default", len(env.API.List("teams/"+team+"/notification-configurations")), 2)
}

func TestTeamsDefaultNotificationCanBeAdopted(t *testing.T) {
	env := acctest.NewSandbox(t)
	team := env.API.CreateNamed("teams", "ops")
	given := env.API.List("teams/" + team + "/notification-configurations")[0]
	env.CLI().Apply(fmt.Sprintf(`
		resource "hcptf_team_notification_configuration" "test" {
		  team_id          = %q
		  name             = %q
		  destination_type = "email"
		  adopt_existing   = true
		}`, team, given.Text("attributes.name"))).Says("Adopted", "enabled: true -> false")
	env.API.Expect("notification-configurations/"+given.ID(), map[string]string{"attributes.enabled": "false"})
}

func TestTeamNotificationThatCannotBeHad(t *testing.T) {
	env := acctest.NewSandbox(t)
	const mail = "name = \"mail\"\ndestination_type = \"email\"\n"
	env.ExpectInvalid("hcptf_team_notification_configuration", map[string]string{
		mail + "team_id = \"team-1\"\ntriggers = [\"run:errored\"]": "change_request:created",
	})

	config := ofBoth(env.API.CreateNamed("projects", "apps"), env.API.CreateNamed("teams", "ops"), mail)
	env.Sandbox.SetPlan(env.Organization, "Free")
	env.Sandbox.Inject(sandbox.Fault{Path: "/teams/.*/notification-configurations", Status: http.StatusNotFound})
	env.CLI().Write(config).TryApply().Fails("does not include teams")
}
