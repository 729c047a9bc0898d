package registry

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type providerResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*providerResource)(nil)
	_ resource.ResourceWithIdentity       = (*providerResource)(nil)
	_ resource.ResourceWithImportState    = (*providerResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*providerResource)(nil)
	_ resource.ResourceWithMoveState      = (*providerResource)(nil)
	_ resource.ResourceWithValidateConfig = (*providerResource)(nil)
)

var providerKey = tfkit.NaturalKey{
	Noun: "registry provider", Arguments: []string{"organization", "registry_name", "namespace", "name"},
	AnyCase: []string{"namespace", "name"},
}

// providerFields is what the resource and the data source share.
type providerFields struct {
	entry
	CreatedAt types.String `tfsdk:"created_at"`
	UpdatedAt types.String `tfsdk:"updated_at"`
}

type providerModel struct {
	providerFields
	AdoptExisting types.Bool `tfsdk:"adopt_existing"`
}

func (f providerFields) label() string { return tfkit.Label("registry provider", f.Name, f.ID) }

func (f providerFields) observed(found api.RegistryEntry) providerFields {
	return providerFields{f.entry.observed(found), types.StringValue(found.CreatedAt), types.StringValue(found.UpdatedAt)}
}

func (m providerModel) observed(found api.RegistryEntry) providerModel {
	return providerModel{m.providerFields.observed(found), m.AdoptExisting}
}

func (*providerResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A provider in the organization's private registry: its own, whose releases are uploaded through the API, or one " +
			"recommended from the public registry. Deleting or replacing it destroys its published versions, and the plan warns of that.",
		Attributes: withEntryAttributes("provider", map[string]schema.Attribute{
			"name":       tfkit.RequiredString("Name of the provider, without `terraform-provider-`."+replaces, validName),
			"created_at": tfkit.StableString("When the provider was added."),
			"updated_at": tfkit.StableString("When the provider last changed."),
		}),
	}
}

func (*providerResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (*providerResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if config, ok := tfkit.Load[providerModel](ctx, req.Config, &resp.Diagnostics); ok {
		config.requireNamespace(&resp.Diagnostics)
	}
}

func (r *providerResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	var prior providerModel
	if !req.State.Raw.IsNull() {
		prior, _ = tfkit.Load[providerModel](ctx, req.State, &resp.Diagnostics)
	}
	if !req.Plan.Raw.IsNull() {
		config, _ := tfkit.Load[providerModel](ctx, req.Config, &resp.Diagnostics)
		plan, ok := tfkit.Load[providerModel](ctx, resp.Plan, &resp.Diagnostics)
		if !ok {
			return
		}
		if plan.planNamespace(config.entry, prior.entry, &resp.Diagnostics); !req.State.Raw.IsNull() {
			plan.planReplacement(prior.entry, resp)
		}
		resp.Diagnostics.Append(resp.Plan.Set(ctx, &plan)...)
	}
	deletes := providerKey.Plan(ctx, r.Client, req, resp)
	if (deletes || len(resp.RequiresReplace) > 0) && !prior.isPublic() && !resp.Diagnostics.HasError() {
		versions, err := r.Client.RegistryProviders().Versions(ctx, prior.known().RegistryAddress)
		warnOfLostVersions(prior.label(), versions, err, resp)
	}
}

func (r *providerResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[providerModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	providers, address := r.Client.RegistryProviders(), plan.known().RegistryAddress
	tfkit.CreateOrAdopt(ctx, r.Client, providerKey, req, resp, tfkit.Creation[providerModel]{
		TypeName: providerType, Label: plan.label(),
		Make: func() (providerModel, error) {
			made, err := providers.Create(ctx, address)
			return plan.observed(made), err
		},
		Adopt: func(id string) (before, after providerModel, err error) {
			found, err := providers.Get(ctx, api.RegistryEntry{ID: id, RegistryAddress: address})
			return plan.observed(found), plan.observed(found), err
		},
	})
}

func (r *providerResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[providerModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	found, err := r.Client.RegistryProviders().Refresh(ctx, state.known())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(found), &resp.Diagnostics)
	}
}

func (*providerResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	tfkit.SavePlan(ctx, req, resp)
}

func (r *providerResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	providerKey.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[providerModel](ctx, req.State, &resp.Diagnostics); ok {
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(), r.Client.RegistryProviders().Delete(ctx, state.known()))
		}
	})
}

var providerTakeover = tfkit.Takeover{
	TypeName:    providerType,
	ImportForms: []string{"prov-ID", "ORGANIZATION/NAME", "ORGANIZATION/REGISTRY/NAMESPACE/NAME"},
	Move:        tfkit.Move{From: "tfe_registry_provider", Version: 1},
}

func (r *providerResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given := tfkit.ImportID(req)
	known := api.RegistryEntry{ID: given}
	if address, ok := addressFrom(strings.Split(given, "/")); ok {
		var err error
		if known, err = r.Client.RegistryProviders().Find(ctx, address); tfkit.ImportFailed(resp, given, err, providerTakeover.ImportForms...) {
			return
		}
	} else if !tfkit.IsID("prov-", given) {
		tfkit.BadImportID(resp, given, providerTakeover.ImportForms...)
		return
	}
	tfkit.Imported(ctx, resp, importedAttributes(known))
}

func (*providerResource) MoveState(context.Context) []resource.StateMover {
	return providerTakeover.Move.Movers()
}
