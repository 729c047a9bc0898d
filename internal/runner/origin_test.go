package runner

import (
	"reflect"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// Runs on servers carry these marks, so a change would repeat or orphan them.
func TestReleasedMarksStand(t *testing.T) {
	for mark, request := range map[string]Request{
		"[hcptf:27df39e2af301c10]": {
			WorkspaceID: "ws-1", ConfigurationVersionID: "cv-1", Keys: map[string]string{"revision": "1"},
			Variables: map[string]string{"a": `"b"`}, TargetAddrs: []string{"a.b"},
		},
		"[hcptf:8187c529bb4bbc0d]": {WorkspaceID: "ws-1", Mode: ModeDestroy},
	} {
		if got := request.Mark(); got != mark {
			t.Errorf("the mark of %+v is %s, want %s", request, got, mark)
		}
	}
}

func TestOriginOfEveryFormOfMessage(t *testing.T) {
	const mark = "[hcptf:0123456789abcdef]"
	full := origin{
		mark: mark, purpose: forRecord, inputs: "aa", code: "bb", revision: "cc", module: []string{"old", "new"},
		from: "dd", after: "run-1", manual: true,
	}
	for message, want := range map[string]origin{
		"Deploy " + full.String():             full,
		"Deploy " + mark:                      {mark: mark, module: []string{}},
		"Deploy [hcptf:once later=1] " + mark: {mark: mark, purpose: forNow, module: []string{}},
		"Quoting " + mark + " in the middle":  {},
	} {
		var run api.Run
		run.Message = message
		if got := originOf(run); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", message, got, want)
		}
	}
}
