package examples_test

import (
	"slices"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// setup is what one example needs from its test. Most need nothing.
type setup struct {
	// Prepare makes the objects that the example looks up, in the organization of env.
	Prepare func(env *acctest.Env)
	// Arguments sets the example's variables.
	Arguments func(env *acctest.Env) string
	// OnlyValidated says why the sandbox cannot serve the example.
	OnlyValidated string
	// FeedsLists is for an example that is applied so that the examples of list resources find something.
	FeedsLists bool
}

// setups is keyed by the example's folder. Each domain's file registers its own.
var setups = map[string]setup{}

func register(folder string, s setup) bool {
	setups[folder] = s
	return true
}

func TestEverySetupHasItsExample(t *testing.T) {
	t.Parallel()
	all := allExamples(t)
	for folder := range setups {
		if !slices.ContainsFunc(all, func(e example) bool { return e.folder() == folder }) {
			t.Errorf("%s has a setup but is no example", folder)
		}
	}
}
