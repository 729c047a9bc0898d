package organization

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/inheritable"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/ledger"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type defaultsResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*defaultsResource)(nil)
	_ resource.ResourceWithIdentity       = (*defaultsResource)(nil)
	_ resource.ResourceWithImportState    = (*defaultsResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*defaultsResource)(nil)
	_ resource.ResourceWithMoveState      = (*defaultsResource)(nil)
	_ resource.ResourceWithValidateConfig = (*defaultsResource)(nil)
)

const (
	modeArgument = "default_execution_mode"
	poolArgument = "default_agent_pool_id"
	remoteMode   = "remote"
)

var defaultsKey = tfkit.NaturalKey{Noun: "set of default settings", Arguments: []string{"organization"}}

type defaultsModel struct {
	// ID is not the organization's name, by which the ledger knows the organization itself.
	ID           types.String `tfsdk:"id"`
	Organization types.String `tfsdk:"organization"`
	Mode         types.String `tfsdk:"default_execution_mode"`
	PoolID       types.String `tfsdk:"default_agent_pool_id"`
}

func (m defaultsModel) label() string {
	return tfkit.Label("the default settings of organization", m.Organization, m.ID)
}

func (m defaultsModel) sighting() api.OrganizationSighting {
	return api.OrganizationSighting{Name: m.Organization.ValueString(), ExternalID: m.ID.ValueString()}
}

func (m defaultsModel) observed(o api.Organization) defaultsModel {
	if o.DefaultExecutionMode != "agent" {
		o.DefaultAgentPoolID = ""
	}
	return defaultsModel{
		ID: types.StringValue(o.ExternalID), Organization: tfkit.SameName(m.Organization, o.Name),
		Mode: types.StringValue(o.DefaultExecutionMode), PoolID: tfkit.KeepBlank(m.PoolID, o.DefaultAgentPoolID),
	}
}

func (m defaultsModel) differsFrom(other defaultsModel) bool {
	return !m.Mode.Equal(other.Mode) || m.PoolID.ValueString() != other.PoolID.ValueString()
}

// Metadata lets the identity change: an organization can be made anew under its name, and hashicorp/tfe stores no ID.
func (r *defaultsResource) Metadata(ctx context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	r.Resource.Metadata(ctx, req, resp)
	resp.ResourceBehavior.MutableIdentity = true
}

func (*defaultsResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Where an organization's workspaces run, unless they or their project say otherwise. Every organization has " +
			"these settings, so creating this resource overwrites them, and destroying it restores `remote` with no agent pool.",
		Attributes: map[string]schema.Attribute{
			"id":           tfkit.StableString("External ID of the organization, which starts with `org-`."),
			"organization": tfkit.OrganizationAttribute(),
			modeArgument:   tfkit.Choice("Where runs execute.", remoteMode, "local", "agent"),
			poolArgument: tfkit.OptionalString("Agent pool for the `agent` mode. Defaults to none. If the plan deletes the present pool, or "+
				"does not know the next one yet, the resource is replaced, so that the pool is free to be deleted. "+
				"The mode is then `remote` for a moment.", tfkit.IDOrBlank("apool-")),
		},
	}
}

func (*defaultsResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (*defaultsResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if config, ok := tfkit.Load[defaultsModel](ctx, req.Config, &resp.Diagnostics); ok {
		inheritable.ValidateAgentPool(modeArgument, config.Mode, poolArgument, config.PoolID, &resp.Diagnostics)
	}
}

func (r *defaultsResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	defaultsKey.Plan(ctx, r.Client, req, resp)
	if !tfkit.IsUpdate(req, resp) {
		return
	}
	prior, _ := tfkit.Load[defaultsModel](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[defaultsModel](ctx, resp.Plan, &resp.Diagnostics)
	pool := prior.PoolID.ValueString()
	if !ok || pool == "" || plan.PoolID.Equal(prior.PoolID) {
		return
	}
	// Terraform deletes a pool before it updates what used it, and the server refuses to delete the default one.
	if plan.PoolID.IsUnknown() || len(r.Client.Ledger().Survivors(ctx, pool)) == 0 {
		resp.RequiresReplace.Append(path.Root(poolArgument))
	}
}

func (r *defaultsResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[defaultsModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	tfkit.CreateOrAdopt(ctx, r.Client, defaultsKey, req, resp, tfkit.Creation[defaultsModel]{
		TypeName: defaultsType, Label: plan.label(),
		Make: func() (defaultsModel, error) {
			found, err := r.Client.Organizations().Get(ctx, plan.Organization.ValueString())
			if err != nil {
				return defaultsModel{}, err
			}
			if r.Client.Ledger().StandingOf(found.ExternalID) == ledger.Taken {
				return defaultsModel{}, errors.New("another resource of this configuration has just set them. Remove one of the two")
			}
			return r.update(ctx, plan, plan.observed(found))
		},
	})
}

// update makes the settings that prior describes match plan.
func (r *defaultsResource) update(ctx context.Context, plan, prior defaultsModel) (defaultsModel, error) {
	if !plan.differsFrom(prior) {
		plan.ID = prior.ID
		return plan, nil
	}
	updated, err := r.Client.Organizations().SetDefaultExecution(ctx, prior.Organization.ValueString(), plan.Mode.ValueString(),
		plan.PoolID.ValueString())
	if err != nil {
		return defaultsModel{}, err
	}
	return plan.observed(updated), nil
}

func (r *defaultsResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[defaultsModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	found, err := r.Client.Organizations().RefreshDefaults(ctx, state.sighting())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(found), &resp.Diagnostics)
	}
}

func (r *defaultsResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[defaultsModel](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[defaultsModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	result, err := r.update(ctx, plan, prior)
	if !tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, result, &resp.Diagnostics)
		tfkit.SettleUpdate(ctx, req, resp, plan.label())
	}
}

func (r *defaultsResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	defaultsKey.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[defaultsModel](ctx, req.State, &resp.Diagnostics); ok {
			tfkit.Failed(&resp.Diagnostics, "restore", state.label(), r.restore(ctx, state))
		}
	})
}

func (r *defaultsResource) restore(ctx context.Context, state defaultsModel) error {
	found, err := r.Client.Organizations().RefreshDefaults(ctx, state.sighting())
	if api.IsGone(err) {
		return nil
	}
	if err == nil && (found.DefaultExecutionMode != remoteMode || found.DefaultAgentPoolID != "") {
		found, err = r.Client.Organizations().SetDefaultExecution(ctx, found.Name, remoteMode, "")
	}
	if err == nil && found.DefaultExecutionMode != remoteMode {
		return fmt.Errorf("the server accepted the mode %s, but kept %s. Change it in the organization's settings", remoteMode,
			found.DefaultExecutionMode)
	}
	return err
}

var defaultsTakeover = tfkit.Takeover{
	TypeName:    defaultsType,
	ImportForms: []string{"ORGANIZATION", "org-ID"},
	Move:        tfkit.Move{From: "tfe_organization_default_settings", KeyedBy: "organization"},
}

func (r *defaultsResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if found, ok := findToImport(ctx, r.Client, defaultsTakeover, req, resp); ok {
		tfkit.Imported(ctx, resp, map[string]string{"id": found.ExternalID, "organization": found.Name})
	}
}

func (*defaultsResource) MoveState(context.Context) []resource.StateMover {
	return defaultsTakeover.Move.Movers()
}
