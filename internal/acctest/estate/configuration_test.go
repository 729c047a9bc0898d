package estate_test

import (
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestAccImportsUploadedCode(t *testing.T) {
	env := acctest.New(t)
	workspace := env.NewPool("build").AddWorkspace("app")
	env.ExpectImport("hcptf_configuration_version", workspace+"/"+env.API.List("workspaces/" + workspace + "/configuration-versions")[0].ID())
}
