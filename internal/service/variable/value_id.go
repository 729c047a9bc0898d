package variable

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// value_id is the version_id of the last write that a run could notice. The value plays no part
// in it, so it tells nothing of a secret.

// affectsRuns reports whether a change alters what a run is given.
func affectsRuns(change api.VariableChange) bool {
	return change.Value != nil || change.Key != nil || change.Category != nil || change.HCL != nil
}

func firstValueID(v api.Variable) types.String { return types.StringValue(cmp.Or(v.VersionID, v.ID)) }

// nextValueID differs from m's value_id, even if the server has given the variable no new version.
func (m model) nextValueID(v api.Variable) types.String {
	if v.VersionID != "" && v.VersionID != m.VersionID.ValueString() {
		return types.StringValue(v.VersionID)
	}
	return types.StringValue(fmt.Sprintf("%.20x", sha256.Sum256([]byte(m.ValueID.ValueString()))))
}

// mayDifferForRuns compares state with what a refresh made of it. Any edit of a hidden value counts.
func (m model) mayDifferForRuns(prior model, edited bool) bool {
	if m.hidesValue() && edited || !m.hidesValue() && !m.Value.Equal(prior.Value) {
		return true
	}
	return !m.Key.Equal(prior.Key) || !m.Category.Equal(prior.Category) || !m.HCL.Equal(prior.HCL)
}

var _ tfkit.StateCompleter = (*variableResource)(nil)

// CompleteState gives older state its version_id as value_id, so that a run's triggers can
// switch from one to the other without a run.
func (*variableResource) CompleteState(stored map[string]json.RawMessage) {
	for _, source := range []string{"version_id", "id"} {
		if value := stored[source]; stored["value_id"] == nil && value != nil && string(value) != "null" {
			stored["value_id"] = value
		}
	}
}
