package module

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/rootmodule"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type model struct {
	Keys
	runkit.RecordSettings
	Results

	ID             types.String `tfsdk:"id"`
	DeletionPolicy types.String `tfsdk:"deletion_policy"`
}

// Keys are the arguments whose change starts a run.
type Keys struct {
	rootmodule.Call

	WorkspaceID types.String `tfsdk:"workspace_id"`
	Revision    types.String `tfsdk:"revision"`
	Triggers    types.Map    `tfsdk:"triggers"`
}

// Results are what a run leaves in state.
type Results struct {
	RunID                  types.String  `tfsdk:"run_id"`
	ConfigurationVersionID types.String  `tfsdk:"configuration_version_id"`
	Status                 types.String  `tfsdk:"status"`
	HTMLURL                types.String  `tfsdk:"html_url"`
	Outputs                types.Dynamic `tfsdk:"outputs"`
	SensitiveOutputs       types.Dynamic `tfsdk:"sensitive_outputs"`
}

var unknownResults = Results{
	RunID: types.StringUnknown(), ConfigurationVersionID: types.StringUnknown(), Status: types.StringUnknown(),
	HTMLURL: types.StringUnknown(), Outputs: types.DynamicUnknown(), SensitiveOutputs: types.DynamicUnknown(),
}

// destroys reports whether deleting the resource empties its workspace.
func (m model) destroys() bool { return m.DeletionPolicy.ValueString() == policyDestroy }

func (k Keys) known() bool {
	return k.Known() && tfkit.FullyKnown(k.WorkspaceID, k.Revision, k.Triggers)
}

// fingerprint holds what known keys mean, so that unset and empty, say, are the same run.
func (k Keys) fingerprint(ctx context.Context) (map[string]string, error) {
	files, err := k.Files(ctx, nil)
	parts := map[string]string{"workspace": k.WorkspaceID.ValueString(), "revision": k.Revision.ValueString()}
	for name, content := range files {
		parts["file "+name] = content
	}
	for name, text := range tfkit.StringsByKey(k.Triggers) {
		parts["trigger "+name] = text
	}
	return parts, err
}

// mayDiffer is true for unknown keys. Once they are known, the plan may still shrink to no run.
func (k Keys) mayDiffer(ctx context.Context, prior Keys) bool {
	if !k.known() {
		return true
	}
	planned, plannedErr := k.fingerprint(ctx)
	applied, appliedErr := prior.fingerprint(ctx)
	return plannedErr != nil || appliedErr != nil || !maps.Equal(planned, applied)
}
