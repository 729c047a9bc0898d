package policy_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const setAddress = "hcptf_policy_set.test"

var setUpdate = map[string]string{setAddress: "update"}

func set(arguments string) string {
	return block("hcptf_policy_set", "test", "name = \"@@guard\"\n"+arguments)
}

// folder makes policies to upload. The path is absolute, since the provider runs inside the test.
func folder(t *testing.T, files map[string]string) (dir, argument string) {
	dir = t.TempDir()
	acctest.WriteFiles(t, dir, files)
	return dir, fmt.Sprintf("source_dir = %q\n", dir)
}

func expectOwnVersion(env *acctest.Env, cli *acctest.CLI) (id string) {
	env.T.Helper()
	id = cli.Attribute(setAddress, "version_id")
	env.API.Expect("policy-sets/"+cli.ID(setAddress), map[string]string{"relationships.current-version.data.id": id})
	env.API.Expect("policy-set-versions/"+id, map[string]string{"attributes.status": "ready"})
	return id
}

func TestAccEditingAFileUploadsInPlace(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("policy-sets")
	dir, source := folder(t, map[string]string{"sentinel.hcl": "# one", ".terraformignore": "*.md\n"})
	cli := env.CLI()
	cli.Write(set(source)).TryApply().OK()
	first := expectOwnVersion(env, cli)

	acctest.WriteFiles(t, dir, map[string]string{"sentinel.hcl": "# one", "notes.md": "ignored"})
	cli.ExpectEmptyPlan()

	// The saved plan holds although the file changes again.
	acctest.WriteFiles(t, dir, map[string]string{"sentinel.hcl": "# two"})
	cli.Plan("-out=saved").OK().Planned(setUpdate)
	acctest.WriteFiles(t, dir, map[string]string{"sentinel.hcl": "# three"})
	cli.TryApply("saved").OK()
	acctest.Equal(t, "a new version", expectOwnVersion(env, cli) != first, true)
	hash, err := runner.Directory(dir, false).Hash(t.Context())
	acctest.Must(t, err)
	acctest.Equal(t, "the hash", cli.Attribute(setAddress, "content_hash"), hash)
}

func TestFailedAndForeignUploadsShowInThePlan(t *testing.T) {
	env := acctest.NewSandbox(t)
	dir, source := folder(t, map[string]string{"sentinel.hcl": "# one"})
	cli := env.CLI()
	cli.Write(set(fmt.Sprintf("source_dir = %q", dir+"/typo"))).TryApply().Fails("source_dir", "typo")
	acctest.Equal(t, "the number of writes", len(env.Writes()), 0)
	cli.Write(set(source)).TryApply().OK()
	id := cli.ID(setAddress)

	acctest.WriteFiles(t, dir, map[string]string{"sentinel.hcl": "# two"})
	restore := env.Sandbox.Inject(sandbox.Fault{Path: "/policy-set-versions/", Status: http.StatusOK,
		Body: `{"data":{"id":"polsetver-1","type":"policy-set-versions","attributes":{"status":"errored","error-message":"bad manifest"}}}`})
	cli.TryApply().Fails("bad manifest", "The next apply uploads again")
	restore()
	// Nobody knows what became of that upload, so going back to the old files is a change too.
	acctest.WriteFiles(t, dir, map[string]string{"sentinel.hcl": "# one"})
	cli.TryApply().OK().Planned(setUpdate)

	for _, archive := range []func() error{
		func() error {
			_, err := runner.UploadPolicies(t.Context(), env.Client(), id, runner.Files(map[string]string{"sentinel.hcl": "# theirs"}))
			return err
		},
		func() error {
			_, err := env.Client().PolicySetVersions().Upload(t.Context(), id, strings.NewReader("junk"), 4)
			acctest.Equal(t, "the refusal of junk", err != nil && strings.Contains(err.Error(), "could not use the code"), true)
			return nil
		},
	} {
		before := expectOwnVersion(env, cli)
		acctest.Must(t, archive())
		cli.TryApply().OK().Planned(setUpdate)
		acctest.Equal(t, "a new version", expectOwnVersion(env, cli) != before, true)
	}
}

func TestChangingTheKindOfSourceTakesOneApply(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.AddRepository("acme/policies", map[string]string{"sentinel.hcl": ""})
	_, source := folder(t, map[string]string{"sentinel.hcl": ""})
	listed := fmt.Sprintf("policy_ids = [%q]", env.API.CreatePolicy("tags", "main = true"))
	repo := fmt.Sprintf(`vcs_repo = { identifier = "acme/policies", oauth_token_id = %q }`, env.Sandbox.OAuthTokenID())
	cli := env.CLI()
	for _, step := range []struct{ arguments, action string }{
		{listed, "create"}, {source, "replace"}, {repo, "update"}, {listed, "replace"},
	} {
		cli.Write(set(step.arguments)).TryApply().OK().Planned(map[string]string{setAddress: step.action})
		if step.arguments != listed {
			expectOwnVersion(env, cli)
		}
	}
	env.API.Expect("policy-sets/"+cli.ID(setAddress), map[string]string{"attributes.policy-count": "1"})
}

func TestRepositoryThatCannotBeFetchedGivesAWarning(t *testing.T) {
	env := acctest.NewSandbox(t)
	repository := acctest.NewRepository(t)
	repository.Commit(map[string]string{"sentinel.hcl": ""})
	acctest.Must(t, env.Sandbox.AddGitRepository("acme/policies", repository.Dir))
	env.CLI().Apply(set(fmt.Sprintf(`vcs_repo = { identifier = "acme/policies", branch = "typo", oauth_token_id = %q }`,
		env.Sandbox.OAuthTokenID()))).Says("policies are not in force", "no such branch")
}

func TestSetStopsARunInTheApplyThatMadeIt(t *testing.T) {
	if _, err := exec.LookPath("opa"); err != nil {
		t.Skip("needs opa")
	}
	env := acctest.NewSandbox(t)
	const rules = "package guard\r\nimport rego.v1\r\n" +
		"deny contains r.address if { some r in input.plan.resource_changes; %q in r.change.actions }\r\n"
	dir, source := folder(t, map[string]string{
		"policies.hcl": "policy \"uploaded-rule\" {\nquery = \"data.guard.deny\"\nenforcement_level = \"mandatory\"\n}\n",
		"guard.rego":   fmt.Sprintf(rules, "create"),
	})
	workspaceID, cli := env.RunnableWorkspace("app"), env.CLI()
	config := func(forbidden string) string {
		scope := fmt.Sprintf("kind = \"opa\"\nworkspace_ids = [%q]\n", workspaceID)
		return set(scope+source) + block("hcptf_policy_set", "listed", scope+"name = \"listed\"\npolicy_ids = [hcptf_policy.test.id]") +
			block("hcptf_policy", "test", fmt.Sprintf(`name = "listed-rule"
				kind = "opa"
				query = "data.guard.deny"
				enforce_mode = "mandatory"
				policy = %q`, fmt.Sprintf(rules, forbidden))) +
			block("hcptf_run", "test", fmt.Sprintf("workspace_id = %q\ndepends_on = [hcptf_policy_set.test, hcptf_policy_set.listed]", workspaceID))
	}
	cli.Write(config("create")).TryApply().Fails("uploaded-rule", "listed-rule")
	env.API.ExpectRuns(workspaceID, "errored")

	acctest.WriteFiles(t, dir, map[string]string{"guard.rego": fmt.Sprintf(rules, "delete")})
	cli.Write(config("delete")).TryApply().OK()
	env.API.ExpectRuns(workspaceID, "errored", "applied")
}
