package outputs

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Source is the arguments that name the workspace.
type Source struct {
	WorkspaceID  types.String `tfsdk:"workspace_id"`
	Workspace    types.String `tfsdk:"workspace"`
	Organization types.String `tfsdk:"organization"`
}

const (
	workspaceIDText  = "ID of the workspace. Set exactly one of `workspace_id` and `workspace`."
	workspaceText    = "Name of the workspace. Set exactly one of `workspace_id` and `workspace`."
	organizationText = "Organization of the workspace that `workspace` names. Defaults to the provider's."
	waitsText        = " It waits while the server is processing the state. A workspace without state has no outputs."
)

var (
	workspaceIDValidators = []validator.String{tfkit.ID("ws-"), stringvalidator.ExactlyOneOf(path.MatchRoot("workspace"))}
	nameValidators        = []validator.String{tfkit.Name()}
)

// read fetches the outputs, and fills in whatever the configuration left out of s.
func (s *Source) read(ctx context.Context, client *api.Client, reveal runner.Reveal, diags *diag.Diagnostics) (runner.Outputs, bool) {
	lookup := tfkit.Lookup{ID: s.WorkspaceID, Name: s.Workspace, Organization: s.Organization}
	w, ok := tfkit.Find(ctx, lookup, "workspace", client, diags, client.Workspaces().Status, client.Workspaces().ByName)
	if !ok {
		return runner.Outputs{}, false
	}
	lookup.Found(w.ID, w.Name, w.Organization)
	*s = Source{lookup.ID, lookup.Name, lookup.Organization}
	outputs, err := runner.CurrentOutputs(ctx, client, w, reveal)
	return outputs, !s.failed(diags, err)
}

func (s *Source) object(ctx context.Context, fields map[string]cty.Value, diags *diag.Diagnostics) types.Dynamic {
	value, err := runkit.Object(ctx, fields)
	s.failed(diags, err)
	return value
}

func (s *Source) failed(diags *diag.Diagnostics, err error) bool {
	return tfkit.Failed(diags, "read the outputs of", tfkit.Label("workspace", s.Workspace, s.WorkspaceID), err)
}
