package dialect_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/dialect"
)

func TestOTFListsOnlyRegisteredRoutes(t *testing.T) {
	s, err := sandbox.Start(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	registered := s.Routes()
	for path, methods := range dialect.OTFRoutes {
		for method := range strings.FieldsSeq(methods) {
			if !slices.Contains(registered, method+" /api/v2/"+path) {
				t.Errorf("%s %s is not a route", method, path)
			}
		}
	}
}

func TestEveryDepartureIsOTFsAlone(t *testing.T) {
	hcp, otf := reflect.ValueOf(*dialect.Of(dialect.Quirks{})), reflect.ValueOf(*dialect.Of(dialect.Quirks{OTF: true}))
	for i := range otf.NumField() {
		if otf.Field(i).Kind() == reflect.Bool && (hcp.Field(i).Bool() || !otf.Field(i).Bool()) {
			t.Errorf("%s must be set for OTF, and not for HCP Terraform", otf.Type().Field(i).Name)
		}
	}
}
