package api_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestPolicySetMemberThatIsDeletedDuringItsRemoval(t *testing.T) {
	env := acctest.NewSandbox(t)
	setID, members := env.API.CreateNamed("policy-sets", "set"), env.Client().PolicySets().Policies()
	deleted, removed, added := env.API.CreatePolicy("a", "a"), env.API.CreatePolicy("b", "b"), env.API.CreatePolicy("c", "c")
	acctest.Must(t, members.Change(t.Context(), setID, []string{deleted, removed}, nil))
	env.API.Delete("policies/" + deleted)

	acctest.Must(t, members.Change(t.Context(), setID, []string{added}, []string{deleted, removed}))
	left, err := members.List(t.Context(), setID)
	acctest.Must(t, err)
	acctest.Equal(t, "the policies", strings.Join(left, " "), added)
	acctest.Equal(t, "adding a deleted policy fails", members.Change(t.Context(), setID, []string{deleted}, nil) != nil, true)
}

func TestPolicySetUploadOutlastsLostReplies(t *testing.T) {
	env := acctest.NewSandbox(t)
	setID, code := env.API.CreateNamed("policy-sets", "set"), runner.Files(map[string]string{"sentinel.hcl": ""})
	for _, fault := range []sandbox.Fault{{Method: http.MethodPost, Path: "/versions$"}, {Method: http.MethodPut}} {
		fault.Times, fault.AfterCommit, fault.Drop = 1, true, true
		env.Sandbox.Inject(fault)
		uploaded, err := runner.UploadPolicies(t.Context(), env.Client(), setID, code)
		acctest.Must(t, err)
		env.API.Expect("policy-sets/"+setID, map[string]string{
			"relationships.current-version.data.id": uploaded.ID, "relationships.newest-version.data.id": uploaded.ID,
		})
	}
}

func TestPolicySetUploadSaysWhyItFailed(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Timing.Settle = 50 * time.Millisecond
	setID, code := env.API.CreateNamed("policy-sets", "set"), runner.Files(map[string]string{"sentinel.hcl": ""})
	version := func(attributes string) sandbox.Fault {
		return sandbox.Fault{Path: "/policy-set-versions/", Status: http.StatusOK,
			Body: `{"data":{"id":"polsetver-1","type":"policy-set-versions","attributes":` + attributes + `}}`}
	}
	for want, fault := range map[string]sandbox.Fault{
		"no manifest":           version(`{"status":"errored","error":"invalid","error-message":"no manifest"}`),
		`is still "ingressing"`: version(`{"status":"ingressing"}`),
		".terraformignore":      {Method: http.MethodPut, Status: http.StatusRequestEntityTooLarge},
	} {
		restore := env.Sandbox.Inject(fault)
		if _, err := runner.UploadPolicies(t.Context(), env.Client(), setID, code); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %s", err, want)
		}
		restore()
	}
}

func TestPoliciesThatThePlanLacks(t *testing.T) {
	env := acctest.NewSandbox(t)
	ctx, c, set := t.Context(), env.Client(), api.NewPolicySet{PolicySetChange: api.PolicySetChange{Name: new("a")}}
	// Every plan of the sandbox has policies, as every current one of the service does.
	env.Sandbox.Inject(sandbox.Fault{Path: "/(policies|policy-sets)", Status: http.StatusNotFound})
	env.Sandbox.Inject(sandbox.Fault{Path: "/entitlement-set$", Status: http.StatusOK,
		Body: `{"data":{"id":"org-1","type":"entitlement-sets","attributes":{"policy-enforcement":false}}}`})
	for what, err := range map[string]error{
		"policy":    failure(c.Policies().Create(ctx, env.Organization, "a", "sentinel", api.PolicyChange{EnforcementLevel: new("advisory")})),
		"set":       failure(c.PolicySets().Create(ctx, env.Organization, set)),
		"lookup":    failure(c.PolicySets().ByName(ctx, env.Organization, "a")),
		"list":      failure(api.Collect(c.PolicySets().List(ctx, env.Organization))),
		"parameter": failure(c.PolicySetParameters().Create(ctx, "polset-1", api.PolicySetParameterChange{Key: new("a")})),
		"link":      c.PolicySets().Workspaces().Add(ctx, "ws-1", "polset-1"),
	} {
		if err == nil || !strings.Contains(err.Error(), "does not include policies") {
			t.Errorf("the %s gave %v", what, err)
		}
	}
}
