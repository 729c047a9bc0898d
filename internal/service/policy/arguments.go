package policy

import (
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func kindAttribute(description string) schema.StringAttribute {
	return tfkit.Replacing(tfkit.Choice(description, api.PolicyKindSentinel, api.PolicyKindOPA))
}

// configuredKind reads kind in a configuration, where its default is not filled in yet. It is blank while unknown.
func configuredKind(kind types.String) string {
	if kind.IsNull() {
		return api.PolicyKindSentinel
	}
	return kind.ValueString()
}

// refuseIf reports an argument that does not fit the others.
func refuseIf(conflict bool, diags *diag.Diagnostics, name, detail string) {
	if conflict {
		diags.AddAttributeError(path.Root(name), "Invalid "+name, detail)
	}
}

// generatedID is strict where a name could stand in an ID's place, since a policy may be named pol-tags and the like.
var generatedID = regexp.MustCompile(`^[a-z]+-[A-Za-z0-9]{16}$`)

func isGeneratedID(prefix, text string) bool {
	return strings.HasPrefix(text, prefix) && generatedID.MatchString(text)
}
