package runner

import (
	"context"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// Hiding keeps every text and number in value, at any depth, out of errors and logs. A provider is
// not told which of them are sensitive.
func Hiding(ctx context.Context, value cty.Value) context.Context {
	var secrets []string
	for _, part := range cty.DeepValues(value) {
		var text string
		switch {
		case part.IsNull() || !part.IsKnown():
		case part.Type() == cty.String:
			text = part.AsString()
		case part.Type() == cty.Number:
			text = Literal(part)
		}
		if api.MayBeSecret(text) {
			secrets = append(secrets, text)
		}
	}
	return api.WithSecrets(ctx, secrets...)
}

func hidingVariables(ctx context.Context, variables []api.RunVariable) context.Context {
	var values []cty.Value
	for _, variable := range variables {
		// What is no literal is hidden as it stands.
		value := cty.StringVal(variable.Value)
		if expression, diags := hclsyntax.ParseExpression([]byte(variable.Value), "", hcl.InitialPos); !diags.HasErrors() {
			if evaluated, diags := expression.Value(nil); !diags.HasErrors() {
				value = evaluated
			}
		}
		values = append(values, value)
	}
	return Hiding(ctx, cty.TupleVal(values))
}
