package plugin_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/plugin"
)

// validConfigs has the configurations of each steady resource from which the variants start.
var validConfigs = map[string][]string{
	"hcptf_workspace": {`{"name":"app","vcs_repo":{"identifier":"acme/app","oauth_token_id":"ot-1"}}`},
	"hcptf_variable": {
		`{"workspace_id":"ws-1","category":"env","key":"A","value":"a"}`,
		`{"workspace_id":"ws-1","category":"env","key":"A","value_wo":"a","value_wo_version":1}`,
	},
}

func TestTheShortcutAcceptsWhatTheFrameworkDoesAndNoMore(t *testing.T) {
	t.Parallel()
	for typeName := range plugin.SteadySchemas(t.Context()) {
		server, calls := newCompared(t, typeName), 0
		for _, text := range validConfigs[typeName] {
			valid, err := tfprotov6.RawState{JSON: []byte(text)}.Unmarshal(server.valueType)
			acctest.Must(t, err)
			for _, variant := range variantsOf(t, valid) {
				config, err := tfprotov6.NewDynamicValue(server.valueType, variant)
				acctest.Must(t, err)
				for _, writeOnly := range []bool{true, false} {
					calls++
					_, err := server.ValidateResourceConfig(t.Context(), &tfprotov6.ValidateResourceConfigRequest{
						TypeName: typeName, Config: &config,
						ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: writeOnly},
					})
					acctest.Must(t, err)
				}
			}
		}
		if accepted := int(server.validations.Load()); accepted == 0 || accepted == calls {
			t.Errorf("%s: the shortcut accepted %d of %d configurations", typeName, accepted, calls)
		}
	}
}

// variantsOf returns good and bad values of the same type. Those of an object differ from it in one attribute.
func variantsOf(t *testing.T, value tftypes.Value) []tftypes.Value {
	kind := value.Type()
	variants := []tftypes.Value{tftypes.NewValue(kind, nil), tftypes.NewValue(kind, tftypes.UnknownValue)}
	add := func(contents ...any) {
		for _, content := range contents {
			variants = append(variants, tftypes.NewValue(kind, content))
		}
	}
	elementsOf := func(element tftypes.Type) []tftypes.Value { return variantsOf(t, tftypes.NewValue(element, nil)) }
	switch kind := kind.(type) {
	case tftypes.Object:
		var attributes map[string]tftypes.Value
		acctest.Must(t, value.As(&attributes))
		for name, attribute := range attributes {
			for _, variant := range variantsOf(t, attribute) {
				changed := maps.Clone(attributes)
				changed[name] = variant
				add(changed)
			}
		}
	case tftypes.List:
		for _, element := range elementsOf(kind.ElementType) {
			add([]tftypes.Value{element})
		}
	case tftypes.Set:
		for _, element := range elementsOf(kind.ElementType) {
			add([]tftypes.Value{element}, []tftypes.Value{element, element})
		}
	case tftypes.Map:
		for _, element := range elementsOf(kind.ElementType) {
			add(map[string]tftypes.Value{"env": element}, map[string]tftypes.Value{"not valid!": element})
		}
	}
	switch {
	case kind.Is(tftypes.String):
		add("", "ws-1", "not valid!", strings.Repeat("x", 600))
	case kind.Is(tftypes.Bool):
		add(true, false)
	case kind.Is(tftypes.Number):
		add(2, 1.5)
	}
	return variants
}
