package run

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Work is the arguments that say what to run. The framework embeds only exported types.
type Work struct {
	WorkspaceID            types.String  `tfsdk:"workspace_id"`
	ConfigurationVersionID types.String  `tfsdk:"configuration_version_id"`
	Type                   types.String  `tfsdk:"type"`
	TerraformVersion       types.String  `tfsdk:"terraform_version"`
	Variables              types.Dynamic `tfsdk:"variables"`
	TargetAddrs            types.List    `tfsdk:"target_addrs"`
	ReplaceAddrs           types.List    `tfsdk:"replace_addrs"`
	AllowEmptyApply        types.Bool    `tfsdk:"allow_empty_apply"`
}

// Outcome is the computed attributes.
type Outcome struct {
	ID                   types.String  `tfsdk:"id"`
	Status               types.String  `tfsdk:"status"`
	HTMLURL              types.String  `tfsdk:"html_url"`
	HasChanges           types.Bool    `tfsdk:"has_changes"`
	ResourceAdditions    types.Int64   `tfsdk:"resource_additions"`
	ResourceChanges      types.Int64   `tfsdk:"resource_changes"`
	ResourceDestructions types.Int64   `tfsdk:"resource_destructions"`
	Outputs              types.Dynamic `tfsdk:"outputs"`
}

type model struct {
	Work
	runkit.RecordSettings
	Outcome

	Revision types.String `tfsdk:"revision"`
	Triggers types.Map    `tfsdk:"triggers"`
}

func (w Work) validate(settings runkit.RunSettings, diags *diag.Diagnostics) {
	mode := runner.Mode(w.Type.ValueString())
	settings.Validate(mode, diags)
	if w.Type.IsUnknown() {
		return
	}
	refuse := func(argument, why string) {
		diags.AddAttributeError(path.Root(argument), "Invalid "+argument, argument+" "+why)
	}
	if w.TerraformVersion.ValueString() != "" && mode != runner.ModePlan {
		refuse("terraform_version", `needs type = "plan". To apply with another version, set the workspace's terraform_version.`)
	}
	if w.AllowEmptyApply.ValueBool() && (mode == runner.ModePlan || mode == runner.ModeRefresh) {
		refuse("allow_empty_apply", `needs type = "apply".`)
	}
	if len(w.ReplaceAddrs.Elements()) > 0 && mode == runner.ModeRefresh {
		refuse("replace_addrs", `cannot be used with type = "refresh", which changes no resource.`)
	}
}

func (w Work) applies() bool { return w.Type.ValueString() == string(runner.ModeApply) }

func (w Work) onlyPlans() bool { return w.Type.ValueString() == string(runner.ModePlan) }

// request needs every argument to be known.
func (w Work) request(ctx context.Context, settings runkit.RunSettings, diags *diag.Diagnostics) (runner.Request, bool) {
	variables, err := runkit.Literals(ctx, w.Variables)
	if err != nil {
		diags.AddAttributeError(path.Root("variables"), "Invalid variables", tfkit.Sentence(err))
	}
	return runner.Request{
		Behaviour:              settings.Options(),
		WorkspaceID:            w.WorkspaceID.ValueString(),
		ConfigurationVersionID: w.ConfigurationVersionID.ValueString(),
		Mode:                   runner.Mode(w.Type.ValueString()),
		TerraformVersion:       w.TerraformVersion.ValueString(),
		Variables:              variables,
		TargetAddrs:            tfkit.Strings(w.TargetAddrs),
		ReplaceAddrs:           tfkit.Strings(w.ReplaceAddrs),
		AllowEmptyApply:        w.AllowEmptyApply.ValueBool(),
	}, !diags.HasError()
}

// keyedRequest adds the keys that the server never sees. They also tell this run from an action's.
func (m model) keyedRequest(ctx context.Context, diags *diag.Diagnostics) (runner.Request, bool) {
	request, ok := m.request(ctx, m.RunSettings, diags)
	request.MaxAge = m.MaxAge()
	request.Keys = map[string]string{"revision": m.Revision.ValueString()}
	for name, value := range tfkit.StringsByKey(m.Triggers) {
		request.Keys["triggers."+name] = value
	}
	return request, ok
}

// changedKeys names the keys that differ in meaning, or may. Unset and empty mean the same.
func (m model) changedKeys(ctx context.Context, prior model) (changed []string) {
	check := func(name string, planned attr.Value, same func() bool) {
		if !tfkit.FullyKnown(planned) || !same() {
			changed = append(changed, name)
		}
	}
	text := func(name string, planned, prior types.String) {
		check(name, planned, func() bool { return planned.ValueString() == prior.ValueString() })
	}
	addresses := func(name string, planned, prior types.List) {
		check(name, planned, func() bool {
			return tfkit.StringSet(tfkit.Strings(planned)).Equal(tfkit.StringSet(tfkit.Strings(prior)))
		})
	}
	text("workspace_id", m.WorkspaceID, prior.WorkspaceID)
	text("revision", m.Revision, prior.Revision)
	text("configuration_version_id", m.ConfigurationVersionID, prior.ConfigurationVersionID)
	text("type", m.Type, prior.Type)
	text("terraform_version", m.TerraformVersion, prior.TerraformVersion)
	addresses("target_addrs", m.TargetAddrs, prior.TargetAddrs)
	addresses("replace_addrs", m.ReplaceAddrs, prior.ReplaceAddrs)
	check("allow_empty_apply", m.AllowEmptyApply, func() bool { return m.AllowEmptyApply.Equal(prior.AllowEmptyApply) })
	check("triggers", m.Triggers, func() bool { return maps.Equal(tfkit.StringsByKey(m.Triggers), tfkit.StringsByKey(prior.Triggers)) })
	check("variables", m.Variables, func() bool {
		planned, _ := runkit.Literals(ctx, m.Variables) // Both have been validated.
		stored, _ := runkit.Literals(ctx, prior.Variables)
		return maps.Equal(planned, stored)
	})
	slices.Sort(changed)
	return changed
}

func newOutcome(result runner.Result, outputs types.Dynamic) Outcome {
	outcome := Outcome{
		ID: types.StringValue(result.ID), Status: types.StringValue(result.Status), HTMLURL: types.StringValue(result.URL), Outputs: outputs,
	}
	if !api.RunSucceeded(result.Status) {
		return outcome
	}
	outcome.HasChanges = types.BoolValue(result.HasChanges)
	if counts := result.Counts; counts != nil {
		outcome.ResourceAdditions = types.Int64Value(counts.Additions)
		outcome.ResourceChanges = types.Int64Value(counts.Changes)
		outcome.ResourceDestructions = types.Int64Value(counts.Destructions)
	}
	return outcome
}

var unknownOutcome = Outcome{
	ID: types.StringUnknown(), Status: types.StringUnknown(), HTMLURL: types.StringUnknown(), HasChanges: types.BoolUnknown(),
	ResourceAdditions: types.Int64Unknown(), ResourceChanges: types.Int64Unknown(), ResourceDestructions: types.Int64Unknown(),
	Outputs: types.DynamicUnknown(),
}
