package variableset

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type setResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*setResource)(nil)
	_ resource.ResourceWithIdentity       = (*setResource)(nil)
	_ resource.ResourceWithImportState    = (*setResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*setResource)(nil)
	_ resource.ResourceWithMoveState      = (*setResource)(nil)
	_ resource.ResourceWithValidateConfig = (*setResource)(nil)
)

var key = tfkit.NaturalKey{Noun: "variable set", Arguments: []string{"organization", "name"}, Fixed: []string{"parent_project_id"}}

func (*setResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Variables that several workspaces share. Fill the set with `hcptf_variable`, and apply it with `global`, " +
			"`workspace_ids`, `hcptf_workspace_variable_set` or `hcptf_project_variable_set`. " +
			"Destroying or replacing it deletes all its variables, managed here or not.",
		Attributes: map[string]schema.Attribute{
			"id":           tfkit.StableString("ID of the set."),
			"organization": tfkit.OrganizationAttribute(),
			"name": tfkit.RequiredString("Name, unique in the organization. Between sets of equal precedence, the first name wins.",
				tfkit.NotBlank()),
			"description": tfkit.Text("What the set is for."),
			"global":      tfkit.Bool("Apply the set to every workspace of the organization.", false),
			"priority":    tfkit.Bool("Let the set's values win over those of workspaces, runs and ordinary sets.", false),
			"parent_project_id": tfkit.Replacing(tfkit.OptionalString("ID of the project that owns the set, which can then be attached only "+
				"within that project. Defaults to none: the organization owns it.", tfkit.ID("prj-"))),
			"workspace_ids": schema.SetAttribute{
				Optional: true, ElementType: types.StringType, Validators: tfkit.SetOf(tfkit.ID("ws-")),
				MarkdownDescription: "All the workspaces that the set is attached to. Any other is detached, once a plan has shown it. " +
					"When unset, it is not managed, and stays null. Do not also use `hcptf_workspace_variable_set` for this set.",
			},
			"stack_ids":      tfkit.UnmanagedSet("Terraform Stacks that the set applies to.", tfkit.ID("st-")),
			"adopt_existing": tfkit.AdoptExisting("set of the same name"),
		},
	}
}

func (*setResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (*setResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config, ok := tfkit.Load[setModel](ctx, req.Config, &resp.Diagnostics)
	if !ok || !config.Global.ValueBool() {
		return
	}
	if len(config.WorkspaceIDs.Elements()) > 0 {
		resp.Diagnostics.AddAttributeError(path.Root(workspaceList.Argument), "Invalid workspace_ids",
			"A global set applies to every workspace. Remove workspace_ids, or set global = false.")
	}
	if tfkit.IsSet(config.ParentProjectID) {
		resp.Diagnostics.AddAttributeError(path.Root("global"), "Invalid global",
			"A set that a project owns cannot be global. Remove parent_project_id, or apply the set to its project with hcptf_project_variable_set.")
	}
}

func (r *setResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	key.Plan(ctx, r.Client, req, resp)
	if req.Plan.Raw.IsNull() || req.State.Raw.IsNull() {
		return
	}
	prior, _ := tfkit.Load[setModel](ctx, req.State, &resp.Diagnostics)
	if plan, ok := tfkit.Load[setModel](ctx, resp.Plan, &resp.Diagnostics); ok {
		r.planWorkspaces(ctx, plan, prior, &resp.Diagnostics)
	}
}

func (r *setResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[setModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	tfkit.CreateOrAdopt(ctx, r.Client, key, req, resp, tfkit.Creation[setModel]{
		TypeName: setType, Label: plan.label(),
		Make: func() (setModel, error) {
			change := plan.changeFrom(setModel{})
			change.WorkspaceIDs = tfkit.Strings(plan.WorkspaceIDs)
			set, err := r.Client.VariableSets().Create(ctx, plan.Organization.ValueString(), change)
			return plan.observed(set), err
		},
		Adopt: func(id string) (before, after setModel, err error) {
			set, err := r.Client.VariableSets().Get(ctx, id)
			switch before = plan.observed(set); {
			case err != nil:
			case plan.ParentProjectID.Equal(before.ParentProjectID):
				unshown := before // No plan has shown its workspaces, so none is detached yet.
				unshown.WorkspaceIDs = types.SetNull(types.StringType)
				after, err = r.write(ctx, plan, unshown, &resp.Diagnostics)
			default:
				resp.Diagnostics.AddAttributeError(path.Root("parent_project_id"), "Cannot adopt "+plan.label(), fmt.Sprintf(
					"It exists as %s and belongs to %s, which cannot change. Make parent_project_id match, or choose another name.",
					id, cmp.Or(set.ParentProjectID, "the organization")))
			}
			return before, after, err
		},
	})
}

// write sends what differs from prior, if anything does, and returns the state that results.
func (r *setResource) write(ctx context.Context, plan, prior setModel, warnings *diag.Diagnostics) (setModel, error) {
	after := plan
	after.ID, after.settings = prior.ID, prior.settings
	if change := plan.changeFrom(prior); !tfkit.IsEmpty(change) {
		set, err := r.Client.VariableSets().Update(ctx, prior.ID.ValueString(), change)
		if err != nil {
			return prior, err
		}
		after = plan.observed(set)
		after.WorkspaceIDs = plan.WorkspaceIDs
	}
	return after, r.writeWorkspaces(ctx, plan, prior, warnings)
}

func (r *setResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[setModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	set, err := r.Client.VariableSets().Refresh(ctx, state.Organization.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(set), &resp.Diagnostics)
	}
}

func (r *setResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[setModel](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[setModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if after, err := r.write(ctx, plan, prior, &resp.Diagnostics); !tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, after, &resp.Diagnostics)
		tfkit.SettleUpdate(ctx, req, resp, prior.label())
	}
}

func (r *setResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	key.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[setModel](ctx, req.State, &resp.Diagnostics); ok {
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(),
				r.Client.VariableSets().Delete(ctx, state.Organization.ValueString(), state.ID.ValueString()))
		}
	})
}

var takeover = tfkit.Takeover{
	TypeName:    setType,
	ImportForms: []string{"varset-ID", "ORGANIZATION/NAME"},
	Move: tfkit.Move{
		From: "tfe_variable_set", Version: 0, Defaults: tfkit.KeptOnServer("parent_project_id"),
		// Its state holds the list even where nothing manages that.
		Skip: []string{workspaceList.Argument},
		Renames: []tfkit.Rename{
			{From: workspaceList.Argument, Note: "While unset, read it from the `hcptf_variable_set` data source. The argument keeps its name."},
		},
	},
}

func (r *setResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	tfkit.ImportByIDOrName(ctx, req, resp, "varset-", takeover.ImportForms, func(organization, name string) (string, error) {
		set, err := r.Client.VariableSets().ByName(ctx, organization, name)
		return set.ID, err
	})
}

func (*setResource) MoveState(context.Context) []resource.StateMover {
	return takeover.Move.Movers()
}
