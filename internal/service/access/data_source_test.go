package access_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestDataSourcesFindOneTeamsAccess(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace, project := env.API.CreateWorkspace("app"), env.API.CreateNamed("projects", "platform")
	other := env.API.NewRole("other", "{}").OnWorkspace(workspace, `{"access":"admin"}`)
	crew := env.API.NewRole("crew", "{}").OnWorkspace(workspace, `{"access":"plan"}`).OnProject(project, `{"access":"maintain"}`)
	lookUp := func(teamID string) string {
		return fmt.Sprintf(`
			data "hcptf_team_access" "test" {
				team_id      = %[1]q
				workspace_id = %[2]q
			}
			data "hcptf_team_project_access" "test" {
				team_id    = %[1]q
				project_id = %[3]q
			}`, teamID, workspace, project)
	}
	cli := env.CLI()
	cli.Write(lookUp(crew.TeamID)).TryApply().OK()
	acctest.Equal(t, "the runs", cli.Attribute("data.hcptf_team_access.test", "permissions.runs"), "plan")
	acctest.Equal(t, "the level", cli.Attribute("data.hcptf_team_project_access.test", "access"), "maintain")
	acctest.Equal(t, "the right to create", cli.Attribute("data.hcptf_team_project_access.test", "workspace_access.create"), "true")
	cli.Write(lookUp(other.TeamID)).Plan().Fails("has been given no access to this project")
}
