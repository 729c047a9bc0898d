package registry

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var (
	namePattern     = regexp.MustCompile(`^[A-Za-z0-9]([\w-]{0,62}[A-Za-z0-9])?$`)
	providerPattern = regexp.MustCompile(`^[a-z0-9]{1,64}$`)

	validName     = tfkit.Rule("be up to 64 letters and digits, with - and _ only between them", namePattern.MatchString)
	validProvider = tfkit.Rule("be up to 64 lower-case letters and digits", providerPattern.MatchString)
)

const replaces = " Changing it replaces the resource."

// entry is the part of a model that modules and providers share.
type entry struct {
	ID           types.String `tfsdk:"id"`
	Organization types.String `tfsdk:"organization"`
	RegistryName types.String `tfsdk:"registry_name"`
	Namespace    types.String `tfsdk:"namespace"`
	Name         types.String `tfsdk:"name"`
}

// derived is an argument that ModifyPlan fills in when it is unset.
func derived(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, Computed: true, MarkdownDescription: description, Validators: validators}
}

// withEntryAttributes adds all of entry but the name.
func withEntryAttributes(noun string, attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["id"] = tfkit.StableString("ID of the " + noun + ".")
	attributes["organization"] = tfkit.OrganizationAttribute()
	attributes["registry_name"] = tfkit.Choice("Whether the organization publishes the "+noun+" itself, or recommends one from the "+
		"public registry."+replaces, api.PrivateRegistry, api.PublicRegistry)
	attributes["namespace"] = derived("Who publishes the "+noun+". A public one needs it. A private one defaults to the organization."+
		replaces, validName)
	attributes["adopt_existing"] = tfkit.AdoptExisting(noun + " of the same name")
	return attributes
}

func (e entry) isPublic() bool { return e.RegistryName.ValueString() == api.PublicRegistry }

// known takes the defaults for what a data source leaves unset.
func (e entry) known() api.RegistryEntry {
	organization := e.Organization.ValueString()
	return api.RegistryEntry{ID: e.ID.ValueString(), RegistryAddress: api.RegistryAddress{
		Organization: organization, Registry: cmp.Or(e.RegistryName.ValueString(), api.PrivateRegistry),
		Namespace: cmp.Or(e.Namespace.ValueString(), organization), Name: e.Name.ValueString(),
	}}
}

func (e entry) observed(found api.RegistryEntry) entry {
	return entry{
		ID: types.StringValue(found.ID), Organization: tfkit.SameName(e.Organization, found.Organization),
		RegistryName: types.StringValue(found.Registry), Namespace: tfkit.SameName(e.Namespace, found.Namespace),
		Name: tfkit.SameName(e.Name, found.Name),
	}
}

func (e entry) requireNamespace(diags *diag.Diagnostics) {
	if e.isPublic() && e.Namespace.IsNull() {
		diags.AddAttributeError(path.Root("namespace"), "Missing namespace",
			`registry_name = "public" needs the namespace of the publisher in the public registry, such as "hashicorp".`)
	}
}

// planNamespace gives a private entry its organization's name.
func (e *entry) planNamespace(config, prior entry, diags *diag.Diagnostics) {
	switch {
	case e.RegistryName.IsUnknown() && config.Namespace.IsNull():
		e.Namespace = types.StringUnknown()
	case e.RegistryName.IsUnknown(), e.isPublic():
	case config.Namespace.IsNull() && mayDiffer(e.Organization, prior.Namespace):
		e.Namespace = e.Organization
	case config.Namespace.IsNull():
		e.Namespace = prior.Namespace
	case tfkit.FullyKnown(e.Namespace, e.Organization) && mayDiffer(e.Namespace, e.Organization):
		diags.AddAttributeError(path.Root("namespace"), "Invalid namespace", fmt.Sprintf(
			`In the private registry the namespace is the organization, %s. Remove namespace, or set registry_name = "public".`, e.Organization))
	}
}

// mayDiffer ignores letter case, as the registry does. Replacing for that alone would lose versions for nothing.
func mayDiffer(planned, prior types.String) bool {
	return planned.IsUnknown() || !strings.EqualFold(planned.ValueString(), prior.ValueString())
}

// planReplacement is done here and not in the schema, so that ModifyPlan knows of it and can warn.
func (e entry) planReplacement(prior entry, resp *resource.ModifyPlanResponse) {
	replaceIf(mayDiffer(e.RegistryName, prior.RegistryName), "registry_name", resp)
	replaceIf(mayDiffer(e.Namespace, prior.Namespace), "namespace", resp)
	replaceIf(mayDiffer(e.Name, prior.Name), "name", resp)
}

func replaceIf(condition bool, argument string, resp *resource.ModifyPlanResponse) {
	if condition {
		resp.RequiresReplace.Append(path.Root(argument))
	}
}

// warnOfLostVersions says what deleting or replacing an entry takes with it. err is why its versions could not be read.
func warnOfLostVersions(label string, versions []string, err error, resp *resource.ModifyPlanResponse) {
	const shown = 5
	lost, listed := fmt.Sprintf("%d published versions", len(versions)), strings.Join(versions[:min(len(versions), shown)], ", ")
	switch {
	case api.IsGone(err), err == nil && len(versions) == 0:
		return
	case err != nil:
		lost, listed = "any published versions", "they could not be counted: "+err.Error()
	case len(versions) == 1:
		lost = "1 published version"
	case len(versions) > shown:
		listed += fmt.Sprintf(" and %d more", len(versions)-shown)
	}
	verb, way := "Replacing", "To keep them, give the replacing argument its present value, and one that is known during the plan."
	if resp.Plan.Raw.IsNull() {
		verb, way = "Deleting", "To only stop managing it, use a removed block with destroy = false."
	}
	resp.Diagnostics.AddWarning(verb+" "+label+" destroys "+lost, fmt.Sprintf(
		"Its versions go with it (%s), and a configuration that needs one of them can no longer be initialized. %s", listed, way))
}

// addressFrom reads ORGANIZATION/REGISTRY/NAMESPACE/NAME, or ORGANIZATION/NAME for a private entry.
func addressFrom(parts []string) (api.RegistryAddress, bool) {
	switch {
	case slices.Contains(parts, ""):
	case len(parts) == 2:
		return api.RegistryAddress{Organization: parts[0], Registry: api.PrivateRegistry, Namespace: parts[0], Name: parts[1]}, true
	case len(parts) == 4 && (parts[1] == api.PrivateRegistry || parts[1] == api.PublicRegistry):
		return api.RegistryAddress{Organization: parts[0], Registry: parts[1], Namespace: parts[2], Name: parts[3]}, true
	}
	return api.RegistryAddress{}, false
}

// moduleAddressFrom reads the same, followed by /PROVIDER.
func moduleAddressFrom(parts []string) (api.RegistryAddress, bool) {
	last := len(parts) - 1
	address, ok := addressFrom(parts[:last])
	address.Provider = parts[last]
	return address, ok && address.Provider != ""
}

// importedAttributes holds the whole address where that is known, so that Read need not ask by ID.
func importedAttributes(found api.RegistryEntry) map[string]string {
	return map[string]string{
		"id": found.ID, "organization": found.Organization, "registry_name": found.Registry, "namespace": found.Namespace, "name": found.Name,
	}
}
