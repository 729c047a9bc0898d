package policy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const maxPolicyBytes = 10 << 20

// enforceModes has the default of each kind first.
var enforceModes = map[string][]string{
	api.PolicyKindSentinel: {"soft-mandatory", "hard-mandatory", "advisory"},
	api.PolicyKindOPA:      {"advisory", "mandatory"},
}

type policyModel struct {
	ID            types.String `tfsdk:"id"`
	Organization  types.String `tfsdk:"organization"`
	Name          types.String `tfsdk:"name"`
	Description   types.String `tfsdk:"description"`
	Kind          types.String `tfsdk:"kind"`
	Query         types.String `tfsdk:"query"`
	Policy        types.String `tfsdk:"policy"`
	EnforceMode   types.String `tfsdk:"enforce_mode"`
	AdoptExisting types.Bool   `tfsdk:"adopt_existing"`
}

func (m policyModel) label() string { return tfkit.Label("policy", m.Name, m.ID) }

// observed returns m with the server's settings. The text comes apart from them.
func (m policyModel) observed(p api.Policy) policyModel {
	m.ID = types.StringValue(p.ID)
	m.Organization = tfkit.SameName(m.Organization, p.Organization)
	m.Name = types.StringValue(p.Name)
	m.Description = types.StringValue(p.Description)
	m.Kind = types.StringValue(p.Kind)
	m.Query = types.StringValue(p.Query)
	m.EnforceMode = tfkit.NullIfBlank(p.EnforcementLevel)
	return m
}

// withText returns m with the server's text, in the spelling that m has for it.
func (m policyModel) withText(text string) policyModel {
	if !sameText(m.Policy, types.StringValue(text)) {
		m.Policy = types.StringValue(text)
	}
	return m
}

func (m policyModel) changeFrom(prior policyModel) api.PolicyChange {
	return api.PolicyChange{
		Description:      tfkit.ChangedString(m.Description, prior.Description),
		Query:            tfkit.ChangedString(m.Query, prior.Query),
		EnforcementLevel: tfkit.ChangedString(m.EnforceMode, prior.EnforceMode),
	}
}

func (*policyResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A Sentinel or OPA policy whose text the server stores. It checks runs once a `hcptf_policy_set` lists it in " +
			"`policy_ids`. For policies of several files, give the set a `source_dir` or a `vcs_repo` instead.",
		Attributes: map[string]schema.Attribute{
			"id":           tfkit.StableString("ID of the policy."),
			"organization": tfkit.OrganizationAttribute(),
			"name":         tfkit.Replacing(tfkit.RequiredString("Name, unique in the organization.", tfkit.Name())),
			"description":  tfkit.Text("What the policy is for."),
			"kind":         kindAttribute("The language of the policy."),
			"query":        tfkit.Text("The rule whose results are the violations, such as `data.terraform.deny`. An `opa` policy needs it."),
			"policy": tfkit.RequiredString("The text of the policy, up to 10 MiB. "+
				"A text that differs only in line endings or a byte order mark plans no change.",
				tfkit.NotBlank(), stringvalidator.LengthAtMost(maxPolicyBytes)),
			"enforce_mode": schema.StringAttribute{
				Optional: true, Computed: true,
				MarkdownDescription: "What a failure does to a run. `advisory` only reports it. For Sentinel, `soft-mandatory` stops the run " +
					"until someone overrides it, and `hard-mandatory` stops it. For OPA, `mandatory` stops it. " +
					"Defaults to `soft-mandatory` for Sentinel, and to `advisory` for OPA.",
				Validators: []validator.String{stringvalidator.OneOf("advisory", "soft-mandatory", "hard-mandatory", "mandatory")},
			},
			"adopt_existing": tfkit.AdoptExisting("policy of the same name"),
		},
	}
}

func (*policyResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (*policyResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	diags := &resp.Diagnostics
	m, ok := tfkit.Load[policyModel](ctx, req.Config, diags)
	if !ok {
		return
	}
	kind, query := configuredKind(m.Kind), m.Query.ValueString()
	refuseIf(kind == api.PolicyKindOPA && !m.Query.IsUnknown() && strings.TrimSpace(query) == "", diags, "query",
		"An OPA policy needs a query, such as data.terraform.deny.")
	refuseIf(kind == api.PolicyKindSentinel && query != "", diags, "query", `Only an OPA policy has a query. Remove it, or set kind = "opa".`)
	modes := enforceModes[kind]
	refuseIf(modes != nil && tfkit.IsSet(m.EnforceMode) && !slices.Contains(modes, m.EnforceMode.ValueString()), diags, "enforce_mode",
		fmt.Sprintf("With kind %q the value must be one of %s, but it is %s.", kind, strings.Join(modes, ", "), m.EnforceMode))
}
