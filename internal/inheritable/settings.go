package inheritable

import (
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var activityDurationPattern = regexp.MustCompile(`^([1-9][0-9]{0,3}[dh])?$`)

// ActivityDuration accepts the inactivity after which a workspace is destroyed, or blank.
func ActivityDuration() validator.String {
	return tfkit.Rule("be 1 to 9999 followed by d or h, such as 14d", activityDurationPattern.MatchString)
}

// ExecutionMode accepts the places where runs execute.
func ExecutionMode() validator.String { return stringvalidator.OneOf("remote", "local", "agent") }

// ValidateAgentPool checks that a pool is named if, and only if, the mode is agent.
func ValidateAgentPool(modeName string, mode types.String, poolName string, pool types.String, diags *diag.Diagnostics) {
	if mode.IsUnknown() || pool.IsUnknown() {
		return
	}
	switch onAgents, hasPool := mode.ValueString() == "agent", pool.ValueString() != ""; {
	case onAgents && !hasPool:
		diags.AddAttributeError(path.Root(poolName), "Missing "+poolName, modeName+` = "agent" needs `+poolName+" too.")
	case hasPool && !onAgents:
		diags.AddAttributeError(path.Root(poolName), "Invalid "+poolName,
			poolName+" needs "+modeName+` = "agent". Set that, or remove both to inherit them.`)
	}
}
