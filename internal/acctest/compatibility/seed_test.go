package compatibility_test

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

// seed is what one domain's file in testdata/resources needs besides the other files.
type seed struct {
	// Prepare makes the objects that the file looks up, and sets its variables.
	Prepare func(env *acctest.Env, cli *acctest.CLI)
	// Secrets names, by address, the attribute whose generated value must not be stored.
	Secrets map[string]string
}

var seeds []seed

func register(s seed) bool {
	seeds = append(seeds, s)
	return true
}
