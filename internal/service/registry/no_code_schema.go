package registry

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var variableType = types.ObjectType{AttrTypes: map[string]attr.Type{
	"name": types.StringType, "type": types.StringType, "options": tfkit.StringListType,
}}

func (*noCodeResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lets people make workspaces from a registry module without writing code. It waits up to five minutes for a " +
			"version that the registry is still fetching. It needs a user or team token that may manage modules, and a plan with no-code modules.",
		Attributes: map[string]schema.Attribute{
			"id":              tfkit.StableString("ID of the no-code module."),
			"organization":    tfkit.OrganizationAttribute(),
			"registry_module": tfkit.Replacing(tfkit.RequiredString("ID of the registry module.", tfkit.ID("mod-"))),
			"enabled":         tfkit.Bool("Offer the module for no-code provisioning.", true),
			"version_pin": tfkit.UnmanagedString("The version that new workspaces use. The server starts with the latest.",
				tfkit.Rule(versionForm, func(text string) bool { return text == "latest" || versionPattern.MatchString(text) })),
			"variable_options": schema.ListNestedAttribute{
				Optional: true, Computed: true,
				Default:             listdefault.StaticValue(types.ListValueMust(variableType, nil)),
				MarkdownDescription: "The values that people may choose for the module's input variables. Defaults to `[]`.",
				Validators:          []validator.List{listvalidator.NoNullValues()},
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					// ValidateConfig requires these two, because the framework would miss them in an entry that is unknown.
					"name": tfkit.OptionalString("Name of the variable. It is required, and has no default.", tfkit.NotBlank()),
					"type": tfkit.OptionalString("Its type, such as `string` or `number`. It is required, and has no default.", tfkit.NotBlank()),
					"options": schema.ListAttribute{
						Optional: true, ElementType: types.StringType, Validators: tfkit.ListOf(),
						MarkdownDescription: "The values to choose from. Defaults to none, with which people type their own.",
					},
				}},
			},
			"adopt_existing": tfkit.AdoptExisting("no-code module of the same registry module"),
		},
	}
}

func (*noCodeResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (*noCodeResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config, _ := tfkit.Load[noCodeModel](ctx, req.Config, &resp.Diagnostics)
	for i, element := range config.VariableOptions.Elements() {
		for _, name := range []string{"name", "type"} {
			if object, _ := element.(types.Object); tfkit.IsSet(object) && field[types.String](object, name).IsNull() {
				resp.Diagnostics.AddAttributeError(path.Root("variable_options").AtListIndex(i), "Missing "+name,
					"Each entry of variable_options needs the variable's name and type.")
			}
		}
	}
	seen := map[string]bool{}
	for i, variable := range config.variables() {
		if seen[variable.Name] {
			resp.Diagnostics.AddAttributeError(path.Root("variable_options").AtListIndex(i).AtName("name"), "Duplicate variable",
				fmt.Sprintf("The variable %q is given twice. Put all its options in one entry.", variable.Name))
		}
		seen[variable.Name] = variable.Name != ""
	}
}

type noCodeModel struct {
	ID              types.String `tfsdk:"id"`
	Organization    types.String `tfsdk:"organization"`
	RegistryModule  types.String `tfsdk:"registry_module"`
	Enabled         types.Bool   `tfsdk:"enabled"`
	VersionPin      types.String `tfsdk:"version_pin"`
	VariableOptions types.List   `tfsdk:"variable_options"`
	AdoptExisting   types.Bool   `tfsdk:"adopt_existing"`
}

func (m noCodeModel) label() string {
	if !tfkit.IsSet(m.RegistryModule) {
		return "no-code module " + m.ID.ValueString()
	}
	return "the no-code module of " + m.RegistryModule.ValueString()
}

// variables gives blanks for what is unknown.
func (m noCodeModel) variables() (variables []api.NoCodeVariable) {
	for _, element := range m.VariableOptions.Elements() {
		object, _ := element.(types.Object)
		variables = append(variables, api.NoCodeVariable{
			Name: field[types.String](object, "name").ValueString(), Type: field[types.String](object, "type").ValueString(),
			Options: tfkit.Strings(field[types.List](object, "options")),
		})
	}
	return variables
}

func (m noCodeModel) known() api.NoCodeModule {
	return api.NoCodeModule{
		ID: m.ID.ValueString(), Organization: m.Organization.ValueString(), ModuleID: m.RegistryModule.ValueString(),
		Enabled: m.Enabled.ValueBool(), VersionPin: m.VersionPin.ValueString(), Variables: m.variables(),
	}
}

// spellsOutNoOptions reports whether the variable at that place has options = [], which means the same as null.
func (m noCodeModel) spellsOutNoOptions(place int) bool {
	elements := m.VariableOptions.Elements()
	if place >= len(elements) {
		return false
	}
	object, _ := elements[place].(types.Object)
	options := field[types.List](object, "options")
	return tfkit.IsSet(options) && len(options.Elements()) == 0
}

// observed keeps the order of the variables, which the server does not promise to.
func (m noCodeModel) observed(found api.NoCodeModule) noCodeModel {
	prior := m.variables()
	place := func(v api.NoCodeVariable) int {
		if at := slices.IndexFunc(prior, func(p api.NoCodeVariable) bool { return p.Name == v.Name }); at >= 0 {
			return at
		}
		return len(prior)
	}
	var variables []attr.Value
	byPlace := func(a, b api.NoCodeVariable) int { return place(a) - place(b) }
	for _, v := range slices.SortedStableFunc(slices.Values(found.Variables), byPlace) {
		options := tfkit.StringList(v.Options)
		if len(v.Options) == 0 && !m.spellsOutNoOptions(place(v)) {
			options = types.ListNull(types.StringType)
		}
		variables = append(variables, objectOf(map[string]attr.Value{
			"name": types.StringValue(v.Name), "type": types.StringValue(v.Type), "options": options,
		}))
	}
	m.VariableOptions = types.ListValueMust(variableType, variables)
	m.ID, m.Organization = types.StringValue(found.ID), tfkit.SameName(m.Organization, found.Organization)
	m.RegistryModule = types.StringValue(cmp.Or(found.ModuleID, m.RegistryModule.ValueString()))
	m.Enabled, m.VersionPin = types.BoolValue(found.Enabled), tfkit.NullIfBlank(found.VersionPin)
	return m
}
