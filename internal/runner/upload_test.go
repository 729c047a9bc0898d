package runner_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const (
	versionsPath = "/configuration-versions$"
	uploadPath   = "/_archivist/upload"
)

var someCode = runner.Files(map[string]string{"main.tf": "# nothing"})

func TestUploadSurvivesFaults(t *testing.T) {
	for name, fault := range map[string]sandbox.Fault{
		"none":                    {Path: "^$"},
		"create reply dropped":    {Method: http.MethodPost, Path: versionsPath, AfterCommit: true, Drop: true},
		"create reply is 502":     {Method: http.MethodPost, Path: versionsPath, AfterCommit: true, Status: http.StatusBadGateway},
		"create reply has no URL": {Method: http.MethodPost, Path: versionsPath, Status: http.StatusCreated, Body: `{"data":{"id":"cv-1"}}`},
		"upload dropped":          {Path: uploadPath, Drop: true},
		"upload reply dropped":    {Path: uploadPath, AfterCommit: true, Drop: true},
		"upload reply is 500":     {Path: uploadPath, AfterCommit: true, Status: http.StatusInternalServerError},
		"poll is 503":             {Path: "/configuration-versions/cv-", Status: http.StatusServiceUnavailable},
		"poll has a status unseen": {Path: "/configuration-versions/cv-", Status: http.StatusOK,
			Body: `{"data":{"id":"cv-1","attributes":{"status":"scanning"}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t)
			workspace := env.API.CreateWorkspace("app")
			fault.Times = 1
			env.Sandbox.Inject(fault)

			uploaded, err := runner.Upload(t.Context(), env.Client(), workspace, someCode, false)
			if err != nil {
				t.Fatal(err)
			}
			env.API.Expect("configuration-versions/"+uploaded.ID, map[string]string{"attributes.status": "uploaded"})
			env.API.Expect("workspaces/"+workspace, map[string]string{"relationships.current-configuration-version.data.id": uploaded.ID})
			acctest.Equal(t, "runs", len(env.API.List("workspaces/"+workspace+"/runs")), 0)
			for _, request := range env.Requests() {
				if request.Method == http.MethodPut && request.Header.Get("Authorization") != "" {
					t.Error("the token went to the storage address")
				}
			}
		})
	}
}

func TestUploadExplainsFailures(t *testing.T) {
	version := func(attributes string) string { return `{"data":{"id":"cv-1","attributes":{` + attributes + `}}}` }
	for want, fault := range map[string]sandbox.Fault{
		"Organization tokens never may": {Path: versionsPath, Status: http.StatusNotFound},
		"would queue a run": {Path: versionsPath, Status: http.StatusCreated,
			Body: version(`"auto-queue-runs":true,"upload-url":"/x"`)},
		"did not keep speculative": {Path: versionsPath, Status: http.StatusCreated, Body: version(`"speculative":true,"upload-url":"/x"`)},
		"over the server's limit":  {Path: uploadPath, Status: http.StatusRequestEntityTooLarge},
		"answered 403":             {Path: uploadPath, Status: http.StatusForbidden},
		"bad archive":              {Path: "/cv-", Status: http.StatusOK, Body: version(`"status":"errored","error-message":"bad archive"`)},
		`still "pending"`:          {Path: uploadPath, Status: http.StatusOK},
	} {
		t.Run(want, func(t *testing.T) {
			env := acctest.NewSandbox(t)
			env.Timing.Settle, env.Timing.Grace = 100*time.Millisecond, 100*time.Millisecond
			workspace := env.API.CreateWorkspace("app")
			env.Sandbox.Inject(fault)
			_, err := runner.Upload(t.Context(), env.Client(), workspace, someCode, false)
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), uploadPath) {
				t.Errorf("got %v", err)
			}
		})
	}
}
