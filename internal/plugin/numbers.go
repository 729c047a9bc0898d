package plugin

import (
	"context"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// hasRoundedNumber reports whether a configuration holds a whole number that the CLI may have
// rounded on its way here. It sends pow(2, 63) as 9223372036854776000, the text that tostring
// gives too, and then finds that the plan differs from its own 9223372036854775808.
func (s *server) hasRoundedNumber(ctx context.Context, typeName string, config *tfprotov6.DynamicValue) (found bool) {
	declared, ok := s.schemas()[typeName]
	if !ok || !declared.takesAnyValue || config == nil {
		return false
	}
	value, err := config.Unmarshal(declared.Type().TerraformType(ctx))
	if err != nil {
		return false // The framework reports it.
	}
	_ = tftypes.Walk(value, func(_ *tftypes.AttributePath, part tftypes.Value) (bool, error) { // The visitor never fails.
		if part.Type().Is(tftypes.Number) && part.IsKnown() && !part.IsNull() {
			number := new(big.Float)
			if part.As(number) == nil && number.IsInt() {
				_, accuracy := number.Int64()
				found = found || accuracy != big.Exact
			}
		}
		return !found, nil
	})
	return found
}
