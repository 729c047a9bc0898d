package policy

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type parameterModel struct {
	ID             types.String `tfsdk:"id"`
	PolicySetID    types.String `tfsdk:"policy_set_id"`
	Key            types.String `tfsdk:"key"`
	Sensitive      types.Bool   `tfsdk:"sensitive"`
	Value          types.String `tfsdk:"value"`
	ValueWO        types.String `tfsdk:"value_wo"`
	ValueWOVersion types.Int64  `tfsdk:"value_wo_version"`
	AdoptExisting  types.Bool   `tfsdk:"adopt_existing"`
}

func (m parameterModel) label() string {
	return tfkit.Label("parameter", m.Key, m.ID) + " of " + m.PolicySetID.ValueString()
}

// hidingValue keeps the value out of errors. A plain one may have come from a secret too.
func (m parameterModel) hidingValue(ctx context.Context) context.Context {
	if value := m.Value.ValueString(); m.Sensitive.ValueBool() || api.MayBeSecret(value) {
		ctx = api.WithSecrets(ctx, value)
	}
	return api.WithSecrets(ctx, m.ValueWO.ValueString())
}

// observed returns m with the server's values. A value that is sensitive or was write-only stays as it is.
func (m parameterModel) observed(p api.PolicySetParameter) parameterModel {
	// Only an import has no key yet.
	if wasWriteOnly := m.Value.IsNull() && !m.Key.IsNull(); !p.Sensitive && !wasWriteOnly {
		m.Value = types.StringValue(p.Value)
	}
	m.ID = types.StringValue(p.ID)
	m.Key = types.StringValue(p.Key)
	m.Sensitive = types.BoolValue(p.Sensitive)
	return m
}

// changeFrom returns what to send so that prior becomes m. Write-only values are in config alone.
func (m parameterModel) changeFrom(prior, config parameterModel) api.PolicySetParameterChange {
	change := api.PolicySetParameterChange{
		Key: tfkit.ChangedString(m.Key, prior.Key), Sensitive: tfkit.ChangedBool(m.Sensitive, prior.Sensitive),
	}
	if !config.Value.IsNull() && !m.Value.Equal(prior.Value) {
		change.Value = m.Value.ValueStringPointer()
	} else if !m.ValueWOVersion.IsNull() && !m.ValueWOVersion.Equal(prior.ValueWOVersion) {
		change.Value = new(config.ValueWO.ValueString())
	}
	return change
}

func (*parameterResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A value that the Sentinel policies of a set read with `param`. " +
			"No plan can show an outside edit of a value that is sensitive or write-only.",
		Attributes: map[string]schema.Attribute{
			"id":            tfkit.StableString("ID of the parameter."),
			"policy_set_id": tfkit.Replacing(tfkit.RequiredString("ID of the policy set.", tfkit.ID("polset-"))),
			"key": tfkit.RequiredString("Name of the parameter. Changing it replaces a sensitive parameter.",
				tfkit.NotBlank(), stringvalidator.UTF8LengthAtMost(128)),
			"sensitive": tfkit.Bool("Hide the value on the server for good. Turning it off replaces the resource.", false),
			"value": schema.StringAttribute{
				Optional: true, Computed: true, Sensitive: true,
				MarkdownDescription: "The value. For a secret, also set `sensitive = true`. " +
					"When unset it is not managed, and the stored value is never erased.",
			},
			"value_wo": schema.StringAttribute{
				Optional: true, WriteOnly: true, Sensitive: true,
				MarkdownDescription: "The value, kept out of plan and state. It is sent when `value_wo_version` changes. Defaults to none.",
			},
			"value_wo_version": schema.Int64Attribute{
				Optional:            true,
				MarkdownDescription: "Change this number to send `value_wo` again. It is required with `value_wo`, and defaults to none.",
			},
			"adopt_existing": tfkit.AdoptExisting("parameter of the same key"),
		},
	}
}

func (*parameterResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema("policy_set_id")
}

func (*parameterResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	diags := &resp.Diagnostics
	m, ok := tfkit.Load[parameterModel](ctx, req.Config, diags)
	if !ok {
		return
	}
	refuseIf(tfkit.IsSet(m.Value) && tfkit.IsSet(m.ValueWO), diags, "value_wo", "Set only one of value and value_wo.")
	refuseIf(tfkit.IsSet(m.ValueWO) && m.ValueWOVersion.IsNull(), diags, "value_wo",
		"value_wo needs value_wo_version, whose changes say when to send the value again.")
	refuseIf(tfkit.IsSet(m.ValueWOVersion) && m.ValueWO.IsNull(), diags, "value_wo_version", "value_wo_version needs value_wo.")
}
