package consistency

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// TestEveryNaturalKeyIsHandedOverAndAdopted fails for a type that has adopt_existing but skips the shared helpers.
func TestEveryNaturalKeyIsHandedOverAndAdopted(t *testing.T) {
	t.Parallel()
	for _, s := range subjects {
		if _, adopts := s.Args["adopt_existing"]; !adopts {
			continue
		}
		t.Run(s.name(), func(t *testing.T) {
			env := acctest.NewSandbox(t)
			shared, cli := s.Setup(env), env.CLI()
			labelled := func(label string) string {
				return shared + strings.ReplaceAll(fmt.Sprintf("%s\nresource %q %q {\n%s}\n", s.Each, s.Type, label, renderArguments(s.Base)), "$N",
					"adopt_existing")
			}
			cli.Write(labelled("a")).TryApply().OK()
			id := cli.ID(s.Type + ".a")
			expectSameObject := func(label string) {
				t.Helper()
				acctest.Equal(t, "the ID at "+label, cli.ID(s.Type+"."+label), id)
				others := len(env.Writes()) - countRefused(env)
				if s.AdoptionWrites {
					others -= env.Count(http.MethodPatch, id+"$")
				}
				acctest.Equal(t, "the number of writes", others, 0)
			}
			env.Sandbox.ResetRequests()

			// With one worker neither address can wait for the other.
			cli.Write(labelled("b")).TryApply("-parallelism=1").OK().Says("looks like a move", "moved {", "Kept ")
			expectSameObject("b")

			cli.Run("state", "rm", s.Type+".b").OK()
			if !s.AllowsDuplicates {
				cli.TryApply().Fails("already exists", id, "adopt_existing = true")
			}
			env.ProviderArguments = "adopt_existing = true"
			cli.Write(labelled("b")).TryApply().OK().Says("Adopted")
			expectSameObject("b")
			env.ProviderArguments = ""
			cli.Write(labelled("b")).ExpectEmptyPlan()
		})
	}
}

func countRefused(env *acctest.Env) (count int) {
	for _, request := range env.Requests() {
		if request.Method == http.MethodPost && request.Status == http.StatusUnprocessableEntity {
			count++
		}
	}
	return count
}
