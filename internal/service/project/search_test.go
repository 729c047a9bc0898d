package project_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestProjectsComeSortedAndCostPages(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{RefuseTagInclude: true}))
	var last string
	for i := range 150 {
		last = env.API.CreateNamed("projects", fmt.Sprint("project-", 999-i))
	}
	cli := env.CLI()
	cli.Write(`data "hcptf_projects" "all" {}`).TryApply().OK()
	found := cli.State()["data.hcptf_projects.all"]
	acctest.Equal(t, "the project after the default one", found.Text("projects.1"),
		fmt.Sprintf(`{"description":"","id":%q,"name":"project-850","organization":"sandbox"}`, last))
	acctest.Equal(t, "the last project", found.Text("projects.150.name"), "project-999")
	acctest.Equal(t, "the number of requests", env.Count(http.MethodGet, "/projects"), 2)
}
