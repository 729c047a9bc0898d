package organization_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestCreatingAnOrganizationOnce(t *testing.T) {
	env := acctest.NewSandbox(t)
	create := func(name string) error {
		_, err := env.Client().Organizations().Create(t.Context(), name, "admin@example.com")
		return err
	}
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/organizations$", AfterCommit: true, Drop: true, Times: 1})
	acctest.Must(t, create("acme"))
	acctest.Equal(t, "the number of creates", env.Count(http.MethodPost, "/organizations$"), 1)

	expectError(t, create("ACME"), "already exists")
	env.Token = env.Sandbox.NewToken(sandbox.NoAccessToken)
	expectError(t, create("acme"), "unique on all of")
	env.Token = env.Sandbox.NewToken(sandbox.OrganizationToken)
	expectError(t, create("apex"), "Only a user's token")
	expectError(t, env.Client().Organizations().Delete(t.Context(), api.OrganizationSighting{Name: env.Organization}), "own token will not do")
}

func TestARefusedSettingIsBlamedOnThePlanThatLacksIt(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.SetPlan(env.Organization, "Free")
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPatch, Status: http.StatusUnprocessableEntity})
	_, err := env.Client().Organizations().Update(t.Context(), env.Organization, api.OrganizationSettings{AssessmentsEnforced: new(true)})
	expectError(t, err, "does not include health assessments")
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error that says %q", err, text)
	}
}

func TestManyOrganizationsCostPages(t *testing.T) {
	env := acctest.NewSandbox(t)
	for i := range 250 {
		env.Sandbox.CreateOrganization(fmt.Sprint("tenant-", i))
	}
	organizations := env.Client().Organizations()
	for i := range 250 {
		seen := api.OrganizationSighting{Name: fmt.Sprint("tenant-", i)}
		_, err := organizations.Refresh(t.Context(), seen)
		acctest.Must(t, err)
		_, err = organizations.RefreshDefaults(t.Context(), seen)
		acctest.Must(t, err)
	}
	acctest.Equal(t, "the number of requests", env.Count(http.MethodGet, "/organizations"), 5)
}
