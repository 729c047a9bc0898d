package policy_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func block(typeName, name, arguments string) string {
	return fmt.Sprintf("resource %q %q {\n%s\n}\n", typeName, name, arguments)
}

func policy(name, text string) string {
	return block("hcptf_policy", "test", fmt.Sprintf("name = \"@@%s\"\npolicy = %q", name, text))
}

func TestAccPolicyIgnoresLineEndingsAndAByteOrderMark(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("policies")
	const windows, unix = "\uFEFF# tags\r\nmain = rule { true }\r\n", "# tags\nmain = rule { true }\n"
	cli := env.CLI()
	cli.Apply(policy("tags", windows))
	cli.Write(policy("tags", unix)).ExpectEmptyPlan()

	// This is what a server that keeps neither would hold.
	env.API.UploadPolicy(cli.ID("hcptf_policy.test"), unix)
	cli.Write(policy("tags", windows)).ExpectEmptyPlan()
}

func TestPolicyTextThatTheServerAlters(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.Inject(sandbox.Fault{Path: "/download$", Status: http.StatusOK, Body: "one\ntwo\n"})
	cli := env.CLI()
	cli.Apply(policy("tags", "\uFEFFone\r\ntwo\r\n"))
	cli.Write(policy("tags", "three")).TryApply().Fails("The server did not keep policy")
}

func TestPolicyWhoseUploadFailedIsRepaired(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	for _, text := range []string{"first", "second"} {
		restore := env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPut, Status: http.StatusUnprocessableEntity})
		cli.Write(policy("tags", text)).TryApply().Fails(`policy "tags"`, "uploading its text|Uploading its text")
		restore()
		cli.TryApply().OK()
		acctest.Equal(t, "the number of policies", len(env.API.List(env.API.In("policies"))), 1)
		acctest.Equal(t, "the text", env.PolicyText(cli.ID("hcptf_policy.test")), text)
	}
}

func TestPolicyTextIsDownloadedOnlyAfterAChange(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	config := block("hcptf_policy", "test", `count = 12
		name = "policy-${count.index}"
		policy = "main = rule { true }"`)
	cli.Write(config).TryApply().OK()
	env.Sandbox.ResetRequests()
	cli.ExpectEmptyPlan()
	acctest.Equal(t, "the requests of a plan", env.Count(http.MethodGet, "/policies"), 1)

	env.API.UploadPolicy(cli.ID("hcptf_policy.test[3]"), "main = rule { false }")
	cli.Plan().OK().Planned(map[string]string{"hcptf_policy.test[3]": "update"})
	acctest.Equal(t, "the downloads", env.Count(http.MethodGet, "/download$"), 1)

	env.Sandbox.ResetRequests()
	env.ProviderArguments = "bulk_refresh = false"
	cli.Write(config).Plan().OK()
	acctest.Equal(t, "the downloads without bulk refresh", env.Count(http.MethodGet, "/download$"), 12)
}

func TestPolicyTextIsAlwaysDownloadedIfAnUploadLeavesTheTime(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Write(policy("tags", "first")).TryApply().OK()
	id := cli.ID("hcptf_policy.test")
	frozen := env.API.Get("policies/" + id)
	env.Sandbox.Inject(sandbox.Fault{Path: id + "$", Status: http.StatusOK, Body: acctest.JSON(acctest.Object{"data": frozen})})
	env.Sandbox.Inject(sandbox.Fault{Path: "/policies$", Status: http.StatusOK,
		Body: acctest.JSON(acctest.Object{"data": []acctest.Object{frozen}})})
	cli.Write(policy("tags", "second")).TryApply().OK()

	env.API.UploadPolicy(id, "outside")
	cli.Plan().OK().Planned(map[string]string{"hcptf_policy.test": "update"})
}

func TestAccOPAPolicyTakesANewModeAndQuery(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("policies")
	cli := env.CLI()
	for _, step := range []struct{ argument, mode, query string }{
		{`enforce_mode = "mandatory"`, "mandatory", "data.a.deny"}, {"", "advisory", "data.b.deny"},
	} {
		cli.Write(block("hcptf_policy", "test", fmt.Sprintf("name = \"@@opa\"\nkind = \"opa\"\npolicy = \"package a\"\nquery = %q\n%s",
			step.query, step.argument))).TryApply().OK()
		env.API.Expect("policies/"+cli.ID("hcptf_policy.test"),
			map[string]string{"attributes.enforcement-level": step.mode, "attributes.query": step.query})
	}
}

func TestBadInputFailsAtPlanTime(t *testing.T) {
	env := acctest.NewSandbox(t)
	const text, set = "name = \"a\"\npolicy = \"a\"\n", "name = \"a\"\n"
	const repo = set + `vcs_repo = { identifier = "a/b", oauth_token_id = "ot-1" }` + "\n"
	env.ExpectInvalid("hcptf_policy", map[string]string{
		text + `kind = "opa"`:               "needs a query",
		text + `query = "data.a"`:           "Only an OPA policy",
		text + `enforce_mode = "mandatory"`: "Invalid enforce_mode",
		set + `policy = " "`:                "not be blank",
	})
	env.ExpectInvalid("hcptf_policy_set", map[string]string{
		`name = "a b"`: "Invalid name",
		set + "global = true\nworkspace_ids = [\"ws-1\"]": "Invalid workspace_ids",
		set + `policy_ids = ["tags"]`:                     "not a name",
		set + `overridable = true`:                        "agent_enabled = true",
		set + `policy_tool_version = "0.40.0"`:            "agent_enabled = true",
		set + "kind = \"opa\"\nagent_enabled = false":     "Invalid agent_enabled",
		set + `policies_path = "a"`:                       "Invalid policies_path",
		set + `policy_update_patterns = ["a"]`:            "Invalid policy_update_patterns",
		set + `revision = "1"`:                            "Invalid revision",
		set + `vcs_repo = { identifier = "a/b" }`:         "exactly one of oauth_token_id",
		repo + `source_dir = "a"`:                         "Invalid source_dir",
		repo + `policy_ids = ["pol-1"]`:                   "Invalid policy_ids",
	})
	const parameter = "policy_set_id = \"polset-1\"\nkey = \"a\"\n"
	env.ExpectInvalid("hcptf_policy_set_parameter", map[string]string{
		parameter + `value_wo = "a"`: "needs value_wo_version", parameter + `value_wo_version = 1`: "needs value_wo",
	})
}
