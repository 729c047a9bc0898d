package module_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
)

// publish uploads a version of sandbox/net/aws.
func publish(t *testing.T, env *acctest.Env, version, code string) {
	const path = "registry-modules/private/sandbox/net/aws"
	created := env.API.Create(env.API.In(path+"/versions"), "registry-module-versions", fmt.Sprintf(`{"version": %q}`, version))
	archive, packErr := engine.Pack(map[string]string{"main.tf": code})
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPut, created.Text("links.upload"), bytes.NewReader(archive))
	if err = errors.Join(packErr, err); err != nil {
		t.Fatal(err)
	}
	resp, err := env.Sandbox.HTTPClient().Do(req)
	if err != nil {
		t.Fatal(err)
	}
	_ = resp.Body.Close()
	acctest.Eventually(t, "the version is published", func() bool {
		return env.API.Get(env.API.In(path+"/version?module_version="+version)).Text("attributes.status") == "ok"
	})
}

func TestAModuleFromThePrivateRegistry(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.API.Create(env.API.In("registry-modules"), "registry-modules", `{"name": "net", "provider": "aws"}`)
	step := func(host, version string) resource.TestStep {
		publish(t, env, version, fmt.Sprintf("variable \"name\" {}\noutput \"label\" { value = \"${var.name} %s\" }", version))
		return resource.TestStep{Check: resource.TestCheckResourceAttr(address, "outputs.label", "app "+version), Config: fmt.Sprintf(`
			resource "hcptf_workspace" "test" { name = "registry" }
			resource "hcptf_module" "test" {
			  workspace_id = hcptf_workspace.test.id
			  source       = "%s/sandbox/net/aws"
			  version      = %q
			  inputs       = { name = "app" }
			  output_names = ["label"]
			}`, host, version)}
	}
	env.Test(step("localterraform.com", "1.0.0"), step(env.Sandbox.Hostname(), "2.0.0"))
}
