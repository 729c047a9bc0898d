package estate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var takeovers = provider.Takeovers()

func takeoverOf(typeName string) tfkit.Takeover {
	if i := slices.IndexFunc(takeovers, func(t tfkit.Takeover) bool { return t.TypeName == typeName }); i >= 0 {
		return takeovers[i]
	}
	return tfkit.Takeover{}
}

// isAbsorbed reports whether the settings of a hashicorp/tfe type belong to another resource here.
func isAbsorbed(typeName string) bool {
	return slices.ContainsFunc(takeovers, func(t tfkit.Takeover) bool {
		return slices.ContainsFunc(t.Absorbs, func(a tfkit.Absorbed) bool { return a.From == typeName })
	})
}

// counterpart renames a type or an address of hashicorp/tfe. One that no resource takes over stays as it is.
func counterpart(address string) string {
	typeName, _, _ := strings.Cut(address, ".")
	for _, t := range takeovers {
		if t.Move.From == typeName {
			return t.TypeName + strings.TrimPrefix(address, typeName)
		}
	}
	return address
}

func TestTakeoversNameRealArguments(t *testing.T) {
	t.Parallel()
	schemas := acctest.Schemas(t).ResourceSchemas
	for _, takeover := range takeovers {
		declared := schemas[takeover.TypeName]
		if declared == nil {
			t.Fatalf("%s has a takeover but is no resource", takeover.TypeName)
		}
		names := slices.Concat(takeover.Move.Skip, takeover.Move.Blocks)
		for _, rename := range takeover.Move.Renames {
			if rename.To != "" {
				names = append(names, rename.To)
			}
		}
		for _, absorbed := range takeover.Absorbs {
			names = append(names, absorbed.Arguments...)
		}
		for _, name := range names {
			isArgument := func(a *tfprotov6.SchemaAttribute) bool { return a.Name == name && (a.Optional || a.Required) }
			if !slices.ContainsFunc(declared.Block.Attributes, isArgument) {
				t.Errorf("the takeover of %s names %s, which is none of its arguments", takeover.TypeName, name)
			}
		}
	}
}

func TestEveryMoveIsRecorded(t *testing.T) {
	t.Parallel()
	recorded := map[string]bool{}
	for _, r := range readRecordings(t) {
		for _, stored := range resourcesOf(t, acctest.JSON(r.State)) {
			recorded[stored.Type] = true
		}
	}
	for _, takeover := range takeovers {
		if from := takeover.Move.From; from != "" && !recorded[from] {
			t.Errorf("no recording in testdata holds a %s", from)
		}
	}
}
