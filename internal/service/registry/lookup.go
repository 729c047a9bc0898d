package registry

import (
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// withLookupAttributes adds the arguments of entry to a data source's schema.
func withLookupAttributes(noun string, attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["id"] = text("ID of the " + noun + ".")
	attributes["organization"] = tfkit.LookupOrganization()
	attributes["name"] = schema.StringAttribute{
		Required: true, MarkdownDescription: "Name of the " + noun + ".", Validators: []validator.String{validName},
	}
	attributes["registry_name"] = schema.StringAttribute{
		Optional: true, Computed: true,
		MarkdownDescription: "`private` or `public`. Defaults to `private`.",
		Validators:          []validator.String{stringvalidator.OneOf(api.PrivateRegistry, api.PublicRegistry)},
	}
	attributes["namespace"] = schema.StringAttribute{
		Optional: true, Computed: true,
		MarkdownDescription: "Who publishes the " + noun + ". A public one needs it. Defaults to the organization.",
		Validators:          []validator.String{validName},
	}
	attributes["created_at"] = text("When the " + noun + " was added.")
	attributes["updated_at"] = text("When the " + noun + " last changed.")
	return attributes
}

func text(description string) schema.Attribute { return tfkit.Result(types.StringType, description) }

func flag(description string) schema.Attribute { return tfkit.Result(types.BoolType, description) }

// lookupAddress completes a data source's arguments.
func (e entry) lookupAddress(client *api.Client, diags *diag.Diagnostics) (api.RegistryAddress, bool) {
	e.requireNamespace(diags)
	organization, _ := tfkit.Organization(e.Organization, client, diags)
	e.Organization = types.StringValue(organization)
	return e.known().RegistryAddress, !diags.HasError()
}
