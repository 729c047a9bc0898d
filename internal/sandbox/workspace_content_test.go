package sandbox_test

import (
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestReservedKeysCannotBeOverridden(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w, add := f.workspace("app"), tfe.WorkspaceAddTagBindingsOptions{TagBindings: tags}
	must(f.api.ReservedTagKeys.Create(ctx, org, tfe.ReservedTagKeyCreateOptions{Key: "env", DisableOverrides: new(true)}))
	must(f.api.Workspaces.AddTagBindings(ctx, w.ID, add))
	must(f.api.Projects.AddTagBindings(ctx, w.Project.ID, tfe.ProjectAddTagBindingsOptions{TagBindings: tags}))
	equal(t, "an earlier binding", len(must(f.api.Workspaces.ListTagBindings(ctx, w.ID))), 1)
	_, err := f.api.Workspaces.AddTagBindings(ctx, w.ID, add)
	refused(t, err, "cannot be overridden")
	_, err = f.api.Workspaces.Create(ctx, org, tfe.WorkspaceCreateOptions{Name: new("other"), TagBindings: tags})
	refused(t, err, "cannot be overridden")
	check(f.api.Workspaces.DeleteAllTagBindings(ctx, w.ID))
}

func TestStateIsTakenAtItsWord(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.workspace("app")
	raw := []byte(`{"version":4,"serial":9,"lineage":"in the file","resources":[{"module":"module.net","mode":"managed","type":"a_b",` +
		`"name":"c","provider":"provider[\"registry.terraform.io/acme/a\"]","instances":[{"index_key":"x"}]}]}`)
	options := tfe.StateVersionCreateOptions{
		Serial: new(int64(1)), Lineage: new("stated"),
		MD5: new(fmt.Sprintf("%x", md5.Sum(raw))), State: new(base64.StdEncoding.EncodeToString(raw)),
	}
	must(f.api.Workspaces.Lock(ctx, w.ID, tfe.WorkspaceLockOptions{}))
	first := must(f.api.StateVersions.Create(ctx, w.ID, options))
	equal(t, "serial", first.Serial, 1)
	f.outputs(w)
	must(f.api.StateVersions.Create(ctx, w.ID, options))
	f.outputs(w)
	r := must(f.api.WorkspaceResources.List(ctx, w.ID, nil)).Items[0]
	equal(t, "resource", r.Address+" "+r.Provider, `net.a_b.c["x"] acme/a`)
	equal(t, "last changed by", r.ModifiedByStateVersionID, first.ID)
}

func TestQueriesAndInvocationsReachTheCLI(t *testing.T) {
	t.Parallel()
	if !strings.HasPrefix(filepath.Base(os.Getenv("TF_ACC_TERRAFORM_PATH")), "terraform") {
		t.Skip("only Terraform has queries and actions")
	}
	f := start(t, sandbox.Options{})
	w := f.workspace("app")
	f.upload(w, archive(map[string]string{"main.tf": ""}))
	q := f.query(w)
	// No built-in resource can be listed, so only the CLI's own complaint shows that it ran.
	equal(t, "status", f.endOfQuery(q), tfe.QueryRunErrored)
	equal(t, "the CLI's log", strings.Contains(f.log(q.LogReadURL), "No resources to query"), true)

	r := f.reach(f.run(w, tfe.RunCreateOptions{InvokeActionAddrs: []string{"not.an.action"}}), tfe.RunErrored)
	equal(t, "the CLI saw the address", strings.Contains(strings.ToLower(f.log(r.Plan.LogReadURL)), "action"), true)
}
