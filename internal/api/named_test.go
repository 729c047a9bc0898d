package api_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestNamesMatchExactlyWhateverTheServerFilters(t *testing.T) {
	for _, ignoresFilters := range []bool{false, true} {
		t.Run(fmt.Sprint("ignores filters: ", ignoresFilters), func(t *testing.T) {
			env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{OTF: ignoresFilters}))
			for n := range 101 {
				env.API.CreateNamed("teams", fmt.Sprint("ops-", n))
				env.API.CreateNamed("varsets", fmt.Sprint("ops-", n))
			}
			teamID, setID, client := env.API.CreateNamed("teams", "ops"), env.API.CreateNamed("varsets", "ops"), env.Client()

			for range 3 {
				team, _ := client.Teams().ByName(t.Context(), env.Organization, "ops")
				acctest.Equal(t, "the team", team.ID, teamID)
			}
			acctest.Equal(t, "the number of team lists", env.Count(http.MethodGet, "/teams$"), 1)
			set, _ := client.VariableSets().ByName(t.Context(), env.Organization, "ops")
			acctest.Equal(t, "the set", set.ID, setID)
			acctest.Equal(t, "another letter case is not found",
				errors.Is(failure(client.Teams().ByName(t.Context(), env.Organization, "OPS")), api.ErrNotFound), true)
		})
	}
}

func TestLookupsShareAnUnfilteredListButConfirmAMiss(t *testing.T) {
	env := acctest.NewSandbox(t)
	task, client := numbered(env.API.CreateRunTask), env.Client()
	expect := func(n int) {
		found, err := client.RunTasks().ByName(t.Context(), env.Organization, fmt.Sprint("object-", n))
		acctest.Equal(t, "the lookup", err, nil)
		acctest.Equal(t, "the task", found.ID, task(n))
	}
	for n := range 101 {
		task(n)
	}
	for n := range 101 {
		expect(n)
	}
	acctest.Equal(t, "the number of pages read", env.Count(http.MethodGet, "/tasks$"), 2)
	task(101)
	expect(101)
}
