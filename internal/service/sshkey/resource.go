package sshkey

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/ledger"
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

// naturalKey serves only to hand a key from one address to another. There is no adopt_existing: the server neither shows
// nor changes a key's text, so under create_before_destroy a new key would adopt the old one and never be sent.
var naturalKey = tfkit.NaturalKey{Noun: "SSH key", Arguments: []string{"organization", "name"}, Fixed: []string{"key", "key_wo_version"}}

type model struct {
	ID           types.String `tfsdk:"id"`
	Organization types.String `tfsdk:"organization"`
	Name         types.String `tfsdk:"name"`
	Key          types.String `tfsdk:"key"`
	KeyWO        types.String `tfsdk:"key_wo"`
	KeyWOVersion types.Int64  `tfsdk:"key_wo_version"`
}

func (*keyResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"id":           tfkit.StableString("ID of the key, for a workspace's `ssh_key_id`."),
		"organization": tfkit.OrganizationAttribute(),
		"name":         tfkit.RequiredString("Name of the key.", tfkit.NotBlank()),
	}
	tfkit.AddSecretArgument(attributes, "key", "Text of the private key. Creating a key needs this or `key_wo`. The server cannot change "+
		"it, so another text or another `key_wo_version` replaces the resource. The server never shows it either, so the first one "+
		"after an import is taken on trust. When unset on an existing key, it is not managed.")
	resp.Schema = schema.Schema{
		MarkdownDescription: "An SSH private key with which runs fetch modules from Git servers. " +
			"It needs the token of a user or a team; an organization's token does not work.",
		Attributes: attributes,
	}
}

func (*keyResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (m model) label() string { return tfkit.Label("SSH key", m.Name, m.ID) }

func (m model) key() tfkit.SecretArgument {
	return tfkit.SecretArgument{Name: "key", Plain: m.Key, WriteOnly: m.KeyWO, Version: m.KeyWOVersion}
}

func (m model) observed(key api.SSHKey) model {
	m.ID, m.Name = types.StringValue(key.ID), types.StringValue(key.Name)
	return m
}

func (r *keyResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	var namesakes []string
	tfkit.CreateOrAdopt(ctx, r.Client, naturalKey, req, resp, tfkit.Creation[model]{
		TypeName: typeName, Label: plan.label(),
		LookAlikes: func() (released []string, err error) {
			released, namesakes, err = r.named(ctx, plan)
			return released, err
		},
		Make: func() (model, error) {
			made, err := r.Client.SSHKeys().Create(ctx, plan.Organization.ValueString(), plan.Name.ValueString(), config.key().Value())
			if err == nil && len(namesakes) > 0 {
				resp.Diagnostics.AddWarning("There is more than one "+plan.label(), "It was created beside "+strings.Join(namesakes, " and ")+
					", of the same name. That is expected while it replaces one. If an interrupted apply left that behind, delete it.")
			}
			return plan.observed(made), err
		},
		Adopt: func(id string) (before, after model, err error) {
			found, err := r.Client.SSHKeys().Get(ctx, id)
			return plan.observed(found), plan.observed(found), err
		},
	})
}

// named sorts the keys of the planned name into the one that another address gives up, if any, and the others.
func (r *keyResource) named(ctx context.Context, plan model) (released, others []string, _ error) {
	keys, err := r.Client.SSHKeys().Named(ctx, plan.Organization.ValueString(), plan.Name.ValueString())
	for _, key := range keys {
		if r.Client.Ledger().StandingOf(key.ID) == ledger.Released {
			released = append(released, key.ID)
		} else {
			others = append(others, key.ID)
		}
	}
	if len(released) > 1 {
		err = fmt.Errorf("%s have the same name, and all are changing their address. Use a moved block or an import block "+
			"to say which key this is", strings.Join(released, " and "))
	}
	return released, others, err
}

func (r *keyResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	current, err := r.Client.SSHKeys().Refresh(ctx, state.Organization.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(current), &resp.Diagnostics)
	}
}

func (r *keyResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if !plan.Name.Equal(prior.Name) {
		renamed, err := r.Client.SSHKeys().Rename(ctx, prior.ID.ValueString(), plan.Name.ValueString())
		if tfkit.Failed(&resp.Diagnostics, "rename", prior.label(), err) {
			return
		}
		plan = plan.observed(renamed)
	}
	if plan.key().MayBeSet() || prior.key().MayBeSet() {
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, textWasKnown, []byte("true"))...)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, prior.label())
}

func (r *keyResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	naturalKey.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics); ok {
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(),
				r.Client.SSHKeys().Delete(ctx, state.Organization.ValueString(), state.ID.ValueString()))
		}
	})
}
