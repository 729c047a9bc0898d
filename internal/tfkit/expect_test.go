package tfkit

import (
	"reflect"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

// sampleSchema has an attribute of each sort that the helpers tell apart.
var sampleSchema = schema.Schema{Attributes: map[string]schema.Attribute{
	"id":      StableString(""),
	"name":    RequiredString(""),
	"note":    OptionalString(""),
	"enabled": Bool("", true),
	"policy":  Choice("", "soft", "force"),
}}

type sampleModel struct {
	ID      types.String `tfsdk:"id"`
	Name    types.String `tfsdk:"name"`
	Note    types.String `tfsdk:"note"`
	Enabled types.Bool   `tfsdk:"enabled"`
	Policy  types.String `tfsdk:"policy"`
}

func sample(t *testing.T, attributes string) tfsdk.State {
	t.Helper()
	raw, err := tfprotov6.RawState{JSON: []byte(attributes)}.Unmarshal(sampleSchema.Type().TerraformType(t.Context()))
	if err != nil {
		t.Fatal(err)
	}
	return tfsdk.State{Schema: sampleSchema, Raw: raw}
}
