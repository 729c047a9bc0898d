package sandbox_test

import (
	"crypto/md5"
	"encoding/base64"
	"fmt"

	tfe "github.com/hashicorp/go-tfe"
)

var _ = registerTour((*fixture).tourState)

func stateOptions(serial int64) (tfe.StateVersionCreateOptions, []byte) {
	raw := fmt.Appendf(nil, `{"version":4,"serial":%d,"lineage":"a","outputs":{"o":{"value":"v","type":"string"}}}`, serial)
	return tfe.StateVersionCreateOptions{Serial: &serial, Lineage: new("a"), MD5: new(fmt.Sprintf("%x", md5.Sum(raw)))}, raw
}

func (f *fixture) tourState() {
	api, ctx, w := f.api, f.t.Context(), f.workspace("stateful")
	options, raw := stateOptions(1)
	options.State = new(base64.StdEncoding.EncodeToString(raw))
	must(api.Workspaces.Lock(ctx, w.ID, tfe.WorkspaceLockOptions{}))
	sv := must(api.StateVersions.Create(ctx, w.ID, options))
	rollback := `{"data":{"type":"state-versions","relationships":{"rollback-state-version":` +
		`{"data":{"type":"state-versions","id":"` + sv.ID + `"}}}}}`
	f.expect("PATCH", "workspaces/"+w.ID+"/state-versions", rollback, 201, `"rollback-state-version":{"data":{"id":"`+sv.ID)
	must(api.Workspaces.Unlock(ctx, w.ID))
	f.expect("PATCH", "workspaces/"+w.ID+"/state-versions", rollback, 409, "must be locked")
	equal(f.t, "state", string(must(api.StateVersions.Download(ctx, sv.DownloadURL))), string(raw))
	must(api.StateVersions.List(ctx, &tfe.StateVersionListOptions{ListOptions: page, Organization: org, Workspace: w.Name}))
	f.get("state-version-outputs/"+f.outputs(w)["o"].ID, "state-versions/"+sv.ID+"?include=outputs",
		"state-versions/"+sv.ID+"/outputs?page[size]=100")
}
