package tfkit

import (
	"context"
	"iter"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

// ListResults streams items as the results of a query, and stops reading them at its limit.
// fill maps one item onto a model that holds defaults, and returns its name for display.
func ListResults[T, M any](ctx context.Context, req list.ListRequest, objects string, items iter.Seq2[T, error], fill func(T, *M) string) iter.Seq[list.ListResult] {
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
