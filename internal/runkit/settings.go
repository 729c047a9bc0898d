// Package runkit holds the plugin framework pieces that everything which starts a run shares.
package runkit

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// RunSettings is the arguments that say how one run is attended. Null ones take their defaults.
type RunSettings struct {
	Message                 types.String `tfsdk:"message"`
	Wait                    types.Bool   `tfsdk:"wait"`
	Confirm                 types.String `tfsdk:"confirm"`
	WhenBlocked             types.String `tfsdk:"when_blocked"`
	MaxResourceDestructions types.Int64  `tfsdk:"max_resource_destructions"`
	ApprovedPlan            types.String `tfsdk:"approved_plan"`
	Retries                 types.Int64  `tfsdk:"retries"`
	Timeouts                types.Object `tfsdk:"timeouts"`
}

// RecordSettings is the model of SettingsAttributes, for a resource's model to embed.
type RecordSettings struct {
	RunSettings

	RerunAfter types.String `tfsdk:"rerun_after"`
	OnDrift    types.String `tfsdk:"on_drift"`
}

// SettingsAttributes are the arguments that change in place and start no run. operations are
// those of create, update and delete that have a timeout.
func SettingsAttributes(operations ...string) map[string]schema.Attribute {
	notNegative := []validator.Int64{int64validator.AtLeast(0)}
	return map[string]schema.Attribute{
		"message": tfkit.OptionalString("Message of the run, to which a short key is appended. Defaults to one that names this " +
			"provider. OTF keeps no messages."),
		"wait": tfkit.Bool("Wait for the run to end. With `false` the run is only queued, and `approved_plan`, `max_resource_destructions` "+
			"and `retries` are refused.", true),
		"confirm": tfkit.Choice("Who confirms the plan: the provider, or a person, whatever the workspace's `auto_apply` says. "+
			"Only `manual` waits for a person to override a failed policy or task.", "auto", "manual"),
		"when_blocked": WhenBlockedAttribute(),
		"max_resource_destructions": schema.Int64Attribute{
			Optional: true, Validators: notNegative,
			MarkdownDescription: "Discard the run and fail if its plan would destroy or replace more resources than this. Defaults to no limit.",
		},
		"approved_plan": approvedPlanAttribute(),
		"retries": schema.Int64Attribute{
			Optional: true, Computed: true, Validators: notNegative,
			Default: int64default.StaticInt64(0),
			MarkdownDescription: "How many more runs to start after one that errors. One that is canceled or discarded is not retried. " +
				"Defaults to `0`.",
		},
		"rerun_after": tfkit.OptionalString("A duration such as `24h`. Once the run is older, the next refresh plans a new one. "+
			"Defaults to never.", duration()),
		"on_drift": tfkit.Choice("What to do when a refresh finds that someone else has applied other code, or that a health assessment "+
			"reports drift: warn, plan a run, or do nothing. A workspace that was emptied gets a run unless this is `ignore`, and one that "+
			"a later run of this provider left half applied always does.", driftWarn, driftRerun, driftIgnore),
		"timeouts": TimeoutsAttribute(operations...),
	}
}

// WhenBlockedAttribute is the when_blocked argument.
func WhenBlockedAttribute() schema.StringAttribute {
	return tfkit.Choice("What to do about a run ahead that waits for a person, or a manual lock, which `discard` never breaks. "+
		"A run ahead that is working is always waited for.",
		string(runner.BlockedFail), string(runner.BlockedWait), string(runner.BlockedDiscard))
}

// Options converts the arguments for the runner. An unknown one counts as unset, except approved_plan.
func (s RunSettings) Options() runner.Behaviour {
	options := runner.Behaviour{
		Message:       s.Message.ValueString(),
		Detach:        s.Wait.Equal(types.BoolValue(false)),
		ManualConfirm: s.Confirm.ValueString() == "manual",
		WhenBlocked:   runner.WhenBlocked(s.WhenBlocked.ValueString()),
		Retries:       s.Retries.ValueInt64(),
	}
	if tfkit.IsSet(s.MaxResourceDestructions) {
		options.MaxDestructions = s.MaxResourceDestructions.ValueInt64Pointer()
	}
	if !s.ApprovedPlan.IsNull() {
		// What cannot be parsed has been refused by the validator, or is unknown. Either way it approves nothing.
		approval, _ := runner.ParseApproval(s.ApprovedPlan.ValueString())
		options.Approval = &approval
	}
	return options
}

// MaxAge is rerun_after, or zero.
func (s RecordSettings) MaxAge() time.Duration {
	limit, _ := parseDuration(s.RerunAfter.ValueString())
	return limit
}

// Validate refuses what cannot be made safe without waiting. Call it from ValidateConfig.
func (s RunSettings) Validate(mode runner.Mode, diags *diag.Diagnostics) {
	options := s.Options()
	options.ManualConfirm = options.ManualConfirm || s.Confirm.IsUnknown() // Checked again once known.
	if argument, err := options.Unsafe(mode); err != nil {
		diags.AddAttributeError(path.Root(argument), "Not possible with wait = false", tfkit.Sentence(err))
	}
}

const defaultTimeout = 2 * time.Hour

// TimeoutsAttribute is the timeouts argument, with one duration for each operation.
func TimeoutsAttribute(operations ...string) schema.SingleNestedAttribute {
	attributes := map[string]schema.Attribute{}
	for _, operation := range operations {
		attributes[operation] = tfkit.OptionalString("Time allowed to "+operation+", such as `30m`. Defaults to `2h`.", duration())
	}
	return schema.SingleNestedAttribute{
		Optional: true, Attributes: attributes,
		MarkdownDescription: "How long to wait, queueing and retries included. When the time is up, the run is canceled or discarded. " +
			"Defaults to two hours.",
	}
}

// WithTimeout bounds ctx by the operation's entry in timeouts.
func (s RunSettings) WithTimeout(ctx context.Context, operation string) (context.Context, context.CancelFunc) {
	return WithTimeout(ctx, s.Timeouts, operation)
}

// WithTimeout bounds ctx by the operation's entry in the value of a TimeoutsAttribute.
func WithTimeout(ctx context.Context, timeouts types.Object, operation string) (context.Context, context.CancelFunc) {
	text, _ := timeouts.Attributes()[operation].(types.String)
	if timeout, ok := parseDuration(text.ValueString()); ok {
		return context.WithTimeout(ctx, timeout)
	}
	return context.WithTimeout(ctx, defaultTimeout)
}

func duration() validator.String {
	return tfkit.Rule(`be a duration above zero in s, m or h, such as "90m" or "24h"`, func(text string) bool {
		_, ok := parseDuration(text)
		return ok
	})
}

func parseDuration(text string) (time.Duration, bool) {
	parsed, err := time.ParseDuration(text)
	return parsed, err == nil && parsed > 0
}
