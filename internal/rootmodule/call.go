// Package rootmodule generates the root module that calls one module, for whatever runs or previews it.
package rootmodule

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// DefaultName is the name of the module block unless another is given.
const DefaultName = "this"

// Call is the model of Attributes.
type Call struct {
	Source               types.String  `tfsdk:"source"`
	Version              types.String  `tfsdk:"version"`
	Name                 types.String  `tfsdk:"name"`
	Inputs               types.Dynamic `tfsdk:"inputs"`
	WorkspaceVariables   types.Set     `tfsdk:"workspace_variables"`
	OutputNames          types.Set     `tfsdk:"output_names"`
	SensitiveOutputNames types.Set     `tfsdk:"sensitive_output_names"`
	ExtraFiles           types.Map     `tfsdk:"extra_files"`
}

// Known reports whether the root module can be generated yet.
func (c Call) Known() bool {
	return tfkit.FullyKnown(c.Source, c.Version, c.Name, c.Inputs, c.WorkspaceVariables, c.OutputNames, c.SensitiveOutputNames, c.ExtraFiles)
}

func (c Call) name() string { return cmp.Or(c.Name.ValueString(), DefaultName) }

// Renamed adds the present name to the former ones. Each appears once, since moves may not run in a circle.
func (c Call) Renamed(former []string) []string {
	return append(slices.DeleteFunc(slices.Clone(former), func(name string) bool { return name == c.name() }), c.name())
}

// Code puts the root module in the workspace's working directory, where the run looks for it.
// Neither that place nor the moves from former names are part of its identity: both can change by themselves.
func (c Call) Code(ctx context.Context, w api.Workspace, formerNames []string) (runner.Code, error) {
	plain, plainErr := c.Files(ctx, nil)
	files, err := c.Files(ctx, c.Renamed(formerNames))
	placed := map[string]string{}
	for name, content := range files {
		placed[path.Join(strings.TrimLeft(w.WorkingDirectory, "/"), name)] = content
	}
	return runner.Files(placed).KnownAs(runner.Files(plain)), cmp.Or(plainErr, err)
}

// Attributes are the arguments that describe the call. Each description ends with suffix.
func Attributes(suffix string) map[string]schema.Attribute {
	identifier := tfkit.Rule("be a Terraform name: letters, digits, _ and -, not starting with a digit or -", hclsyntax.ValidIdentifier)
	names := func(description string) schema.SetAttribute {
		return schema.SetAttribute{
			Optional: true, ElementType: types.StringType, Validators: tfkit.SetOf(identifier),
			MarkdownDescription: description + " Defaults to none." + suffix,
		}
	}
	return map[string]schema.Attribute{
		"source": tfkit.RequiredString("Source of the module, as in a `module` block. The run fetches it, with the workspace's credentials. "+
			"To follow a Git branch, use the `pinned_source` of `hcptf_git_revision`."+suffix, stringvalidator.LengthAtLeast(1)),
		"version": tfkit.OptionalString("Version constraint of a registry module. Defaults to the newest at the time of each run." + suffix),
		"name": tfkit.OptionalString("Name of the `module` block. Defaults to `this`. A new name moves the resources to it."+suffix,
			identifier),
		"inputs": schema.DynamicAttribute{
			Optional: true, Validators: []validator.Dynamic{runkit.NamedValues()},
			MarkdownDescription: "The module's variables, as an object of any types. They are stored in state and in the uploaded code, " +
				"so pass secrets through `workspace_variables`. Defaults to none." + suffix,
		},
		"workspace_variables": names("Terraform variables of the workspace to pass to the module under the same names. " +
			"They are marked sensitive, " +
			"and so is every output that derives from them. To run when a value changes, put its `value_id` in `triggers`."),
		"output_names":           names("Outputs of the module to return in `outputs`."),
		"sensitive_output_names": names("Outputs of the module to return in `sensitive_outputs`."),
		"extra_files": schema.MapAttribute{
			Optional: true, ElementType: types.StringType, Validators: []validator.Map{mapvalidator.NoNullValues()},
			MarkdownDescription: "More files for the root module, such as provider blocks, as content by relative path. Defaults to none." + suffix,
		},
	}
}
