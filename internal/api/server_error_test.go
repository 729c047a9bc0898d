package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestRepeatableWritesSurviveOne500(t *testing.T) {
	env := acctest.NewSandbox(t)
	id, client, ctx := env.API.CreateWorkspace("app"), env.Client(), t.Context()
	version, err := client.ConfigurationVersions().Create(ctx, id, false)
	acctest.Must(t, err)
	for _, method := range []string{http.MethodPatch, http.MethodPut, http.MethodDelete} {
		env.Sandbox.Inject(sandbox.Fault{Method: method, Status: http.StatusInternalServerError, Times: 1})
	}

	_, err = client.Workspaces().Update(ctx, id, api.WorkspaceChange{Description: new("kept")})
	acctest.Must(t, err)
	env.API.Expect("workspaces/"+id, map[string]string{"attributes.description": "kept"})
	acctest.Must(t, client.Storage().Upload(ctx, version.UploadURL, strings.NewReader("x"), 1))
	acctest.Equal(t, "uploads", env.Count(http.MethodPut, ""), 2)
	acctest.Must(t, client.Workspaces().ForceDelete(ctx, env.Organization, id))
	acctest.Equal(t, "the workspace's existence", env.API.Exists("workspaces/"+id), false)
}

func TestInvalidInputThatGets500IsNoOutage(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{OTF: true}))
	id, client := env.API.CreateWorkspace("app"), env.Client()
	_, err := client.Workspaces().Update(t.Context(), id, api.WorkspaceChange{Name: new("no spaces")})
	if api.StatusOf(err) != http.StatusInternalServerError || strings.Contains(err.Error(), "try again") {
		t.Errorf("got %v", err)
	}
	acctest.Equal(t, "attempts", env.Count(http.MethodPatch, id), 3)

	env.Sandbox.Inject(sandbox.Fault{Path: id, Status: http.StatusServiceUnavailable, Times: 1})
	_, err = client.Workspaces().Status(t.Context(), id)
	acctest.Must(t, err)
}
