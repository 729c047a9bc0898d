package tfkit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
)

// Lookup is the part of a data source's model that says which object to find.
type Lookup struct {
	ID           types.String `tfsdk:"id"`
	Name         types.String `tfsdk:"name"`
	Organization types.String `tfsdk:"organization"`
}

// LookupSchema is the schema of a data source that finds one object by name or by ID.
func LookupSchema(noun string, results map[string]schema.Attribute) schema.Schema {
	results["id"] = schema.StringAttribute{
		Optional: true, Computed: true,
		MarkdownDescription: "ID of the " + noun + ". Set exactly one of `id` and `name`.",
		Validators:          []validator.String{ID(""), stringvalidator.ExactlyOneOf(path.MatchRoot("name"))},
	}
	results["name"] = schema.StringAttribute{
		Optional: true, Computed: true,
		MarkdownDescription: "Whole name of the " + noun + ". Set exactly one of `id` and `name`.",
		Validators:          []validator.String{stringvalidator.LengthAtLeast(1)},
	}
	results[organization] = LookupOrganization()
	return schema.Schema{MarkdownDescription: "Finds an existing " + noun + " by name or by ID.", Attributes: results}
}

// LookupOrganization is the organization argument of a data source.
func LookupOrganization() schema.StringAttribute {
	return schema.StringAttribute{
		Optional: true, Computed: true,
		MarkdownDescription: "Name of the organization to search. Defaults to the provider's.",
		Validators:          []validator.String{Name()},
	}
}

// Find fetches the object that the lookup names, and reports any failure.
func Find[T any](ctx context.Context, l Lookup, noun string, provider OrganizationDefault, diags *diag.Diagnostics,
	byID func(ctx context.Context, id string) (T, error), byName func(ctx context.Context, organization, name string) (T, error),
) (found T, ok bool) {
	if id := l.ID.ValueString(); id != "" {
		found, err := byID(ctx, id)
		return found, !Failed(diags, "find", noun+" "+id, err)
	}
	organization, ok := Organization(l.Organization, provider, diags)
	if !ok {
		return found, false
	}
	found, err := byName(ctx, organization, l.Name.ValueString())
	return found, !Failed(diags, "find", noun+" "+l.Name.String()+" in organization "+organization, err)
}

// Found fills in whatever the configuration left out, and keeps the spelling of the rest.
func (l *Lookup) Found(id, name, organization string) {
	l.ID, l.Name, l.Organization = types.StringValue(id), SameName(l.Name, name), SameName(l.Organization, organization)
}

// Result is a data source's computed attribute: a string, a bool, a whole number, or a list, set or map.
func Result(kind attr.Type, description string) schema.Attribute {
	switch t := kind.(type) {
	case types.ListType:
		return schema.ListAttribute{Computed: true, ElementType: t.ElemType, MarkdownDescription: description}
	case types.SetType:
		return schema.SetAttribute{Computed: true, ElementType: t.ElemType, MarkdownDescription: description}
	case types.MapType:
		return schema.MapAttribute{Computed: true, ElementType: t.ElemType, MarkdownDescription: description}
	case basetypes.BoolType:
		return schema.BoolAttribute{Computed: true, MarkdownDescription: description}
	case basetypes.Int64Type:
		return schema.Int64Attribute{Computed: true, MarkdownDescription: description}
	default:
		return schema.StringAttribute{Computed: true, MarkdownDescription: description}
	}
}

// Collections of strings, for Result.
var (
	StringListType = types.ListType{ElemType: types.StringType}
	StringSetType  = types.SetType{ElemType: types.StringType}
	StringMapType  = types.MapType{ElemType: types.StringType}
)
