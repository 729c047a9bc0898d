package tfkit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

// Adopted ends a create that took over an existing object, which was as in before. It warns,
// listing what changed. After an error it empties state instead: a failed create is tainted, and
// the next apply would delete an object that this configuration never made.
func Adopted[M any](ctx context.Context, resp *resource.CreateResponse, object string, before M) {
	if resp.Diagnostics.HasError() {
		resp.State.RemoveResource(ctx)
		return
	}
	earlier := tfsdk.State{Schema: resp.State.Schema}
	Save(ctx, &earlier, nil, before, &diag.Diagnostics{})
	was, now := attributesOf(earlier.Raw), attributesOf(resp.State.Raw)

	var changes []string
	for name, attribute := range resp.State.Schema.GetAttributes() {
		switch {
		case !attribute.IsOptional() && !attribute.IsRequired(), attribute.IsWriteOnly(), was[name].Equal(now[name]):
		case attribute.IsSensitive():
			changes = append(changes, "  "+name+": (sensitive)")
		default:
			changes = append(changes, fmt.Sprintf("  %s: %s -> %s", name, render(was[name]), render(now[name])))
		}
	}
	slices.Sort(changes)

	detail := "It existed already, and is managed by this configuration from now on. No setting had to change."
	if len(changes) > 0 {
		detail = "It existed already, and is managed by this configuration from now on. These settings were changed:\n\n" + strings.Join(changes, "\n")
	}
	resp.Diagnostics.AddWarning("Adopted "+object, detail)
}
