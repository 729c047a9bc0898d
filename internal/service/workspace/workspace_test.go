package workspace_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const address = "hcptf_workspace.test"

func workspace(arguments string) string {
	return "resource \"hcptf_workspace\" \"test\" {\nname = \"@@app\"\n" + arguments + "\n}\n"
}

func pathOf(cli *acctest.CLI) string { return "workspaces/" + cli.ID(address) }

func TestAccWorkspace(t *testing.T) {
	env := acctest.New(t)
	env.Test(
		resource.TestStep{
			Config: workspace(`
				description       = "first"
				auto_apply        = true
				execution_mode    = "local"
				working_directory = "envs/prod"
				tag_names         = ["app"]`),
			Check: env.OnServer(address, "workspaces", map[string]string{
				"attributes.description": "first", "attributes.auto-apply": "true", "attributes.execution-mode": "local",
				"attributes.queue-all-runs": "false", "attributes.tag-names": `["app"]`,
			}),
		},
		resource.TestStep{
			Config: workspace(""),
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
				plancheck.ExpectResourceAction(address, plancheck.ResourceActionUpdate),
				plancheck.ExpectUnknownValue(address, tfjsonpath.New("effective_execution_mode")),
			}},
			ConfigStateChecks: []statecheck.StateCheck{statecheck.ExpectKnownValue(address, tfjsonpath.New("execution_mode"), knownvalue.Null())},
			Check: env.OnServer(address, "workspaces", map[string]string{
				"attributes.description": "", "attributes.auto-apply": "false", "attributes.execution-mode": "remote",
				"attributes.working-directory": "", "attributes.tag-names": `["app"]`,
			}),
		},
	)
}

func TestAccWorkspaceAdoption(t *testing.T) {
	env := acctest.New(t)
	id := env.API.Create(env.API.In("workspaces"), "workspaces",
		fmt.Sprintf(`{"name":%q,"auto-apply":true,"terraform-version":"1.9.8"}`, env.Name("app"))).ID()
	cli := env.CLI()
	cli.Write(workspace("")).TryApply().Fails("already exists", `import \{ to = hcptf_workspace.NAME id = "`+id+`" \}`, "adopt_existing")

	// A failed adoption must not leave the workspace tainted, to be deleted by the next apply.
	cli.Write(workspace("adopt_existing = true\nsource_name = \"late\"")).TryApply().Fails("Cannot change source_name")
	acctest.Equal(t, "the number of resources in state", len(cli.State()), 0)

	cli.Apply(workspace("adopt_existing = true\ndescription = \"ours\"")).
		Says("Adopted workspace", `changed: auto_apply: true -> false description: "" -> "ours" \w+:? [^-]`)
	env.API.Expect("workspaces/"+id, map[string]string{"attributes.description": "ours", "attributes.terraform-version": "1.9.8"})
	acctest.Equal(t, "the ID", cli.ID(address), id)
}

func TestAccWorkspacesJoinAndLeaveAScopedPoolTogether(t *testing.T) {
	env := acctest.New(t)
	config := func(count int, pool string) string {
		return fmt.Sprintf(`
			resource "hcptf_agent_pool" "pool" {
			  for_each            = toset(["a", "b"])
			  name                = "@@${each.key}"
			  organization_scoped = false
			}
			resource "hcptf_workspace" "member" {
			  count                   = %d
			  name                    = "@@member${count.index}"
			  execution_mode          = "agent"
			  agent_pool_id           = hcptf_agent_pool.pool[%q].id
			  grant_agent_pool_access = true
			}`, count, pool)
	}
	cli := env.CLI()
	pool := func(name string) string { return "agent-pools/" + cli.ID(`hcptf_agent_pool.pool["`+name+`"]`) }
	allowed := func(name string) int {
		return strings.Count(env.API.Get(pool(name)).Text("relationships.allowed-workspaces.data"), `"ws-`)
	}

	cli.Apply(config(12, "a"))
	acctest.Equal(t, "the number of grants", allowed("a"), 12)
	cli.Apply(config(8, "b"))
	acctest.Equal(t, "the grants of both pools", [2]int{allowed("a"), allowed("b")}, [2]int{0, 8})
	last := pool("b")
	cli.Destroy().OK()
	acctest.Equal(t, "whether the pool exists", env.API.Exists(last), false)
}

func TestScopedPoolExplainsItselfAndRegrants(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{AllowNarrowingPoolInUse: true, KeepPoolOnModeChange: true}))
	pool := env.API.Create(env.API.In("agent-pools"), "agent-pools", `{"name":"scoped","organization-scoped":false}`).ID()
	onPool := fmt.Sprintf("execution_mode = \"agent\"\nagent_pool_id = %q\n", pool)
	cli := env.CLI()
	cli.Write(workspace(onPool)).TryApply().Fails("Set grant_agent_pool_access = true")

	granted := workspace(onPool + "grant_agent_pool_access = true")
	cli.Apply(granted)
	env.API.Do("PATCH", "agent-pools/"+pool, `{"data":{"type":"agent-pools","relationships":{"allowed-workspaces":{"data":[]}}}}`)
	cli.Apply(granted).Planned(map[string]string{address: "update"})
	env.API.Expect("agent-pools/"+pool, map[string]string{"relationships.allowed-workspaces.data.0.id": cli.ID(address)})

	cli.Apply(workspace(`execution_mode = "remote"`))
	env.API.Expect("agent-pools/"+pool, map[string]string{
		"relationships.allowed-workspaces.data": "[]", "relationships.workspaces.data": "[]",
	})
}

// everySwitch changes one workspace for each ordered pair of the alternatives, all in one apply.
func everySwitch(t *testing.T, env *acctest.Env, shared string, alternatives map[string]map[string]string) {
	var before, after strings.Builder
	want := map[string]map[string]string{}
	for from := range alternatives {
		for to, fields := range alternatives {
			if from != to {
				name := fmt.Sprint("switch", len(want))
				const block = "resource \"hcptf_workspace\" %[1]q {\nname = %[1]q\n%s\n}\n"
				fmt.Fprintf(&before, block, name, from)
				fmt.Fprintf(&after, block, name, to)
				want[name] = fields
			}
		}
	}
	cli := env.CLI()
	cli.Write(shared + before.String()).TryApply().OK()
	cli.Apply(shared + after.String())
	for name, fields := range want {
		env.API.Expect(env.API.In("workspaces/"+name), fields)
	}
	if t.Failed() {
		t.Logf("from:\n%s\nto:\n%s", &before, &after)
	}
}

func TestEverySwitchBetweenKindsOfTrigger(t *testing.T) {
	for name, quirks := range map[string]sandbox.Quirks{"lists reset each other": {}, "independent lists": {IndependentTriggerLists: true}} {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t, acctest.WithQuirks(quirks))
			env.Sandbox.AddRepository("acme/app", map[string]string{"main.tf": ""})
			repo := func(regex string) string {
				return fmt.Sprintf("vcs_repo = { identifier = \"acme/app\", oauth_token_id = %q, tags_regex = %q }\n", env.Sandbox.OAuthTokenID(),
					regex)
			}
			fields := func(patterns, prefixes, regex string) map[string]string {
				return map[string]string{
					"attributes.trigger-patterns": patterns, "attributes.trigger-prefixes": prefixes, "attributes.vcs-repo.tags-regex": regex,
				}
			}
			everySwitch(t, env, "", map[string]map[string]string{
				repo("") + `trigger_patterns = ["*.tf"]`:    fields(`["*.tf"]`, "[]", ""),
				repo("") + `trigger_prefixes = ["modules"]`: fields("[]", `["modules"]`, ""),
				repo("^v"):                      fields("[]", "[]", "^v"),
				"file_triggers_enabled = false": {"attributes.vcs-repo": "", "attributes.file-triggers-enabled": "false"},
			})
		})
	}
}

func TestEverySwitchOfAutoDestroyInAProjectThatHasItsOwn(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{AutoDestroyKeepsInheritance: true}))
	project := env.API.Create(env.API.In("projects"), "projects", `{"name":"short lived","auto-destroy-activity-duration":"3d"}`).ID()
	in := fmt.Sprintf("project_id = %q\n", project)
	const duration, inherits = "attributes.auto-destroy-activity-duration", "attributes.inherits-project-auto-destroy"
	everySwitch(t, env, "", map[string]map[string]string{
		in: {duration: "3d", inherits: "true"},
		in + `auto_destroy_activity_duration = "2h"`: {duration: "2h", inherits: "false"},
		in + `auto_destroy_at = "2099-01-01T02:00:00+02:00"`: {
			duration: "", inherits: "false", "attributes.auto-destroy-at": "2099-01-01T00:00:00.000Z",
		},
	})
}

func TestEverySwitchOfStateSharing(t *testing.T) {
	const global, project = "attributes.global-remote-state", "attributes.project-remote-state"
	everySwitch(t, acctest.NewSandbox(t), "", map[string]map[string]string{
		"global_remote_state = true":  {global: "true", project: "false"},
		"project_remote_state = true": {global: "false", project: "true"},
	})
}

func TestServersOwnSpellingIsNoChange(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{
		TrimWorkingDirectory: true, ResolveVersionConstraints: true, NoSettingOverwrites: true,
	}))
	cli := env.CLI()
	cli.Apply(workspace("working_directory = \"/envs/a/\"\nterraform_version = \">= 1.5.0\"\nexecution_mode = \"local\""))
	env.API.Expect(pathOf(cli), map[string]string{"attributes.working-directory": "envs/a"})
	cli.Apply(workspace(""))
	env.API.Expect(pathOf(cli), map[string]string{"attributes.execution-mode": "remote"})
}

func TestAValueThatTheServerDropsIsAnError(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{NoProjectRemoteState: true, LowercaseTagBindings: true}))
	cli := env.CLI()
	cli.Write(workspace("project_remote_state = true\ntags = { Team = \"A\" }")).TryApply().
		Fails("did not keep project_remote_state", "is false instead of true", `tags is \{team = "a"\} instead of \{Team = "A"\}`)
	acctest.Equal(t, "whether the workspace in state exists", env.API.Exists(pathOf(cli)), true)
}

func TestACreateThatFailsHalfwayLeavesNoOrphan(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Timing.Retry = 1
	config := workspace(fmt.Sprintf("tags = { a = \"b\" }\nssh_key_id = %q", env.API.CreateSSHKey("key")))
	cli := env.CLI()
	for _, fault := range []sandbox.Fault{{Path: "ssh-key$", Status: 422}, {Path: "effective-tag-bindings$", Status: 503}} {
		remove := env.Sandbox.Inject(fault)
		cli.Write(config).TryApply().Fails(`Cannot create workspace "app"`)
		remove()
		acctest.Equal(t, "the workspace in state", cli.ID(address), env.API.Get(env.API.In("workspaces/app")).ID())
	}
	cli.Apply(config)
	acctest.Equal(t, "the number of workspaces", len(env.API.List(env.API.In("workspaces"))), 1)
}

func TestAnUpdateSendsOnlyWhatChanged(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.AddRepository("acme/app", map[string]string{"main.tf": ""})
	const ignoring = "lifecycle { ignore_changes = [vcs_repo] }\n"
	cli := env.CLI()
	cli.Apply(workspace(ignoring + "auto_apply = true"))
	env.API.Patch(pathOf(cli), "workspaces", fmt.Sprintf(`{"vcs-repo":{"identifier":"acme/app","github-app-installation-id":%q}}`,
		env.Sandbox.GitHubAppInstallationID()))

	env.Sandbox.ResetRequests()
	cli.Apply(workspace(ignoring + "auto_apply = true\ndescription = \"new\""))
	acctest.Equal(t, "what was written", strings.Join(env.Writes(), "\n"),
		"PATCH /api/v2/"+pathOf(cli)+` {"data":{"type":"workspaces","attributes":{"description":"new"}}}`)
}

func TestARepositoryQueuesNothingByItselfAndKeepsItsTags(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.AddRepository("acme/app", map[string]string{"main.tf": ""})
	cli := env.CLI()
	config := workspace(`vcs_repo = { identifier = "acme/%s", oauth_token_id = "` + env.Sandbox.OAuthTokenID() +
		"\" }\ntags = { a = \"b\" }\ntag_names = [\"c\"]")
	cli.Write(fmt.Sprintf(config, "missing")).TryApply().Fails("Repository doesn't exist")
	cli.Apply(fmt.Sprintf(config, "app"))
	acctest.Equal(t, "the tags", acctest.JSON(env.API.Tags(pathOf(cli))), `{"a":"b"}`)
	acctest.Equal(t, "the number of runs", len(env.API.List(pathOf(cli)+"/runs")), 0)
}

func TestInvalidArguments(t *testing.T) {
	const repo = `vcs_repo = { identifier = "a/b", oauth_token_id = "ot-1", tags_regex = "v" }` + "\n"
	cases := map[string]string{`name = "a.b"`: "letters, digits"}
	for arguments, pattern := range map[string]string{
		`project_id = "My Project"`:                                 `ID that starts with "prj-"`,
		`execution_mode = "agent"`:                                  "needs agent_pool_id",
		`agent_pool_id = "apool-1"`:                                 "needs execution_mode",
		`tag_names = ["Prod"]`:                                      "lower-case",
		`tags = { a = null }`:                                       "null",
		`auto_destroy_at = "tomorrow"`:                              "RFC 3339",
		`vcs_repo = { identifier = "a/b" }`:                         "exactly one of",
		repo + `trigger_prefixes = ["a"]`:                           "either on Git tags or on changed files",
		repo + `file_triggers_enabled = true`:                       "file triggers to be off",
		"trigger_patterns = [\"a\"]\ntrigger_prefixes = [\"b\"]":    "alternatives",
		"trigger_patterns = [\"a\"]\nfile_triggers_enabled = false": "file triggers to be on",
		"global_remote_state = true\nproject_remote_state = true":   "only one of",
		"auto_destroy_at = \"2099-01-01T00:00:00Z\"\nauto_destroy_activity_duration = \"1d\"": "Keep one",
	} {
		cases["name = \"app\"\n"+arguments] = pattern
	}
	acctest.NewSandbox(t).ExpectInvalid("hcptf_workspace", cases)
}
