package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// These ask a server directly about what the client assumes and no resource's test would show.

func TestAccListsIncludeVariablesAndTags(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("projects")
	id := env.API.CreateWorkspace("listed")
	env.API.AddTag("workspaces/"+id, "assumed", "yes")
	for i := range 25 {
		env.API.Create("workspaces/"+id+"/vars", "vars", fmt.Sprintf(`{"key":"key%d","category":"env"}`, i))
	}

	status, page := env.API.Try(http.MethodGet, env.API.In("workspaces")+
		"?include=effective_tag_bindings,vars&search%5Bwildcard-name%5D="+env.Name("list*"), "")
	acctest.Equal(t, "the status", status, http.StatusOK)
	acctest.Equal(t, "the number of included variables", strings.Count(page.Text("included"), `"key":"key`), 25)
	acctest.Equal(t, "the number of included tags", strings.Count(page.Text("included"), `"key":"assumed"`), 1)
}

func TestAccObjectsTellTheirAge(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("projects")
	workspace := "workspaces/" + env.API.CreateWorkspace("dated")
	variable := env.API.Create(workspace+"/vars", "vars", `{"key":"key","category":"env"}`).ID()
	for _, path := range []string{
		workspace, workspace + "/vars/" + variable, "projects/" + env.API.CreateNamed("projects", "dated"),
		"agent-pools/" + env.NewPool("dated").ID,
	} {
		if createdAt := env.API.Get(path).Text("attributes.created-at"); !strings.Contains(createdAt, ".") {
			t.Errorf("%s was created at %q, which is not exact to the millisecond", path, createdAt)
		}
	}
}

func TestAccRunListShowsRefreshesUnasked(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("projects")
	workspace := env.RunnableWorkspace("queue")
	env.API.Do(http.MethodPost, "workspaces/"+workspace+"/actions/lock", `{"reason":"keeps the run pending"}`)
	run := env.API.QueueRun(workspace, `{"refresh-only":true,"message":"marked"}`)

	listed, err := api.Collect(env.Client().Runs().Recent(t.Context(), workspace))
	if err != nil || len(listed) != 1 || listed[0].ID != run || listed[0].Message != "marked" {
		t.Errorf("got %+v, %v; want only %s", listed, err, run)
	}
}
