package module

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const historyKey = "module"

// history is what private state knows of the workspace that the stored arguments do not tell.
type history struct {
	// Diverged is true once a failed update has touched the workspace. Even a return to the
	// stored arguments then needs a run.
	Diverged bool `json:"diverged,omitempty"`
	// Names are those that the module may have in the workspace's state, the newest last.
	// None means that it has the stored name.
	Names []string `json:"names,omitempty"`
	// Directory is the working directory into which the code was uploaded, or nil if that is not known.
	Directory *string `json:"directory,omitempty"`
	// Misplaced is true when the last refresh found another working directory.
	Misplaced bool `json:"misplaced,omitempty"`
}

func loadHistory(ctx context.Context, private tfkit.PrivateState) (h history) {
	stored, _ := private.GetKey(ctx, historyKey) // It fails only for a reserved key.
	_ = json.Unmarshal(stored, &h)               // Nothing stored gives the zero value.
	return h
}

func (h history) save(ctx context.Context, private tfkit.PrivateState, diags *diag.Diagnostics) {
	encoded, _ := json.Marshal(h) // Strings always encode.
	diags.Append(private.SetKey(ctx, historyKey, encoded)...)
}
