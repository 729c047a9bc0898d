package variable_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/compare"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const address = "hcptf_variable.test"

// inWorkspace makes a workspace, and returns where its variables are and how to configure one.
func inWorkspace(env *acctest.Env) (variables string, config func(arguments string) string) {
	id := env.API.CreateWorkspace("app")
	return "workspaces/" + id + "/vars", func(arguments string) string {
		return fmt.Sprintf("resource \"hcptf_variable\" \"test\" {\nworkspace_id = %q\ncategory = \"env\"\n%s\n}\n", id, arguments)
	}
}

func TestAccVariable(t *testing.T) {
	env := acctest.New(t)
	variables, config := inWorkspace(env)
	versions, ids := statecheck.CompareValue(compare.ValuesDiffer()), statecheck.CompareValue(compare.ValuesSame())
	step := func(arguments string, readable knownvalue.Check, server map[string]string) resource.TestStep {
		return resource.TestStep{
			Config: config("key = \"NAME\"\n" + arguments),
			ConfigStateChecks: []statecheck.StateCheck{
				versions.AddStateValue(address, tfjsonpath.New("version_id")),
				ids.AddStateValue(address, tfjsonpath.New("id")),
				statecheck.ExpectKnownValue(address, tfjsonpath.New("readable_value"), readable),
			},
			Check: env.OnServer(address, variables, server),
		}
	}
	env.Test(
		step(`value = "one"`, knownvalue.StringExact("one"), map[string]string{"attributes.value": "one"}),
		step("value = \"two\"\nsensitive = true", knownvalue.Null(), map[string]string{"attributes.value": "", "attributes.sensitive": "true"}),
		step("value = \"three\"\nsensitive = true\ndescription = \"d\"", knownvalue.Null(), map[string]string{"attributes.description": "d"}),
	)
}

func TestAccVariableAdoptionKeepsAnUnmanagedValue(t *testing.T) {
	env := acctest.New(t)
	variables, config := inWorkspace(env)
	id := env.API.Create(variables, "vars", `{"key":"NAME","category":"env","value":"theirs"}`).ID()
	cli := env.CLI()
	cli.Write(config(`key = "NAME"`)).TryApply().Fails(`id = "ws-\w+/` + id + `"`)
	cli.Apply(config("key = \"NAME\"\nadopt_existing = true\ndescription = \"ours\"")).Says("Adopted variable", `description: "" -> "ours"`)
	env.API.Expect(variables+"/"+id, map[string]string{"attributes.value": "theirs", "attributes.description": "ours"})
}

func TestAdoptionOverwritesASecretThatItCannotCompare(t *testing.T) {
	env := acctest.NewSandbox(t)
	variables, config := inWorkspace(env)
	id := env.API.Create(variables, "vars", `{"key":"NAME","category":"env","value":"theirs","sensitive":true}`).ID()
	result := env.CLI().Apply(config("key = \"NAME\"\nadopt_existing = true\nsensitive = true\nvalue = \"hush\"")).Says(`value: \(sensitive\)`)
	acctest.Equal(t, "whether the value was shown", strings.Contains(result.Raw, "hush"), false)
	acctest.Equal(t, "the last write", env.Writes()[1],
		fmt.Sprintf(`PATCH /api/v2/%s/%s {"data":{"id":%[2]q,"type":"vars","attributes":{"value":"hush"}}}`, variables, id))
}

func TestWriteOnlyValueFollowsItsVersionAlone(t *testing.T) {
	env := acctest.NewSandbox(t)
	variables, config := inWorkspace(env)
	writeOnly := func(version int) string {
		return config(fmt.Sprintf("key = \"NAME\"\nvalue_wo = var.secret\nvalue_wo_version = %d", version)) +
			"variable \"secret\" {\nephemeral = true\ndefault = \"hush-0\"\n}\n"
	}
	cli := env.CLI()
	cli.Apply(config("key = \"NAME\"\nvalue = \"plain\""))
	expect := func(value string) {
		t.Helper()
		env.API.Expect(variables+"/"+cli.ID(address), map[string]string{"attributes.value": value})
		acctest.Equal(t, "whether state holds the value", strings.Contains(cli.ReadFile("terraform.tfstate"), "hush"), false)
	}
	cli.Apply(writeOnly(1), "-var=secret=hush-1")
	expect("hush-1")
	cli.Apply(writeOnly(2), "-var=secret=hush-2")
	expect("hush-2")
}

func TestNoChangeErasesAValueThatIsNotConfigured(t *testing.T) {
	env := acctest.NewSandbox(t)
	_, config := inWorkspace(env)
	cli := env.CLI()
	cli.Apply(config("key = \"NAME\"\nsensitive = true\nvalue = \"hush\""))
	env.ExpectNoWrites(func() {
		cli.Apply(config("key = \"NAME\"\nsensitive = true")).Planned(nil)
		cli.Write(config("key = \"OTHER\"\nsensitive = true")).TryApply().Fails("would erase the value", "Set value or value_wo")
		cli.Write(config(`key = "NAME"`)).TryApply().Fails("would erase the value", "sensitive")
	})
}

func TestServerThatFreezesSensitiveVariables(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{FreezeSensitiveVariables: true}))
	variables, config := inWorkspace(env)
	const secret = "key = \"NAME\"\nsensitive = true\nvalue = \"hush\"\n"
	cli := env.CLI()
	cli.Apply(config(secret))
	cli.Apply(config(secret + "hcl = true")).Planned(map[string]string{address: "replace"})
	cli.Write(config(secret+"hcl = true\ndescription = \"d\"")).TryApply().Fails("may let only its value change", "-replace")
	cli.TryApply("-replace=" + address).OK()
	env.API.Expect(variables+"/"+cli.ID(address), map[string]string{"attributes.description": "d", "attributes.hcl": "true"})
}

func TestAShortPlainValueDoesNotGarbleAnError(t *testing.T) {
	env := acctest.NewSandbox(t)
	_, config := inWorkspace(env)
	env.Sandbox.Inject(sandbox.Fault{Method: "POST", Path: "/vars$", Status: 422, Body: `{"errors":[{"detail":"The limit is 1000"}]}`})
	env.CLI().Write(config("key = \"NAME\"\nvalue = \"1\"")).TryApply().Fails("The limit is 1000")
}

func TestInvalidArguments(t *testing.T) {
	const valid = "workspace_id = \"ws-1\"\ncategory = \"env\"\nkey = \"k\"\n"
	acctest.NewSandbox(t).ExpectInvalid("hcptf_variable", map[string]string{
		"category = \"env\"\nkey = \"k\"":                             "exactly one of",
		"workspace_id = \"ws-1\"\ncategory = \"shell\"\nkey = \"k\"":  "must be one of",
		valid + `variable_set_id = "varset-1"`:                        "exactly one of",
		valid + `value_wo = "v"`:                                      "needs value_wo_version",
		valid + `value_wo_version = 1`:                                "needs value_wo",
		valid + "value = \"v\"\nvalue_wo = \"v\"\nvalue_wo_version=1": "only one of",
		valid + `value = format("%0300000d", 1)`:                      `at most 262144, got: 300000\n$`,
	})
}
