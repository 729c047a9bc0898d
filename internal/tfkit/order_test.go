package tfkit

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/types"
)

func TestOrderedDropsRepeatsInEitherOrder(t *testing.T) {
	listed := []string{"b", "c", "B", "a"}
	orders := map[types.Bool]string{types.BoolNull(): "abc", types.BoolValue(false): "abc", types.BoolValue(true): "bca"}
	for serverOrder, want := range orders {
		expect(t, "the order for "+serverOrder.String(), strings.Join(Ordered(listed, serverOrder, strings.ToLower), ""), want)
	}
}
