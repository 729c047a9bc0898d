package plugin

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const frameworkModule = "github.com/hashicorp/terraform-plugin-framework/"

// beyondTheShortcut lists the features of a schema on which the shortcut and the framework could disagree.
func beyondTheShortcut(declared schema.Schema) []string {
	found := attributesBeyondTheShortcut("", declared.Attributes)
	if declared.DeprecationMessage != "" {
		found = append(found, "it is deprecated")
	}
	for name := range declared.Blocks {
		found = append(found, name+" is a block")
	}
	return slices.Sorted(slices.Values(found))
}

func attributesBeyondTheShortcut(prefix string, attributes map[string]schema.Attribute) (found []string) {
	for name, attribute := range attributes {
		name = prefix + name
		switch a := attribute.(type) {
		case schema.StringAttribute, schema.BoolAttribute, schema.Int64Attribute, schema.ListAttribute, schema.SetAttribute, schema.MapAttribute:
		case schema.SingleNestedAttribute:
			if a.Computed {
				found = append(found, name+" is a computed object")
			}
			found = append(found, attributesBeyondTheShortcut(name+".", a.Attributes)...)
		default:
			found = append(found, name+" is of a kind that tfkit.MatchesState does not know")
			continue
		}
		if isCustom(attribute.GetType()) {
			found = append(found, name+" has a custom type, which may define semantic equality")
		}
		// The framework's own modifiers leave a plan without changes alone.
		for _, modifier := range reflect.ValueOf(attribute).FieldByName("PlanModifiers").Seq2() {
			if !strings.HasPrefix(modifier.Elem().Type().PkgPath(), frameworkModule) {
				found = append(found, name+" has a plan modifier that the shortcut would skip")
			}
		}
	}
	return found
}

func isCustom(kind attr.Type) bool {
	if collection, ok := kind.(attr.TypeWithElementType); ok && isCustom(collection.ElementType()) {
		return true
	}
	if object, ok := kind.(attr.TypeWithAttributeTypes); ok &&
		slices.ContainsFunc(slices.Collect(maps.Values(object.AttributeTypes())), isCustom) {
		return true
	}
	return !strings.HasPrefix(reflect.TypeOf(kind).PkgPath(), frameworkModule)
}

func TestSteadyResourcesUseOnlyWhatTheShortcutHandles(t *testing.T) {
	resources := steadyResources(t.Context(), provider.New("", api.Timing{}))
	if len(resources) == 0 {
		t.Fatal("no resource is steady")
	}
	for typeName, r := range resources {
		for _, problem := range beyondTheShortcut(r.schema) {
			t.Errorf("%s embeds tfkit.Steady, but %s", typeName, problem)
		}
		if _, ok := r.new().(resource.ResourceWithConfigValidators); ok {
			t.Errorf("%s embeds tfkit.Steady, but has ConfigValidators that the shortcut would skip", typeName)
		}
	}
}

func TestTheGuardNoticesWhatTheShortcutCannotHandle(t *testing.T) {
	type (
		customType     struct{ basetypes.StringType }
		customModifier struct{ planmodifier.String }
	)
	got := beyondTheShortcut(schema.Schema{
		Attributes: map[string]schema.Attribute{
			"fine": tfkit.StableString(""),
			"a":    schema.Float64Attribute{Default: float64default.StaticFloat64(1)},
			"b":    schema.ListNestedAttribute{},
			"c":    schema.SetAttribute{ElementType: customType{}},
			"d": schema.SingleNestedAttribute{Computed: true, Attributes: map[string]schema.Attribute{
				"e": schema.StringAttribute{PlanModifiers: []planmodifier.String{customModifier{}}},
			}},
		},
		DeprecationMessage: "Use another.",
		Blocks:             map[string]schema.Block{"f": schema.SingleNestedBlock{}},
	})
	want := []string{
		"a is of a kind that tfkit.MatchesState does not know",
		"b is of a kind that tfkit.MatchesState does not know",
		"c has a custom type, which may define semantic equality",
		"d is a computed object",
		"d.e has a plan modifier that the shortcut would skip",
		"f is a block",
		"it is deprecated",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
