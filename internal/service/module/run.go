package module

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// run uploads and runs the planned module, and records in private state how that went.
func (r *moduleResource) run(
	ctx context.Context, plan model, past history, replaces []string, operation string, private tfkit.PrivateState, diags *diag.Diagnostics,
) (Results, bool) {
	ctx, cancel := plan.WithTimeout(plan.HidingSecrets(ctx), operation)
	defer cancel()
	r.infrastructure(plan).Claim(ctx)
	keys, err := plan.fingerprint(ctx)
	if tfkit.Failed(diags, "generate", "the root module", err) {
		return Results{}, false
	}

	past.Names = plan.Renamed(past.Names)
	var uploaded runner.Uploaded
	result, ok := runkit.Run(ctx, r.Client, runner.Request{
		Behaviour: plan.Options(), WorkspaceID: plan.WorkspaceID.ValueString(), Keys: keys, Replaces: replaces, MaxAge: plan.MaxAge(),
		ModuleNames: past.Names,
		Upload: func(ctx context.Context) (_ string, err error) {
			if uploaded.ID == "" { // A retry runs the same code.
				uploaded, err = r.upload(ctx, plan.Keys, &past)
			}
			return uploaded.ID, err
		},
	}, private, diags)

	past.Diverged = !ok && (past.Diverged || uploaded.ID != "" || result.ID != "")
	if ok && result.Status == "applied" {
		past.Names = nil
	}
	past.save(ctx, private, diags)
	if !ok {
		return Results{}, false
	}
	return r.results(ctx, plan.Keys, result, diags), true
}

// upload notes in past where it has put the code.
func (r *moduleResource) upload(ctx context.Context, keys Keys, past *history) (runner.Uploaded, error) {
	workspace, err := r.Client.Workspaces().Status(ctx, keys.WorkspaceID.ValueString())
	if err != nil {
		return runner.Uploaded{}, err
	}
	code, err := keys.Code(ctx, workspace, past.Names)
	if err != nil {
		return runner.Uploaded{}, err
	}
	uploaded, err := runner.Upload(ctx, r.Client, workspace.ID, code, false)
	if err != nil {
		return uploaded, fmt.Errorf("uploading the root module: %w", err)
	}
	past.Directory, past.Misplaced = &workspace.WorkingDirectory, false
	return uploaded, nil
}

func (r *moduleResource) results(ctx context.Context, keys Keys, result runner.Result, diags *diag.Diagnostics) Results {
	secrets := tfkit.Strings(keys.SensitiveOutputNames)
	plain, sensitive := runkit.Outputs(ctx, r.Client, result, func(name string) bool { return slices.Contains(secrets, name) }, diags)
	return Results{
		RunID: types.StringValue(result.ID), ConfigurationVersionID: tfkit.NullIfBlank(result.ConfigurationVersionID),
		Status: types.StringValue(result.Status), HTMLURL: types.StringValue(result.URL),
		Outputs: plain, SensitiveOutputs: sensitive,
	}
}
