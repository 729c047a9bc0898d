package module_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestRedactionHidesInputsAndLeavesOtherTextAlone(t *testing.T) {
	const source = "git::https://sandbox@example.com/sandbox/net.git"
	s := newScripted(t, sandbox.RunScript{FailPlan: true, PlanLog: "Error: hush-hush is refused by " + source})
	config := strings.Replace(s.config(`inputs = { db = [{ password = "hush-hush" }] }`), "acme/net/aws", source, 1)
	s.CLI().Write(config).TryApply().Fails(
		`\(sensitive\) is refused by git::https://\(sensitive\)@example.com/sandbox/net.git`, "/app/sandbox/workspaces/app/runs/")
}

func TestInputsTakeANumberBeyond64Bits(t *testing.T) {
	s := newScripted(t)
	s.CLI().Apply(s.config(`inputs = { v = [pow(2, 63)], exact = 9223372036854775809 }`))
	acctest.Equal(t, "the root module", s.lastRoot(),
		`module "this" { source = "acme/net/aws" exact = 9223372036854775809 v = [9223372036854776000] }`)
}
