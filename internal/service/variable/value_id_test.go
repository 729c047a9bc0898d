package variable_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

const secret = "key = \"NAME\"\nsensitive = true\nvalue = \"hush\"\n"

// follower stands for a run that has value_id among its keys.
const follower = `resource "terraform_data" "follower" { triggers_replace = hcptf_variable.test.value_id }`

var (
	onlyUpdated = map[string]string{address: "update"}
	followed    = map[string]string{address: "update", "terraform_data.follower": "replace"}
)

func editOutside(env *acctest.Env, path, id, attributes string) {
	env.API.Do("PATCH", path+"/"+id, fmt.Sprintf(`{"data":{"id":%q,"type":"vars","attributes":%s}}`, id, attributes))
}

func TestValueIDFollowsOutsideEditsOfAnUnmanagedValue(t *testing.T) {
	env := acctest.NewSandbox(t)
	variables, config := inWorkspace(env)
	cli := env.CLI()
	cli.Write(config(`key = "NAME"`) + follower).TryApply().OK()
	editOutside(env, variables, cli.ID(address), `{"description":"theirs"}`)
	cli.TryApply().OK().Planned(onlyUpdated)
	editOutside(env, variables, cli.ID(address), `{"value":"theirs"}`)
	cli.TryApply().OK().Planned(map[string]string{"terraform_data.follower": "replace"})
}

func TestValueIDOfASecret(t *testing.T) {
	env := acctest.NewSandbox(t)
	variables, config := inWorkspace(env)
	cli := env.CLI()
	cli.Write(config(secret) + follower).TryApply().OK()
	first := cli.Attribute(address, "value_id")
	cli.Write(config(secret+`description = "one"`) + follower).TryApply().OK().Planned(onlyUpdated)

	// The update's own write must not hide an edit that came after the plan.
	cli.Write(config(secret+`description = "two"`) + follower).Plan("-out=saved").OK()
	editOutside(env, variables, cli.ID(address), `{"value":"theirs"}`)
	cli.TryApply("saved").OK()
	env.Sandbox.ResetRequests()
	cli.TryApply().OK().Planned(followed)
	acctest.Equal(t, "the rewrite", regexp.MustCompile(`"value":"hush"`).MatchString(env.Writes()[0]), true)
	acctest.Equal(t, "the same secret's having the same value_id", cli.Attribute(address, "value_id") == first, false)
	cli.ExpectEmptyPlan()
}

func TestStateFromBeforeValueIDGetsOneWithoutAChange(t *testing.T) {
	env := acctest.NewSandbox(t)
	_, config := inWorkspace(env)
	cli := env.CLI()
	cli.Write(config(secret) + strings.Replace(follower, "value_id", "version_id", 1)).TryApply().OK()
	old := regexp.MustCompile(`"value_id":\s*"[^"]+",`).ReplaceAllString(cli.ReadFile("terraform.tfstate"), "")
	acctest.Equal(t, "the old state's having a value_id", strings.Contains(old, "value_id"), false)
	cli.WriteFile("terraform.tfstate", old)

	cli.Write(config(secret)+follower).Plan("-refresh=false", "-detailed-exitcode").OK()
	cli.ExpectEmptyPlan()
	cli.Write(config(secret+`description = "new"`) + follower).TryApply("-refresh=false").OK().Planned(onlyUpdated)
}

func TestUpdateSucceedsThoughTheValueChangedSinceThePlan(t *testing.T) {
	env := acctest.NewSandbox(t)
	variables, config := inWorkspace(env)
	const plain = "key = \"NAME\"\nvalue = \"ours\"\n"
	cli := env.CLI()
	cli.Write(config(plain)).TryApply().OK()
	cli.Write(config(plain + `description = "new"`)).Plan("-out=saved").OK()
	editOutside(env, variables, cli.ID(address), `{"value":"theirs"}`)
	cli.TryApply("saved").OK()
	env.API.Expect(variables+"/"+cli.ID(address), map[string]string{"attributes.value": "theirs", "attributes.description": "new"})
	cli.Plan().OK().Planned(onlyUpdated)
}
