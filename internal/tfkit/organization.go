package tfkit

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

const organization = "organization"

// OrganizationDefault is the provider's organization, which may be blank or not known yet.
type OrganizationDefault interface {
	DefaultOrganization() (name string, known bool)
}

// OrganizationAttribute is the organization argument of a resource. Plan it with PlanOrganization.
func OrganizationAttribute() schema.StringAttribute {
	return schema.StringAttribute{
		Optional: true, Computed: true,
		MarkdownDescription: "Name of the organization. Defaults to the provider's." + replaces,
		Validators:          []validator.String{Name()},
	}
}

// PlanOrganization fills in the default organization. Only an explicit, known change replaces an
// object; a changed default or an unknown value is an error, since either would delete by surprise.
func PlanOrganization(req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse, provider OrganizationDefault) {
	if req.Plan.Raw.IsNull() {
		return
	}
	at := path.Root(organization)
	configured, stored := attributesOf(req.Config.Raw)[organization], textOf(attributesOf(req.State.Raw)[organization])
	fallback, known := provider.DefaultOrganization()

	switch {
	case !configured.IsKnown() && stored != "":
		resp.Diagnostics.AddAttributeError(at, "The organization is not known yet", fmt.Sprintf(
			"This object exists in %q, and a different organization would replace it. Take the name from a value that is known "+
				"during the plan, or apply the resource that supplies it first (-target).", stored))
	case !configured.IsNull():
		if stored != "" && !strings.EqualFold(stored, textOf(configured)) {
			resp.RequiresReplace.Append(at)
		}
	case stored != "" && fallback != "" && !strings.EqualFold(stored, fallback):
		resp.Diagnostics.AddAttributeError(at, "The object is in another organization", fmt.Sprintf(
			"This object exists in %q, but the provider's organization is %q. To keep it, set organization = %q on the resource "+
				"or correct the provider. To delete it there and create it anew, set organization = %q on the resource.", stored, fallback, stored,
			fallback))
	case stored != "":
		planOrganization(resp, stored)
	case fallback != "":
		planOrganization(resp, fallback)
	case known:
		noOrganization(&resp.Diagnostics)
	}
}

func planOrganization(resp *resource.ModifyPlanResponse, name string) {
	if textOf(attributesOf(resp.Plan.Raw)[organization]) != name {
		setAttributes(&resp.Plan.Raw, map[string]tftypes.Value{organization: tftypes.NewValue(tftypes.String, name)})
	}
}

// Organization returns the organization that a data source or query is about.
func Organization(configured types.String, provider OrganizationDefault, diags *diag.Diagnostics) (string, bool) {
	if name := configured.ValueString(); name != "" {
		return name, true
	}
	name, known := provider.DefaultOrganization()
	if !known {
		diags.AddAttributeError(path.Root(organization), "The organization is not known yet",
			"The provider's organization will not be known until apply. Set organization here, or add depends_on for the resource that supplies it.")
	} else if name == "" {
		noOrganization(diags)
	}
	return name, name != ""
}

func noOrganization(diags *diag.Diagnostics) {
	diags.AddAttributeError(path.Root(organization), "No organization",
		"Set organization here or in the provider block, or set TFE_ORGANIZATION.")
}
