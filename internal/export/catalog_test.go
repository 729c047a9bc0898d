package export

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
)

func TestEveryTypeThatCanBeImportedIsExported(t *testing.T) {
	t.Parallel()
	var importable []string
	for _, takeover := range provider.Takeovers() {
		if len(takeover.ImportForms) > 0 {
			importable = append(importable, strings.TrimPrefix(takeover.TypeName, typePrefix))
		}
	}
	for _, name := range importable {
		if !slices.Contains(exportableTypes(), name) {
			t.Errorf("%s%s can be imported, so it needs an entry in catalog.go", typePrefix, name)
		}
	}
	for _, name := range exportableTypes() {
		if !slices.Contains(importable, name) {
			t.Errorf("%s%s is in catalog.go, but cannot be imported", typePrefix, name)
		}
	}
}

func flattened(declared map[string]schema.Attribute, prefix string, into map[string]schema.Attribute) map[string]schema.Attribute {
	for name, attribute := range declared {
		into[prefix+name] = attribute
		if nested, ok := attribute.(schema.SingleNestedAttribute); ok {
			flattened(nested.Attributes, prefix+name+".", into)
		}
	}
	return into
}

func TestTheCatalogKeepsUpWithTheSchemas(t *testing.T) {
	t.Parallel()
	types, dataSources := resourceTypes(t.Context(), provider.New("test", api.Timing{})), acctest.Schemas(t).DataSourceSchemas
	for _, k := range kinds {
		declared := flattened(types[k.typeName()].schema.Attributes, "", map[string]schema.Attribute{})
		for name, attribute := range declared {
			isUnmanagedWhenUnset := strings.Contains(attribute.GetMarkdownDescription(), "it is not managed")
			if isUnmanagedWhenUnset && !attribute.IsSensitive() && k.rules[name] == nil {
				t.Errorf("%s of %s needs a rule, or no export would have it", name, k.typeName())
			}
			if attribute.IsSensitive() && k.secrets == nil {
				t.Errorf("%s of %s is a secret that no export would list", name, k.typeName())
			}
		}
		for name := range k.rules {
			if declared[name] == nil {
				t.Errorf("%s has a rule for %s, but no such argument", k.typeName(), name)
			}
		}
		if len(k.idPrefixes) > 0 && dataSources[k.dataSourceType()] == nil {
			t.Errorf("there is no data source %s", k.dataSourceType())
		}
	}
}

func TestBadFlagsAreExplained(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"--project a":                                 "--dir",
		"--dir d extra":                               `unexpected argument "extra"`,
		"--dir d --workspace a*b":                     "* only at its ends",
		"--dir d --project=":                          "must not be blank",
		"--dir d --type=":                             "must not be blank",
		"--dir d --type workspaces":                   `"workspaces" is not a type that can be exported. Those are: agent_pool, `,
		"--dir d --type hcptf_module":                 "not a type that can be exported",
		"--dir d --type team_member team_members":     "hcptf_team_member and hcptf_team_members would both manage the members of teams",
		"--dir d --type team --project a":             "no hcptf_team belongs to a project",
		"--dir d --type hcptf_project --workspace a*": "no hcptf_project belongs to a workspace",
	} {
		var output strings.Builder
		if status := Main(t.Context(), "dev", strings.Fields(args), &output, &output); status != 2 || !strings.Contains(output.String(), want) {
			t.Errorf("%s exited with %d and said %q, want 2 and %q", args, status, &output, want)
		}
	}
}

func TestANamedTypeTakesThePlaceOfTheUsualOwner(t *testing.T) {
	t.Parallel()
	chosen, err := chooseKinds([]string{usualTypes, "team_member"}, options{})
	acctest.Must(t, err)
	for name, want := range map[string]bool{"team_member": true, "team_organization_members": false, "workspace": true, "run": false} {
		acctest.Equal(t, name, slices.Contains(chosen, kindNamed(name)), want)
	}
}
