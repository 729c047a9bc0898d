package tfkit

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// SettleUpdate is Settle for an update, which answers only for what it changed. Whatever else the
// server reports was changed by others since the plan, and the next refresh shows it as drift.
func SettleUpdate(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse, object string) {
	resp.State.Raw = withUnchanged(req.State.Raw, req.Plan.Raw, resp.State.Raw)
	Settle(ctx, req.Config, req.Plan, &resp.State, object, &resp.Diagnostics)
}

// withUnchanged returns observed, but with the planned value wherever the plan changes nothing.
func withUnchanged(prior, planned, observed tftypes.Value) tftypes.Value {
	isBlank := func(value tftypes.Value) bool {
		return value.Type().Is(tftypes.String) && value.IsKnown() && textOf(value) == ""
	}
	if planned.Equal(prior) || isBlank(planned) && isBlank(prior) {
		return planned
	}
	_, isObject := planned.Type().(tftypes.Object)
	if !isObject || !planned.IsKnown() || planned.IsNull() || prior.IsNull() || observed.IsNull() {
		return observed
	}
	before, seen, merged := attributesOf(prior), attributesOf(observed), map[string]tftypes.Value{}
	for name, value := range attributesOf(planned) {
		merged[name] = withUnchanged(before[name], value, seen[name])
	}
	return tftypes.NewValue(planned.Type(), merged)
}

// Settle ends a create, once state holds what the server reported. An argument that
// the server dropped or altered becomes an error on that argument. A value that nobody manages
// goes back to what was planned, since the plan must hold; the next refresh shows the server's.
func Settle(ctx context.Context, config tfsdk.Config, plan tfsdk.Plan, state *tfsdk.State, object string, diags *diag.Diagnostics) {
	configured, planned, observed := attributesOf(config.Raw), attributesOf(plan.Raw), attributesOf(state.Raw)
	restored := map[string]tftypes.Value{}
	for name, attribute := range plan.Schema.GetAttributes() {
		at, want, got, differs := firstDifference(path.Root(name), planned[name], observed[name])
		if !differs || attribute.IsWriteOnly() {
			continue
		}
		_, hasDefault := DefaultOf(ctx, attribute)
		if configured[name].IsNull() && attribute.IsComputed() && !hasDefault && planned[name].IsFullyKnown() {
			restored[name] = planned[name]
			continue
		}
		outcome := fmt.Sprintf("is %s instead of %s", render(got), render(want))
		if attribute.IsSensitive() {
			outcome = "differs from what was sent"
		}
		diags.AddAttributeError(at, fmt.Sprintf("The server did not keep %s", at),
			fmt.Sprintf("The server accepted the settings of %s, but %s %s. This server or the organization's plan may lack the feature, "+
				"or an organization-wide setting may override it. Remove the argument, or set it to the server's value.", object, at, outcome))
	}
	if len(restored) > 0 {
		setAttributes(&state.Raw, restored)
	}
}

func firstDifference(at path.Path, planned, observed tftypes.Value) (_ path.Path, want, got tftypes.Value, differs bool) {
	if _, isObject := planned.Type().(tftypes.Object); isObject && planned.IsKnown() && !planned.IsNull() && !observed.IsNull() {
		wanted, seen := attributesOf(planned), attributesOf(observed)
		for _, name := range slices.Sorted(maps.Keys(wanted)) {
			if at, want, got, differs := firstDifference(at.AtName(name), wanted[name], seen[name]); differs {
				return at, want, got, true
			}
		}
		return at, planned, observed, false
	}
	return at, planned, observed, planned.IsFullyKnown() && !planned.Equal(observed)
}

// render writes a value roughly as a configuration would.
func render(value tftypes.Value) string {
	var (
		elements []tftypes.Value
		parts    []string
	)
	switch {
	case value.IsNull():
		return "unset"
	case value.Type().Is(tftypes.String):
		return fmt.Sprintf("%q", textOf(value))
	case value.As(&elements) == nil:
		for _, element := range elements {
			parts = append(parts, render(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case attributesOf(value) != nil:
		for name, attribute := range attributesOf(value) {
			parts = append(parts, name+" = "+render(attribute))
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		_, literal, _ := strings.Cut(value.String(), "<")
		return strings.Trim(literal, `">`)
	}
}
