package registry

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type keyResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*keyResource)(nil)
	_ resource.ResourceWithIdentity       = (*keyResource)(nil)
	_ resource.ResourceWithImportState    = (*keyResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*keyResource)(nil)
	_ resource.ResourceWithMoveState      = (*keyResource)(nil)
	_ resource.ResourceWithValidateConfig = (*keyResource)(nil)
)

var gpgKey = tfkit.NaturalKey{
	Noun: "GPG key", Arguments: []string{"organization", "fingerprint"}, Fixed: []string{"ascii_armor"}, IDPerOrganization: true,
}

type keyModel struct {
	ID            types.String `tfsdk:"id"`
	Organization  types.String `tfsdk:"organization"`
	Armor         types.String `tfsdk:"ascii_armor"`
	Fingerprint   types.String `tfsdk:"fingerprint"`
	CreatedAt     types.String `tfsdk:"created_at"`
	UpdatedAt     types.String `tfsdk:"updated_at"`
	AdoptExisting types.Bool   `tfsdk:"adopt_existing"`
}

func (m keyModel) label() string {
	return "GPG key " + cmp.Or(m.ID.ValueString(), m.Fingerprint.ValueString())
}

func (m keyModel) observed(found api.GPGKey) keyModel {
	m.ID, m.Organization = types.StringValue(found.KeyID), tfkit.SameName(m.Organization, found.Organization)
	if !sameKey(m.Armor.ValueString(), found.Armor) {
		m.Armor = types.StringValue(found.Armor)
	}
	m.Fingerprint = fingerprintOf(m.Armor)
	m.CreatedAt, m.UpdatedAt = types.StringValue(found.CreatedAt.Format(time.RFC3339)), types.StringValue(found.UpdatedAt.Format(time.RFC3339))
	return m
}

func (*keyResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A public GPG key, with which the CLI verifies the releases of the organization's private providers. " +
			"Keep a key for as long as any release that it signed is in use.",
		Attributes: map[string]schema.Attribute{
			"id":           tfkit.StableString("The key ID, by which a provider's release names its key."),
			"organization": tfkit.OrganizationAttribute(),
			"ascii_armor": tfkit.RequiredString("The public RSA or DSA key, as `gpg --armor --export` prints it. " +
				"Changing the key replaces the resource, but changing its line ends or comments does not."),
			"fingerprint":    tfkit.StableString("The key's fingerprint, as `gpg --fingerprint` prints it but without spaces."),
			"created_at":     tfkit.StableString("When the key was added."),
			"updated_at":     tfkit.StableString("When the key last changed."),
			"adopt_existing": tfkit.AdoptExisting("copy of the same key"),
		},
	}
}

func (*keyResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema("organization")
}

func (*keyResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config, ok := tfkit.Load[keyModel](ctx, req.Config, &resp.Diagnostics)
	if !ok || !tfkit.IsSet(config.Armor) {
		return
	}
	if _, err := parseKey(config.Armor.ValueString()); err != nil {
		resp.Diagnostics.AddAttributeError(path.Root("ascii_armor"), "Invalid ascii_armor",
			tfkit.Sentence(err)+" Give what `gpg --armor --export KEY` prints for an RSA key.")
	}
}

func (r *keyResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	var prior, plan keyModel
	if !req.State.Raw.IsNull() {
		prior, _ = tfkit.Load[keyModel](ctx, req.State, &resp.Diagnostics)
	}
	if !req.Plan.Raw.IsNull() {
		plan, _ = tfkit.Load[keyModel](ctx, resp.Plan, &resp.Diagnostics)
		plan.Fingerprint = fingerprintOf(plan.Armor)
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("fingerprint"), plan.Fingerprint)...)
		replaceIf(!req.State.Raw.IsNull() && !sameKey(plan.Armor.ValueString(), prior.Armor.ValueString()), "ascii_armor", resp)
	}
	deletes := gpgKey.Plan(ctx, r.Client, req, resp)
	leaves := mayDiffer(plan.Fingerprint, prior.Fingerprint) || mayDiffer(plan.Organization, prior.Organization)
	if deletes || len(resp.RequiresReplace) > 0 && leaves {
		resp.Diagnostics.AddWarning("The plan removes "+prior.label(), "Provider releases that it signed cannot be installed without it. "+
			"To sign new releases with another key, add that as a second resource and keep this one.")
	}
}

func (r *keyResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[keyModel](ctx, req.Plan, &resp.Diagnostics)
	organization, text := plan.Organization.ValueString(), plainText(plan.Armor.ValueString())
	key, err := parseKey(text)
	if !ok || tfkit.Failed(&resp.Diagnostics, "read", "ascii_armor", err) {
		return
	}
	tfkit.CreateOrAdopt(ctx, r.Client, gpgKey, req, resp, tfkit.Creation[keyModel]{
		TypeName: keyType, Label: plan.label(),
		Make: func() (keyModel, error) {
			made, err := r.Client.GPGKeys().Create(ctx, organization, key.id, text)
			return plan.observed(made), err
		},
		Adopt: func(id string) (before, after keyModel, err error) {
			found, err := r.Client.GPGKeys().Get(ctx, organization, key.id)
			if err == nil && !sameKey(text, found.Armor) {
				err = fmt.Errorf("the registry holds this key with other expiry dates, identities or subkeys, and cannot update a key. "+
					"Import it as %q, and the next apply replaces it. That does not work with create_before_destroy", id)
			}
			return plan.observed(found), plan.observed(found), err
		},
	})
}

func (r *keyResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[keyModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	found, err := r.Client.GPGKeys().Refresh(ctx, state.Organization.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, identityIfMissing(resp.Identity), state.observed(found), &resp.Diagnostics)
	}
}

// Update stores another spelling of the same key.
func (*keyResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	if plan, ok := tfkit.Load[keyModel](ctx, req.Plan, &resp.Diagnostics); ok {
		tfkit.Save(ctx, &resp.State, identityIfMissing(resp.Identity), plan, &resp.Diagnostics)
	}
}

// identityIfMissing keeps a stored identity, which may not change even in the letter case of its organization.
func identityIfMissing(identity *tfsdk.ResourceIdentity) *tfsdk.ResourceIdentity {
	if identity == nil || !identity.Raw.IsFullyNull() {
		return nil
	}
	return identity
}

func (r *keyResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	gpgKey.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[keyModel](ctx, req.State, &resp.Diagnostics); ok {
			err := r.Client.GPGKeys().Delete(ctx, state.Organization.ValueString(), state.ID.ValueString())
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(), err)
		}
	})
}

var keyTakeover = tfkit.Takeover{
	TypeName:    keyType,
	ImportForms: []string{"ORGANIZATION/KEY_ID"},
	Move:        tfkit.Move{From: "tfe_registry_gpg_key", Version: 1},
}

var keyIDPattern = regexp.MustCompile(`^[0-9A-Fa-f]{16}$`)

func (*keyResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given := tfkit.ImportID(req)
	if req.ID == "" {
		given = tfkit.ImportIdentity(req, "organization") + "/" + given
	}
	parts, ok := tfkit.SplitImportID(given, 2)
	if !ok || !keyIDPattern.MatchString(parts[1]) {
		tfkit.BadImportID(resp, given, keyTakeover.ImportForms...)
		return
	}
	tfkit.Imported(ctx, resp, map[string]string{"organization": parts[0], "id": strings.ToUpper(parts[1])})
}

func (*keyResource) MoveState(context.Context) []resource.StateMover {
	return keyTakeover.Move.Movers()
}
