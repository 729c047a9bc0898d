package runkit

import (
	"context"
	"encoding/json"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const lastRunKey = "run"

// lastRun is what private state remembers of the last run. It lets a refresh decide and a plan stay pure.
type lastRun struct {
	RunID     string    `json:"id"`
	CreatedAt time.Time `json:"created_at"`
	// Mark is that of the run's request, which not every server keeps.
	Mark string `json:"mark,omitempty"`
	// Unseen marks a run that was given up on before it ended.
	Unseen bool `json:"unseen,omitempty"`
	// Failed is one reason to run again. Outlived, the rerun_after that the run is older than, is the other.
	Failed   bool   `json:"failed,omitempty"`
	Outlived string `json:"outlived,omitempty"`
	// CodeID is the run's configuration version.
	CodeID string `json:"code,omitempty"`
	// Found is how the workspace has departed from the run. Reviewed names what the workspace
	// showed at the time, and is blank if the next refresh must look again.
	Found    runner.Finding `json:"found,omitzero"`
	Reviewed string         `json:"reviewed,omitempty"`
	Drifted  bool           `json:"drifted,omitempty"`
}

func loadLastRun(ctx context.Context, private tfkit.PrivateState) (last lastRun) {
	stored, _ := private.GetKey(ctx, lastRunKey) // It fails only for a reserved key.
	_ = json.Unmarshal(stored, &last)            // Nothing stored gives the zero value.
	return last
}

func saveLastRun(ctx context.Context, private tfkit.PrivateState, last lastRun, diags *diag.Diagnostics) {
	encoded, _ := json.Marshal(last) // Only plain data comes here.
	diags.Append(private.SetKey(ctx, lastRunKey, encoded)...)
}

// UnseenRun returns the ID of the last run if Run gave up on it before it ended, or else blank.
func UnseenRun(ctx context.Context, private tfkit.PrivateState) string {
	if last := loadLastRun(ctx, private); last.Unseen {
		return last.RunID
	}
	return ""
}

// RerunDue reports whether Refresh found that the recorded run has failed, has outlived a
// rerun_after that the plan keeps, or no longer describes its workspace. Call it from ModifyPlan.
func RerunDue(ctx context.Context, private tfkit.PrivateState, prior, planned RecordSettings) bool {
	last := loadLastRun(ctx, private)
	expired := last.Outlived != "" && last.Outlived == prior.RerunAfter.ValueString()
	return last.Failed || last.callsForRun(planned.OnDrift) ||
		expired && (planned.RerunAfter.IsUnknown() || planned.RerunAfter.Equal(prior.RerunAfter))
}
