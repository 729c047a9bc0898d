package review

import (
	"cmp"
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/rootmodule"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type planDataSource struct{ tfkit.DataSource[*api.Client] }

var (
	_ datasource.DataSourceWithConfigure        = (*planDataSource)(nil)
	_ datasource.DataSourceWithConfigValidators = (*planDataSource)(nil)
	_ datasource.DataSourceWithValidateConfig   = (*planDataSource)(nil)
)

func (d *planDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	diags := &resp.Diagnostics
	config, ok := tfkit.Load[planModel](ctx, req.Config, diags)
	if !ok {
		return
	}
	call := config.call(ctx, diags)
	ctx = call.HidingSecrets(ctx)
	bounded, cancel := runkit.WithTimeout(ctx, config.Timeouts, "read")
	defer cancel()

	w, err := config.find(bounded, d.Client, diags)
	missing := errors.Is(err, api.ErrNotFound) && config.WorkspaceID.IsNull()
	if diags.HasError() || !missing && tfkit.Failed(diags, "find", "workspace "+config.name(), err) {
		return
	}
	proposal := config.proposal(bounded, w, call, diags)
	if diags.HasError() {
		return
	}

	shown := report{workspace: cmp.Or(w.Name, config.name())}
	if missing {
		shown.Approval, err = approvalOfNothing(bounded, proposal)
	} else {
		shown.Preview, err = runner.PreviewIn(bounded, d.Client, w, proposal)
	}
	// An interrupted plan must not go on to be saved.
	if (config.OnFailure.ValueString() != "warn" || ctx.Err() != nil) && tfkit.Failed(diags, "plan in", "workspace "+shown.workspace, err) {
		return
	}
	shown.warn(err, diags)
	if d.Client.Ledger().IsApplying() && shown.Approval.Status == runner.Planned {
		diags.AddWarning("The plan in "+shown.workspace+" was made too late for a review", "Terraform put this data source off until the apply, "+
			"because it refers to a resource that had changes. Take its arguments from local values and variables alone, and give it no depends_on.")
	}
	config.Outcome = shown.outcome()
	diags.Append(resp.State.Set(ctx, &config)...)
}

// approvalOfNothing still hashes the code, so that expected_hash binds even the first upload.
func approvalOfNothing(ctx context.Context, proposal runner.Proposal) (approval runner.Approval, err error) {
	approval.Status = runner.NoWorkspace
	if proposal.Code == nil {
		return approval, nil
	}
	code, err := proposal.Code(nil)
	if err == nil {
		approval.Code, err = code.Identity(ctx)
	}
	return approval, err
}

func (m planModel) proposal(ctx context.Context, w api.Workspace, call rootmodule.Call, diags *diag.Diagnostics) runner.Proposal {
	variables, err := runkit.Literals(ctx, m.Variables)
	if err != nil {
		diags.AddAttributeError(path.Root("variables"), "Invalid variables", tfkit.Sentence(err))
	}
	proposal := runner.Proposal{
		ConfigurationVersionID: m.ConfigurationVersionID.ValueString(), Variables: variables,
		Revision: m.Revision.ValueString(), TerraformVersion: m.TerraformVersion.ValueString(),
		TargetAddrs: tfkit.Strings(m.TargetAddrs), ReplaceAddrs: tfkit.Strings(m.ReplaceAddrs), Always: m.Always.ValueBool(),
	}
	given := func(code runner.Code) func([]string) (runner.Code, error) {
		return func([]string) (runner.Code, error) { return code.RunIn(w.WorkingDirectory), nil }
	}
	switch {
	case !m.SourceDir.IsNull():
		code := runner.Directory(m.SourceDir.ValueString(), m.FollowSymlinks.ValueBool())
		contents, err := code.Contents(ctx) // Its warnings are left to the resource that uploads the folder.
		if err != nil {
			diags.AddAttributeError(path.Root("source_dir"), "Cannot read the folder "+m.SourceDir.String(), tfkit.Sentence(err))
		}
		proposal.Code = given(code.Expecting(contents.Hash))
	case !m.Files.IsNull():
		proposal.Code = given(runner.Files(tfkit.StringsByKey(m.Files)))
	case !m.Module.IsNull():
		proposal.Code = func(names []string) (runner.Code, error) { return call.Code(ctx, w, names) }
	}
	return proposal
}
