package plugin

import (
	"reflect"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func TestDiagnosticsKeepTheirSeverityAndPath(t *testing.T) {
	var diags diag.Diagnostics
	diags.AddWarning("Plain", "It has no path.")
	diags.AddAttributeError(path.Root("rules").AtListIndex(2).AtMapKey("env").AtSetValue(types.StringValue("prod")), "Deep", "It has one.")

	deep := tftypes.NewAttributePath().WithAttributeName("rules").WithElementKeyInt(2).WithElementKeyString("env").
		WithElementKeyValue(tftypes.NewValue(tftypes.String, "prod"))
	want := []*tfprotov6.Diagnostic{
		{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: "Plain", Detail: "It has no path."},
		{Severity: tfprotov6.DiagnosticSeverityError, Summary: "Deep", Detail: "It has one.", Attribute: deep},
	}
	if got := protocolDiagnostics(t.Context(), diags); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %+v, want %+v and %+v", got[0], got[1], want[0], want[1])
	}
}
