package estate_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func listBlock(typeName, name string, limit int, arguments string) string {
	return fmt.Sprintf("list %q %q {\n  provider = hcptf\n  limit = %d\n  config {\n%s\n  }\n}\n", typeName, name, limit, arguments)
}

// query runs list blocks, and returns the sorted names that each one found, by its label.
func query(cli *acctest.CLI, blocks string, args ...string) map[string][]string {
	cli.Write("").WriteFile("main.tfquery.hcl", blocks)
	found := map[string][]string{}
	for line := range strings.Lines(cli.Run(append([]string{"query", "-json"}, args...)...).OK().Raw) {
		var event acctest.Object
		if json.Unmarshal([]byte(line), &event) == nil && event.Text("type") == "list_resource_found" {
			label := strings.Split(event.Text("list_resource_found.address"), ".")[2]
			found[label] = append(found[label], event.Text("list_resource_found.display_name"))
			slices.Sort(found[label])
		}
	}
	return found
}

// ignoreFilters makes the server answer each list of workspaces with all of them.
func ignoreFilters(env *acctest.Env) {
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodGet, Path: "/workspaces$", Hook: func(r *http.Request) {
		values := r.URL.Query()
		for name := range values {
			if strings.HasPrefix(name, "filter") || strings.HasPrefix(name, "search") {
				values.Del(name)
			}
		}
		r.URL.RawQuery = values.Encode()
	}})
}

// queryCase is the arguments of a list block, and the names that it finds.
type queryCase struct{ arguments, want string }

// idArgument sets an argument to the ID of an object of the estate.
func idArgument(objects acctest.State, argument, address string) string {
	return fmt.Sprintf("%s = %q", argument, objects[address].ID())
}

// expectQueries runs the cases on a server that filters, and on one that leaves it to the provider.
func expectQueries(env *acctest.Env, typeName string, cases []queryCase) {
	t := env.T
	t.Helper()
	var blocks string
	for i, c := range cases {
		blocks += listBlock(typeName, fmt.Sprint("case", i), 100, c.arguments)
	}
	check := func(server string) {
		found := query(env.CLI(), blocks)
		for i, c := range cases {
			acctest.Equal(t, fmt.Sprintf("on %s, the list of %s with {%s}", server, typeName, c.arguments),
				strings.Join(found[fmt.Sprint("case", i)], " "), c.want)
		}
	}
	check("a server that filters")
	ignoreFilters(env)
	env.Sandbox.SetQuirks(sandbox.Quirks{RefuseTagInclude: true, IncludeVars: sandbox.IncludeTruncated})
	check("a server that does not")
}

func TestQueryOfEveryTypeLeadsToAnEmptyPlan(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env := acctest.NewSandbox(t)
	existing(env)
	var blocks string
	for typeName := range acctest.Schemas(t).ListResourceSchemas {
		blocks += fmt.Sprintf("list %q %[1]q {\n  provider = hcptf\n}\n", typeName)
	}
	cli, total := env.CLI(), 0
	env.ExpectNoWrites(func() {
		for _, names := range query(cli, blocks, "-generate-config-out=generated.tf") {
			total += len(names)
		}
		expectOnlyImports(t, cli.TryApply().OK(), total)
		cli.ExpectEmptyPlan()
	})
	want := 0
	for _, d := range domains {
		want += d.Listed
	}
	acctest.Equal(t, "the number of objects", total, want)
}

func expectOnlyImports(t *testing.T, result acctest.Result, count int) {
	t.Helper()
	acctest.Equal(t, "the number of imports", len(result.Changes), count)
	for address, action := range result.Changes {
		acctest.Equal(t, "the action on "+address, action, "import")
	}
}

func TestOneQueryBringsIn250Workspaces(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env := acctest.NewSandbox(t)
	for i := range 250 {
		path := "workspaces/" + env.API.CreateWorkspace(fmt.Sprintf("app-%03d", i))
		env.API.AddTag(path, "shard", fmt.Sprint(i%7))
		env.API.Create(path+"/vars", "vars", `{"key":"region","category":"terraform","value":"eu-west-1"}`)
	}
	cli := env.CLI()
	spends := func(what string, most int, do func()) {
		t.Helper()
		env.Sandbox.ResetRequests()
		env.ExpectNoWrites(do)
		spent := env.Count(http.MethodGet, "/(organizations|workspaces|projects)/")
		t.Logf("%s: %d requests", what, spent)
		if spent > most {
			t.Errorf("%s took %d requests, want at most %d", what, spent, most)
		}
	}

	spends("stopping at the limits", 1+2, func() {
		found := query(cli, listBlock("hcptf_workspace", "page", 100, "")+listBlock("hcptf_variable", "more", 101, ""))
		acctest.Equal(t, "the numbers found", fmt.Sprint(len(found["page"]), len(found["more"])), "100 101")
	})
	spends("the query", 3, func() { query(cli, listBlock("hcptf_workspace", "all", 1000, ""), "-generate-config-out=generated.tf") })
	spends("the import", 25, func() { expectOnlyImports(t, cli.TryApply().OK(), 250) })
	spends("the next plan", 25, cli.ExpectEmptyPlan)
}

func TestQueryReadsEveryPageAndReportsOneThatFails(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env := acctest.NewSandbox(t)
	for i := range 101 {
		env.NewPool(fmt.Sprint("pool-", i))
		env.API.CreateNamed("projects", fmt.Sprint("project-", i))
	}
	cli := env.CLI()
	found := query(cli, listBlock("hcptf_agent_pool", "pools", 1000, "")+listBlock("hcptf_project", "projects", 1000, ""))
	acctest.Equal(t, "the numbers found", fmt.Sprint(len(found["pools"]), len(found["projects"])), "101 102")
	acctest.Equal(t, "the number of requests", env.Count(http.MethodGet, "/(organizations|projects)/"), 2+2)

	env.Sandbox.Inject(sandbox.Fault{Path: "/agent-pools$", Skip: 1, Status: http.StatusForbidden})
	cli.WriteFile("main.tfquery.hcl", listBlock("hcptf_agent_pool", "pools", 1000, ""))
	cli.Run("query", "-json").Fails("the agent pools of sandbox")
}
