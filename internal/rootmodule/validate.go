package rootmodule

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	tfpath "github.com/hashicorp/terraform-plugin-framework/path"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// reserved are the arguments that a module block keeps for itself.
var reserved = []string{"count", "depends_on", "for_each", "lifecycle", "locals", "providers", "source", "version"}

type complaint func(argument, format string, values ...any)

// Validate checks what is known. parent is the object that holds the arguments.
func (c Call) Validate(ctx context.Context, parent tfpath.Path, diags *diag.Diagnostics) {
	complain := func(argument, format string, values ...any) {
		diags.AddAttributeError(parent.AtName(argument), "Invalid "+argument, fmt.Sprintf(format, values...))
	}
	c.checkNames(ctx, complain)
	c.checkCode(complain)
}

func (c Call) checkNames(ctx context.Context, complain complaint) {
	inputs, _ := runkit.Fields(ctx, c.Inputs) // Its own validator reports a fault.
	passed := tfkit.Strings(c.WorkspaceVariables)
	for argument, names := range map[string][]string{"inputs": slices.Sorted(maps.Keys(inputs)), "workspace_variables": passed} {
		for _, name := range names {
			if slices.Contains(reserved, name) {
				complain(argument, "%q is reserved in a module block, so no module has a variable of that name.", name)
			}
		}
	}
	for _, name := range passed {
		if _, twice := inputs[name]; twice {
			complain("workspace_variables", "%q is in inputs too. Keep one of the two.", name)
		}
	}
	for _, name := range tfkit.Strings(c.SensitiveOutputNames) {
		if slices.Contains(tfkit.Strings(c.OutputNames), name) {
			complain("sensitive_output_names", "%q is in output_names too. Keep one of the two.", name)
		}
	}
}

func (c Call) checkCode(complain complaint) {
	files := slices.Collect(maps.Keys(c.ExtraFiles.Elements()))
	if slices.Contains(files, rootFile) {
		complain("extra_files", "%q is the generated file. Choose another name.", rootFile)
	} else if err := runner.CheckPaths(append(files, rootFile)); err != nil {
		complain("extra_files", "%s", tfkit.Sentence(err))
	}
	if !tfkit.IsSet(c.Source) {
		return
	}

	source := c.Source.ValueString()
	if _, err := tfaddr.ParseModuleSource(source); err != nil && c.Version.ValueString() != "" {
		complain("version", "Only a registry source, such as NAMESPACE/NAME/PROVIDER, has versions. For Git, add ?ref= to source.")
	}
	isLocal := strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
	inSource := func(name string) bool { return strings.HasPrefix(name, path.Clean(source)+"/") }
	if isLocal && !c.ExtraFiles.IsUnknown() && !slices.ContainsFunc(files, inSource) {
		complain("source", "The run cannot see %q on this machine, and extra_files has nothing in that folder. "+
			"Use a registry or Git source, or upload the code with hcptf_configuration_version.", source)
	}
}
