package estate_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// snippet returns the code block of a guide that starts with the name of a file.
func snippet(t *testing.T, guide, file string) string {
	t.Helper()
	text := acctest.ReadFile(t, "../../../templates/guides/"+guide+".md.tmpl")
	match := regexp.MustCompile("(?s)\n# " + regexp.QuoteMeta(file) + "\n(.*?)```").FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("the guide %s has no %s", guide, file)
	}
	return match[1]
}

func TestGuideImportsWithAQuery(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env := acctest.NewSandbox(t)
	env.API.Create("workspaces/"+env.API.CreateWorkspace("app")+"/vars", "vars",
		`{"key":"KEY","category":"env","sensitive":true,"value":"example"}`)
	cli := env.CLI()
	env.ExpectNoWrites(func() {
		query(cli, snippet(t, "bulk-import", "estate.tfquery.hcl"), "-generate-config-out=generated.tf")
		expectOnlyImports(t, cli.TryApply().OK(), 2)
	})
}

func TestGuideImportsWithoutAQuery(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.API.CreateWorkspace("app")
	env.API.CreateWorkspace("2-web")
	cli := env.CLI()
	env.ExpectNoWrites(func() {
		cli.Write(snippet(t, "bulk-import", "discover.tf")).TryApply().OK()
		cli.WriteFile("imports.tf", cli.Output("imports"))
		cli.Write("").Plan("-generate-config-out=generated.tf").OK()
		expectOnlyImports(t, cli.TryApply().OK(), 2)
		cli.ExpectEmptyPlan()
	})
}

func TestGuideAdoptsAWorkspace(t *testing.T) {
	env := acctest.NewSandbox(t)
	id, cli := env.API.CreateWorkspace("app"), env.CLI()
	cli.Apply(snippet(t, "bulk-import", "adopt.tf")).Says("Warning: Adopted .* auto_apply")
	acctest.Equal(t, "the ID", cli.ID("hcptf_workspace.app"), id)
}

func TestGuideShowsWhatMigrateWrites(t *testing.T) {
	cli := acctest.NewSandbox(t).CLI()
	cli.WriteFile("main.tf", snippet(t, "moving-from-tfe", "before.tf"))
	runMigrate(t, cli)
	acctest.Equal(t, "the configuration", cli.ReadFile("main.tf"), snippet(t, "moving-from-tfe", "after.tf"))
	acctest.Equal(t, "the moves", cli.ReadFile("moved_from_tfe.tf"), snippet(t, "moving-from-tfe", "moved_from_tfe.tf"))
}

func TestGuideMovesThereAndBackWithTheRealProvider(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Organization = "acme"
	env.Sandbox.CreateOrganization(env.Organization)
	cli := realProviderCLI(env)
	// The guide names no registry host, and each CLI would assume its own.
	versions := strings.ReplaceAll(snippet(t, "moving-from-tfe", "versions.tf"), `source = "`, `source = "registry.terraform.io/`)
	apply := func(files ...string) acctest.Result {
		config := versions
		for _, file := range files {
			config += snippet(t, "moving-from-tfe", file)
		}
		return cli.Write(config).TryApply().OK()
	}
	apply("before.tf")
	id := cli.ID("tfe_workspace.app")
	env.ExpectNoWrites(func() {
		apply("after.tf", "moved_from_tfe.tf").Planned(map[string]string{"hcptf_workspace.app": "update", "tfe_workspace_settings.app": "remove"})
		cli.ExpectEmptyPlan()
	})
	apply("back.tf")
	cli.ExpectEmptyPlan()
	acctest.Equal(t, "the ID", cli.ID("tfe_workspace.app"), id)
	env.API.Expect("workspaces/"+id, map[string]string{"attributes.execution-mode": "local"})
}
