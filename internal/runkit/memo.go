package runkit

import (
	"context"
	"encoding/json"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const memoKey = "run"

// memo is what private state remembers of the last run. It lets a refresh decide and a plan stay pure.
type memo struct {
	RunID     string    `json:"id"`
	CreatedAt time.Time `json:"created_at"`
	// Mark is that of the run's request, which not every server keeps.
	Mark string `json:"mark,omitempty"`
	// Unseen marks a run that was given up on before it ended.
	Unseen bool `json:"unseen,omitempty"`
	// Failed is one reason to run again. Outlived, the rerun_after that the run is older than, is the other.
	Failed   bool   `json:"failed,omitempty"`
	Outlived string `json:"outlived,omitempty"`
}

func recall(ctx context.Context, private tfkit.PrivateState) (last memo) {
	stored, _ := private.GetKey(ctx, memoKey) // It fails only for a reserved key.
	_ = json.Unmarshal(stored, &last)         // Nothing stored gives the zero value.
	return last
}

func remember(ctx context.Context, private tfkit.PrivateState, last memo, diags *diag.Diagnostics) {
	encoded, _ := json.Marshal(last) // Only plain data comes here.
	diags.Append(private.SetKey(ctx, memoKey, encoded)...)
}

// UnseenRun returns the ID of the last run if Run gave up on it before it ended, or else blank.
func UnseenRun(ctx context.Context, private tfkit.PrivateState) string {
	if last := recall(ctx, private); last.Unseen {
		return last.RunID
	}
	return ""
}

// RerunDue reports whether Refresh found that the recorded run has failed, or has outlived a
// rerun_after that the plan keeps. Call it from ModifyPlan.
func RerunDue(ctx context.Context, private tfkit.PrivateState, prior, planned Behaviour) bool {
	last := recall(ctx, private)
	expired := last.Outlived != "" && last.Outlived == prior.RerunAfter.ValueString()
	return last.Failed || expired && (planned.RerunAfter.IsUnknown() || planned.RerunAfter.Equal(prior.RerunAfter))
}
