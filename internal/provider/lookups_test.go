package provider_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/plugin"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// operation is a configured provider, called as the CLI would during one command.
type operation struct {
	env      *acctest.Env
	provider *provider.Provider
	server   tfprotov6.ProviderServer
	schemas  *tfprotov6.GetProviderSchemaResponse
}

func newOperation(env *acctest.Env, bulk bool) operation {
	p := provider.New("test", env.Timing)
	p.DataDir = env.T.TempDir()
	o := operation{env: env, provider: p, server: plugin.New(p)}
	var err error
	o.schemas, err = o.server.GetProviderSchema(env.T.Context(), &tfprotov6.GetProviderSchemaRequest{})
	acctest.Must(env.T, err)
	o.restart(bulk)
	return o
}

// restart gives the provider a new client, as the next command has.
func (o operation) restart(bulk bool) {
	env := o.env
	resp, err := o.server.ConfigureProvider(env.T.Context(), &tfprotov6.ConfigureProviderRequest{
		Config: &tfprotov6.DynamicValue{JSON: []byte(acctest.JSON(acctest.Object{
			"hostname": env.Hostname, "token": env.Token, "organization": env.Organization, "ca_cert_file": env.CACertFile, "bulk_refresh": bulk,
		}))},
	})
	if err != nil || len(resp.Diagnostics) > 0 {
		env.T.Fatalf("configuring the provider: %v %s", err, acctest.JSON(resp))
	}
	env.Sandbox.ResetRequests()
}

// lookUp returns a data source's state as text, or else its error.
func (o operation) lookUp(typeName string, arguments acctest.Object) (_ string, succeeded bool) {
	resp, err := o.server.ReadDataSource(o.env.T.Context(), &tfprotov6.ReadDataSourceRequest{
		TypeName: typeName, Config: &tfprotov6.DynamicValue{JSON: []byte(acctest.JSON(arguments))},
	})
	if err != nil {
		return err.Error(), false
	}
	for _, diagnostic := range resp.Diagnostics {
		if diagnostic.Severity == tfprotov6.DiagnosticSeverityError {
			return diagnostic.Summary + ": " + diagnostic.Detail, false
		}
	}
	var state tftypes.Value
	if state, err = resp.State.Unmarshal(o.schemas.DataSourceSchemas[typeName].ValueType()); err != nil {
		return err.Error(), false
	}
	return fmt.Sprint(state, len(resp.Diagnostics), " warnings"), true
}

func (o operation) mustLookUp(typeName string, arguments acctest.Object) string {
	state, ok := o.lookUp(typeName, arguments)
	if !ok {
		o.env.T.Errorf("%s failed: %s", typeName, state)
	}
	return state
}

// requests leaves out the polls of a preview, whose number is a matter of timing.
func (o operation) requests() int {
	return o.env.Count(http.MethodGet, "^/api/") + o.env.Count(http.MethodPost, "") - o.env.Count(http.MethodGet, "/runs/run-[^/]+$")
}

// remoteLookups makes something for each data source that asks the server, and returns the arguments that find it.
func remoteLookups(env *acctest.Env) map[string]acctest.Object {
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{Outputs: map[string]sandbox.Output{"password": {Value: `"example"`, Sensitive: true}}})
	pool, project := env.NewPool("one"), env.API.CreateNamed("projects", "one")
	workspace := pool.AddWorkspace("one")
	pool.QueueRun(workspace, `{"auto-apply":true}`, "applied")
	_, err := runner.CurrentOutputs(env.T.Context(), env.Client(), api.Workspace{ID: workspace}, nil) // It waits for the state.
	acctest.Must(env.T, err)
	team := env.API.NewRole("one", "{}").OnWorkspace(workspace, `{"access":"read"}`).OnProject(project, `{"access":"read"}`).TeamID
	env.API.CreateNamed("varsets", "one")
	env.API.CreateNamed("policy-sets", "one")
	env.API.CreateOAuthClient("one")
	env.API.CreateSSHKey("one")
	env.API.CreateRunTask("one")
	env.AddMember("one")
	env.API.PublishModule("one", "1.0.0")
	env.API.Create(env.API.In("registry-providers"), "registry-providers", `{"registry-name":"private","namespace":"sandbox","name":"one"}`)

	named := acctest.Object{"name": "one"}
	return map[string]acctest.Object{
		"hcptf_agent_pool":              named,
		"hcptf_agent_pool_demand":       {"agent_pool_id": pool.ID},
		"hcptf_current_user":            {},
		"hcptf_github_app_installation": {"name": "sandbox"},
		"hcptf_oauth_client":            named,
		"hcptf_organization":            {},
		"hcptf_organization_member":     {"email": "one@acme.example"},
		"hcptf_organization_members":    {},
		"hcptf_organizations":           {},
		"hcptf_outputs":                 {"workspace": "one", "sensitive_names": []string{"password"}},
		"hcptf_plan":                    {"workspace": "one", "always": true},
		"hcptf_policy_set":              named,
		"hcptf_project":                 named,
		"hcptf_projects":                {},
		"hcptf_registry_module":         {"name": "one", "module_provider": "aws"},
		"hcptf_registry_provider":       named,
		"hcptf_run_task":                named,
		"hcptf_ssh_key":                 named,
		"hcptf_team":                    named,
		"hcptf_team_access":             {"team_id": team, "workspace_id": workspace},
		"hcptf_team_project_access":     {"team_id": team, "project_id": project},
		"hcptf_teams":                   {},
		"hcptf_variable_set":            named,
		"hcptf_variables":               {"workspace_id": workspace},
		"hcptf_workspace":               named,
		"hcptf_workspace_health":        {"workspace_id": workspace},
		"hcptf_workspaces":              {"name": "o*"},
	}
}

func TestIdenticalLookupsShareTheirRequests(t *testing.T) {
	env := acctest.NewSandbox(t)
	lookups, o := remoteLookups(env), newOperation(env, true)
	for typeName := range o.schemas.DataSourceSchemas {
		arguments, ok := lookups[typeName]
		if !ok {
			if typeName != "hcptf_git_revision" && typeName != "hcptf_source" { // See TestLookupsThatAskNoServer.
				t.Errorf("%s has no case in remoteLookups", typeName)
			}
			continue
		}
		o.restart(true)
		o.mustLookUp(typeName, arguments)
		once := o.requests()

		o.restart(true)
		states := make([]string, 5)
		var together sync.WaitGroup
		for i := range states {
			together.Go(func() { states[i] = o.mustLookUp(typeName, arguments) })
		}
		together.Wait()
		later := o.mustLookUp(typeName, arguments)
		for _, state := range states {
			acctest.Equal(t, "the state of "+typeName, state, later)
		}
		acctest.Equal(t, "the requests of six "+typeName, o.requests(), once)

		_, err := o.provider.Client().Workspaces().Update(t.Context(), lookups["hcptf_variables"].Text("workspace_id"), api.WorkspaceChange{})
		acctest.Must(t, err)
		env.Sandbox.ResetRequests()
		if o.mustLookUp(typeName, arguments); o.requests() == 0 {
			t.Errorf("%s was not read again after a write", typeName)
		}
	}
}

func TestLookupsThatAreNotShared(t *testing.T) {
	env := acctest.NewSandbox(t)
	o, project := newOperation(env, true), acctest.Object{"name": "late"}
	_, found := o.lookUp("hcptf_project", project)
	acctest.Equal(t, "finding a project that does not exist", found, false)
	id := env.API.CreateNamed("projects", "late")
	changes := 0
	seesChange := func() bool {
		before := o.mustLookUp("hcptf_project", project)
		changes++
		env.API.Patch("projects/"+id, "projects", fmt.Sprintf(`{"description":"%d"}`, changes))
		return o.mustLookUp("hcptf_project", project) != before
	}
	acctest.Equal(t, "seeing a change during a plan", seesChange(), false)
	other := o.mustLookUp("hcptf_project", acctest.Object{"name": "Default Project"})
	acctest.Equal(t, "another name finding the same", other == o.mustLookUp("hcptf_project", project), false)

	o.provider.Client().Ledger().BeginApplying()
	acctest.Equal(t, "seeing a change during an apply", seesChange(), true)
	o.restart(false)
	acctest.Equal(t, "seeing a change without bulk refresh", seesChange(), true)
}

func TestLookupsThatAskNoServer(t *testing.T) {
	o, repository := newOperation(acctest.NewSandbox(t), true), acctest.NewRepository(t)
	read := func(content string) (revision, source string) {
		repository.Commit(map[string]string{"main.tf": content})
		return o.mustLookUp("hcptf_git_revision", acctest.Object{"source": "git::" + repository.URL()}),
			o.mustLookUp("hcptf_source", acctest.Object{"source_dir": repository.Dir})
	}
	firstRevision, firstSource := read("# one")
	revision, source := read("# two")
	acctest.Equal(t, "the revision, which is resolved once", revision, firstRevision)
	acctest.Equal(t, "sharing a read of local files", source == firstSource, false)
}
