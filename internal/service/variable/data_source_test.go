package variable_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestVariablesAreListedWithoutSecrets(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace, empty, set := env.API.CreateWorkspace("app"), env.API.CreateWorkspace("empty"), env.API.CreateNamed("varsets", "shared")
	size := env.API.Create("workspaces/"+workspace+"/vars", "vars", `{"key":"size","category":"terraform","value":"[1]","hcl":true}`).ID()
	env.API.Create("workspaces/"+workspace+"/vars", "vars", `{"key":"REGION","category":"env","value":"eu-west-1"}`)
	env.Sandbox.Inject(sandbox.Fault{Path: set + "/relationships/vars$", Status: http.StatusOK, Body: `{"data":[{"id":"var-1","type":"vars",
		"attributes":{"key":"TOKEN","category":"env","sensitive":true,"value":"leaked-by-the-server"}}]}`})

	cli := env.CLI()
	cli.Write(fmt.Sprintf(`
		data "hcptf_variables" "app" { workspace_id = %q }
		data "hcptf_variables" "empty" { workspace_id = %q }
		data "hcptf_variables" "set" { variable_set_id = %q }`, workspace, empty, set)).TryApply().OK()
	for at, want := range map[string]string{
		"app terraform":        fmt.Sprintf(`[{"category":"terraform","hcl":true,"id":%q,"name":"size","sensitive":false,"value":"[1]"}]`, size),
		"app variables.0.name": "REGION", "app env.0.value": "eu-west-1", "empty variables": "[]", "set terraform": "[]",
		"set env": `[{"category":"env","hcl":false,"id":"var-1","name":"TOKEN","sensitive":true,"value":""}]`,
	} {
		label, attribute, _ := strings.Cut(at, " ")
		acctest.Equal(t, at, cli.Attribute("data.hcptf_variables."+label, attribute), want)
	}
	acctest.Equal(t, "whether state holds the secret", strings.Contains(cli.ReadFile("terraform.tfstate"), "leaked"), false)

	cli.Write(`data "hcptf_variables" "missing" { workspace_id = "ws-missing" }`).Plan().Fails("Cannot list the variables of ws-missing")
}

func TestTheVariablesOfManyWorkspacesCostPages(t *testing.T) {
	env := acctest.NewSandbox(t)
	var ids []string
	for i := range 100 {
		ids = append(ids, env.API.CreateWorkspace(fmt.Sprint("app-", i)))
		env.API.Create("workspaces/"+ids[i]+"/vars", "vars", `{"key":"size","category":"terraform","value":"small"}`)
	}
	client := env.Client()
	for _, id := range ids {
		variables, err := client.Variables().Of(t.Context(), api.InWorkspace(id))
		acctest.Must(t, err)
		acctest.Equal(t, "the number of variables", len(variables), 1)
	}
	acctest.Equal(t, "the number of requests", env.Count(http.MethodGet, "/workspaces"), 5)
}
