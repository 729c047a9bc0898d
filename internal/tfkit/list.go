package tfkit

import (
	"context"
	"iter"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// ListResults streams items as the results of a query, and stops reading them at its limit.
// fill maps one item onto a model that holds defaults, and returns its name for display.
func ListResults[T, M any](
	ctx context.Context, req list.ListRequest, objects string, items iter.Seq2[T, error], fill func(T, *M) string,
) iter.Seq[list.ListResult] {
	return func(yield func(list.ListResult) bool) {
		var diags diag.Diagnostics
		state := tfsdk.State{Schema: req.ResourceSchema}
		reset(ctx, &state)
		blank, _ := Load[M](ctx, state, &diags)

		var count int64
		for item, err := range items {
			if Failed(&diags, "list", objects, err) || diags.HasError() {
				yield(list.ListResult{Diagnostics: diags})
				return
			}
			model, result := blank, req.NewListResult(ctx)
			result.DisplayName = fill(item, &model)
			Save(ctx, &state, result.Identity, model, &result.Diagnostics)
			if req.IncludeResource {
				result.Resource.Raw = state.Raw
			}
			if count++; !yield(result) || count == req.Limit {
				return
			}
		}
	}
}

// Query is the part of its configuration that every list resource has.
type Query struct {
	Organization types.String `tfsdk:"organization"`
}

func (q Query) query() Query { return q }

// ListSchema is the schema of a list resource: the organization, and any filters.
func ListSchema(description string, filters map[string]schema.Attribute) schema.Schema {
	attributes := map[string]schema.Attribute{organization: schema.StringAttribute{
		Optional:            true,
		MarkdownDescription: "Name of the organization to search. Defaults to the provider's.",
		Validators:          []validator.String{Name()},
	}}
	maps.Copy(attributes, filters)
	return schema.Schema{MarkdownDescription: description, Attributes: attributes}
}

// LoadQuery decodes a configuration that embeds Query, and finds its organization. If that
// fails, stream holds the errors.
func LoadQuery[Q interface{ query() Query }](
	ctx context.Context, req list.ListRequest, stream *list.ListResultsStream, provider OrganizationDefault,
) (config Q, organization string, ok bool) {
	var diags diag.Diagnostics
	ok = true
	if !req.Config.Raw.IsNull() {
		config, ok = Load[Q](ctx, req.Config, &diags)
	}
	if ok {
		organization, ok = Organization(config.query().Organization, provider, &diags)
	}
	stream.Results = list.ListResultsStreamDiagnostics(diags)
	return config, organization, ok
}
