package estate_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// block is as much of the CLI's JSON schema as names the attributes.
type block struct {
	Attributes map[string]json.RawMessage `json:"attributes"`
	BlockTypes map[string]json.RawMessage `json:"block_types"`
}

type typeSchemas map[string]struct{ Block block }

type providerSchema struct {
	Resources typeSchemas `json:"resource_schemas"`
	Data      typeSchemas `json:"data_source_schemas"`
	Ephemeral typeSchemas `json:"ephemeral_resource_schemas"`
}

func (s providerSchema) names(kind tfkit.Kind, typeName string) []string {
	byKind := map[tfkit.Kind]typeSchemas{tfkit.KindResource: s.Resources, tfkit.KindData: s.Data, tfkit.KindEphemeral: s.Ephemeral}
	b := byKind[kind][typeName].Block
	return slices.AppendSeq(slices.Collect(maps.Keys(b.Attributes)), maps.Keys(b.BlockTypes))
}

func schemasOf(t *testing.T, cli *acctest.CLI) map[string]providerSchema {
	cli.Write(withTFE(t, tfeOnTerraform, ""))
	var all struct {
		Providers map[string]providerSchema `json:"provider_schemas"`
	}
	output := cli.Run("providers", "schema", "-json").OK().Output
	acctest.Must(t, json.Unmarshal([]byte(output[strings.Index(output, `{"format_version"`):]), &all))
	return all.Providers
}

func TestCounterpartsCoverTheSchemaOfTheRealProvider(t *testing.T) {
	schemas := schemasOf(t, realProviderCLI(acctest.NewSandbox(t)))
	for _, c := range provider.Counterparts() {
		theirs, ours := schemas[tfeOnTerraform].names(c.Kind, c.From), schemas[provider.Address].names(c.Kind, c.TypeName)
		declared := slices.Concat(c.Lacks, c.Blocks, c.Unordered)
		for _, r := range c.Renames {
			name, _, _ := strings.Cut(r.From, ".")
			declared = append(declared, name)
		}
		for _, name := range theirs {
			if !slices.Contains(ours, name) && !slices.Contains(declared, name) {
				t.Errorf("%s %s has %s, of which its counterpart says nothing", c.Kind, c.From, name)
			}
		}
		for _, name := range declared {
			if !slices.Contains(theirs, name) || slices.Contains(c.Lacks, name) && slices.Contains(ours, name) {
				t.Errorf("what the counterpart of %s %s says of %s is out of date", c.Kind, c.From, name)
			}
		}
	}
}

// lookupsIn returns, for each data source of hashicorp/tfe, arguments that find something in the estate.
func lookupsIn(env *acctest.Env) map[string]string {
	objects := existing(env)
	from := func(address string, names ...string) (arguments string) {
		for _, name := range names {
			arguments += fmt.Sprintf("%s = %q\n", name, objects[address].Text(name))
		}
		return arguments
	}
	installation := env.API.Get("github-app/installation/" + env.Sandbox.GitHubAppInstallationID())
	return map[string]string{
		"agent_pool":              `name = "scoped"`,
		"current_user":            ``,
		"github_app_installation": "installation_id = " + installation.Text("attributes.installation-id"),
		"oauth_client":            fmt.Sprintf("oauth_client_id = %q", objects["tfe_oauth_client.github"].ID()),
		"organization":            `name = "sandbox"`,
		"organization_members":    ``,
		"organization_membership": from("tfe_organization_membership.invited", "email"),
		"organization_run_task":   from("tfe_organization_run_task.signed", "name"),
		"organizations":           ``,
		"outputs":                 `workspace = "vcs-apply"`,
		"policy_set":              from("tfe_policy_set.fetched", "name"),
		"project":                 `name = "full"`,
		"projects":                ``,
		"registry_module":         from("tfe_registry_module.from_branch", "organization", "name", "module_provider"),
		"registry_provider":       from("tfe_registry_provider.own", "name"),
		"slug":                    `source_path = "."`,
		"ssh_key":                 from("tfe_ssh_key.plain", "name"),
		"team":                    from("tfe_team.full", "name"),
		"team_access":             from("tfe_team_access.custom", "team_id", "workspace_id"),
		"team_project_access":     from("tfe_team_project_access.custom", "team_id", "project_id"),
		"teams":                   ``,
		"variable_set":            `name = "Shared"`,
		"variables":               from("tfe_variable.plain", "workspace_id"),
		"workspace":               `name = "regex"`,
		"workspace_ids":           `names = ["vcs-*", "plain"]`,
	}
}

// The migrated references must give the values that the old ones gave.
func TestMigratedLookupsAgreeWithTheRealProvider(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli, lookups := realProviderCLI(env), lookupsIn(env)
	giveVariables(cli, map[string]string{})
	schemas := schemasOf(t, cli)
	config := ""
	for _, c := range provider.Counterparts() {
		if c.Kind != tfkit.KindData {
			continue
		}
		arguments, known := lookups[strings.TrimPrefix(c.From, "tfe_")]
		if !known {
			t.Fatalf("there is no lookup with %s", c.From)
		}
		config += fmt.Sprintf("data %q \"it\" {\n%s\n}\n", c.From, arguments)
		for _, name := range schemas[tfeOnTerraform].names(c.Kind, c.From) {
			needsHandWork := func(r tfkit.Rename) bool { return r.From == name && r.ReadAs == "" && c.From != "tfe_project" }
			value := fmt.Sprintf("data.%s.it.%s", c.From, name)
			if !slices.Contains(slices.Concat(c.Lacks, c.Unordered), name) && !slices.ContainsFunc(c.Renames, needsHandWork) {
				config += fmt.Sprintf("output \"%s-%s\" {\nsensitive = true\nvalue = [%s]\n}\n", c.From, name, value)
			}
		}
	}
	outputs := func() (state struct {
		Outputs map[string]struct{ Value any }
	}) {
		cli.TryApply().OK()
		acctest.Must(t, json.Unmarshal([]byte(cli.ReadFile("terraform.tfstate")), &state))
		return state
	}
	cli.Write(withTFE(t, tfeOnTerraform, config))
	theirs := outputs().Outputs
	runMigrate(t, cli)
	ours := outputs().Outputs
	for _, name := range slices.Sorted(maps.Keys(theirs)) {
		if !agrees(theirs[name].Value, ours[name].Value) {
			t.Errorf("%s was %s and is %s", name, acctest.JSON(theirs[name].Value), acctest.JSON(ours[name].Value))
		}
	}
}

// agrees allows objects to have gained attributes, unset arguments to be filled in, and the forms of nothing to differ.
func agrees(theirs, ours any) bool {
	isNothing := func(value any) bool { return slices.Contains([]string{"null", `""`, "[]", "{}"}, acctest.JSON(value)) }
	switch theirs := theirs.(type) {
	case map[string]any:
		object, _ := ours.(map[string]any)
		for name, value := range theirs {
			if !agrees(value, object[name]) {
				return false
			}
		}
		return len(theirs) > 0 || isNothing(ours)
	case []any:
		list, _ := ours.([]any)
		return slices.EqualFunc(theirs, list, agrees)
	}
	return theirs == nil || theirs == ours || isNothing(theirs) && isNothing(ours)
}
