package conformance_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/conformance"
)

func TestCheckFindsPlantedMistakes(t *testing.T) {
	path := os.Getenv("HCPTF_OPENAPI")
	if path == "" {
		t.Skip("set HCPTF_OPENAPI to the path of HCP Terraform's OpenAPI document")
	}
	document, err := conformance.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	body := func(attributes string) []byte {
		return []byte(`{"data":{"type":"vars","attributes":{"value":"s3cret",` + attributes + `}}}`)
	}
	for name, test := range map[string]struct {
		plant func(*sandbox.Request)
		want  string
	}{
		"nothing":              {func(*sandbox.Request) {}, ""},
		"faulted reply":        {func(r *sandbox.Request) { r.Response, r.Faulted = []byte("<html>"), true }, ""},
		"unknown route":        {func(r *sandbox.Request) { r.Path += "s" }, "not in the document"},
		"unknown parameter":    {func(r *sandbox.Request) { r.Query = "pagesize=1" }, `"pagesize"`},
		"misspelled attribute": {func(r *sandbox.Request) { r.Body = body(`"sensitve":true`) }, `"sensitve"`},
		"value out of range":   {func(r *sandbox.Request) { r.Body = body(`"category":"shell"`) }, "/category"},
		"mistyped reply":       {func(r *sandbox.Request) { r.Response = body(`"hcl":"yes"`) }, "/hcl"},
		"reply without fields": {func(r *sandbox.Request) { r.Response = []byte(`{"data":{"type":"vars"}}`) }, `"attributes" is missing`},
		"wrong status":         {func(r *sandbox.Request) { r.Status = http.StatusAccepted }, "status 202"},
	} {
		header := http.Header{"Content-Type": {"application/vnd.api+json"}}
		exchange := sandbox.Request{
			Method: http.MethodPost, Path: "/api/v2/workspaces/ws-1/vars", Header: header, Body: body(`"key":"k"`),
			Status: http.StatusCreated, ResponseHeader: header, Response: body(`"key":"k"`),
		}
		test.plant(&exchange)
		got := ""
		if err := document.Check(exchange); err != nil {
			got = err.Error()
		}
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) || strings.Contains(got, "s3cret") {
			t.Errorf("%s: got %q, want an error with %q and no value", name, got, test.want)
		}
	}
}
