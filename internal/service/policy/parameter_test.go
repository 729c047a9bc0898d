package policy_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func parameter(arguments string) string {
	return block("hcptf_policy_set_parameter", "test", "policy_set_id = hcptf_policy_set.test.id\nkey = \"token\"\n"+arguments)
}

func TestParameterKeepsItsSecret(t *testing.T) {
	env := acctest.NewSandbox(t)
	const secret = "correct-horse"
	cli := env.CLI()
	cli.Write(set("") + parameter(fmt.Sprintf("value_wo = %q\nvalue_wo_version = 1", secret)))
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/parameters$", Times: 1, Status: http.StatusUnprocessableEntity,
		Body: `{"errors":[{"detail":"cannot store ` + secret + `"}]}`})
	cli.TryApply().Fails(`cannot store \(sensitive\)`)
	cli.TryApply().OK()
	env.API.Expect("policy-sets/"+cli.ID(setAddress)+"/parameters/"+cli.ID("hcptf_policy_set_parameter.test"),
		map[string]string{"attributes.value": secret})

	// The server would show this value, but it was given as write-only.
	cli.Write(set("") + parameter("")).TryApply().OK()
	cli.Write(set("") + parameter("sensitive = true")).TryApply().OK()
	acctest.Equal(t, "the secret's being in state", strings.Contains(cli.ReadFile("terraform.tfstate"), secret), false)
	cli.Write(set("") + parameter("")).Plan().Fails("would erase the value")
}
