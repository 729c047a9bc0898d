package team

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// namesAnother reports whether a planned address or user name may be someone else's.
func namesAnother(planned, prior types.String) bool {
	return planned.IsUnknown() || !strings.EqualFold(planned.ValueString(), prior.ValueString())
}

// replacingInAnyCase is tfkit.Replacing for an address or a user name.
func replacingInAnyCase(attribute schema.StringAttribute) schema.StringAttribute {
	const text = "Changing more than its letter case replaces the resource."
	attribute.MarkdownDescription += " " + text
	attribute.PlanModifiers = append(attribute.PlanModifiers, stringplanmodifier.RequiresReplaceIf(
		func(_ context.Context, req planmodifier.StringRequest, resp *stringplanmodifier.RequiresReplaceIfFuncResponse) {
			resp.RequiresReplace = namesAnother(req.PlanValue, req.StateValue)
		}, text, text))
	return attribute
}
