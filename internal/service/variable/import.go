package variable

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// ownerIDPattern is strict, since organizations and workspaces may be named ws-prod and the like.
var ownerIDPattern = regexp.MustCompile(`^(ws|varset)-[A-Za-z0-9]{16}$`)

// location is a parsed import ID: an owner by ID or by name, and a variable by ID or by key.
type location struct {
	ownerID, organization, workspace string
	id, category, key                string
}

func parseLocation(text string) (l location, ok bool) {
	first, rest, _ := strings.Cut(text, "/")
	if ownerIDPattern.MatchString(first) {
		l.ownerID = first
	} else {
		l.organization = first
		l.workspace, rest, _ = strings.Cut(rest, "/")
		if !tfkit.IsName(l.organization) || !tfkit.IsName(l.workspace) {
			return location{}, false
		}
		if ownerIDPattern.MatchString(l.workspace) {
			l.ownerID = l.workspace
		}
	}
	if tfkit.IsID("var-", rest) {
		l.id = rest
		return l, true
	}
	l.category, l.key, _ = strings.Cut(rest, "/")
	return l, slices.Contains(categories, l.category) && l.key != ""
}

var takeover = tfkit.Takeover{
	TypeName: typeName,
	ImportForms: []string{
		"ORGANIZATION/WORKSPACE/VARIABLE",
		"ORGANIZATION/varset-ID/VARIABLE",
		"ws-ID/VARIABLE",
		"varset-ID/VARIABLE",
		"where VARIABLE is var-ID, terraform/KEY or env/KEY",
	},
	Move: tfkit.Move{
		From: "tfe_variable", Version: 1, Finish: finishMove,
		// hashicorp/tfe cannot see that someone has filled in a secret, and so leaves it.
		Defaults: []tfkit.Default{{Argument: "value", Value: `""`, Unless: []string{"sensitive", "value_wo"}}},
	},
}

func (r *variableResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given := tfkit.ImportID(req)
	l, ok := parseLocation(given)
	if req.ID == "" {
		l = location{id: given, ownerID: cmp.Or(tfkit.ImportIdentity(req, "workspace_id"), tfkit.ImportIdentity(req, "variable_set_id"))}
		if l.ownerID == "" {
			resp.Diagnostics.AddError("Incomplete identity", "The identity of a variable needs workspace_id or variable_set_id besides id.")
			return
		}
	} else if !ok {
		tfkit.BadImportID(resp, given, takeover.ImportForms...)
		return
	}

	if l.ownerID == "" {
		workspace, err := r.Client.Workspaces().ByName(ctx, l.organization, l.workspace)
		if tfkit.ImportFailed(resp, given, err, takeover.ImportForms...) {
			return
		}
		l.ownerID = workspace.ID
	}
	m := ownedBy(l.ownerID, model{})
	if l.id == "" {
		variable, err := r.Client.Variables().ByKey(ctx, m.owner(), l.category, l.key)
		if tfkit.ImportFailed(resp, given, err, takeover.ImportForms...) {
			return
		}
		l.id = variable.ID
	}
	tfkit.Imported(ctx, resp, map[string]string{
		"id": l.id, "workspace_id": m.WorkspaceID.ValueString(), "variable_set_id": m.VariableSetID.ValueString(),
	})
}

func ownedBy(ownerID string, m model) model {
	if strings.HasPrefix(ownerID, "varset-") {
		m.VariableSetID = types.StringValue(ownerID)
	} else {
		m.WorkspaceID = types.StringValue(ownerID)
	}
	return m
}

func (*variableResource) MoveState(context.Context) []resource.StateMover {
	return takeover.Move.Movers()
}

func finishMove(ctx context.Context, source tfkit.MovedState, resp *resource.MoveStateResponse) {
	m, ok := tfkit.Load[model](ctx, resp.TargetState, &resp.Diagnostics)
	if !ok {
		return
	}
	// A blank value is a value too, except where it only stands in for a write-only one.
	m.Value = types.StringPointerValue(tfkit.MovedValue[*string](source, "value"))
	if !m.ValueWOVersion.IsNull() {
		m.Value, m.ReadableValue = types.StringNull(), types.StringNull()
	}
	tfkit.Save(ctx, &resp.TargetState, nil, m, &resp.Diagnostics)
}
