package sandbox_test

import (
	"os"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/conformance"
)

var openAPI = sync.OnceValue(func() *conformance.Document { return must(conformance.Load(os.Getenv("HCPTF_OPENAPI"))) })

var tours []func(*fixture)

// registerTour adds a function that calls some of the routes, on a server of its own.
func registerTour(tour func(*fixture)) bool {
	tours = append(tours, tour)
	return true
}

// TestEveryRoute drives each route to a success, through go-tfe wherever it has a call.
func TestEveryRoute(t *testing.T) {
	t.Parallel()
	var (
		requests []sandbox.Request
		routes   []string
	)
	for _, tour := range tours {
		f := start(t, sandbox.Options{ForceCancelDelay: time.Nanosecond})
		tour(f)
		requests, routes = append(requests, f.Requests()...), f.Routes()
	}

	for _, route := range routes {
		pattern := regexp.MustCompile("^" + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(route, "[^/]+") + "$")
		if !slices.ContainsFunc(requests, func(r sandbox.Request) bool { return r.Status < 400 && pattern.MatchString(r.Method+" "+r.Path) }) {
			t.Errorf("no request to %s succeeded", route)
		}
	}
	t.Run("conforms to the OpenAPI document", func(t *testing.T) {
		if os.Getenv("HCPTF_OPENAPI") == "" {
			t.Skip("set HCPTF_OPENAPI to the path of HCP Terraform's OpenAPI document")
		}
		for _, r := range requests {
			if err := openAPI().Check(r); err != nil {
				t.Error(err)
			}
		}
	})
}

func (f *fixture) get(paths ...string) {
	f.t.Helper()
	for _, path := range paths {
		f.expect("GET", path, "", 200, "")
	}
}

var (
	page = tfe.ListOptions{PageNumber: 1, PageSize: 100}
	tags = []*tfe.TagBinding{{Key: "env", Value: "dev"}}
)

func (f *fixture) tourBindings(owner string) {
	const body = `{"data":[{"type":"tag-bindings","attributes":{"key":"a","value":"b"}}]}`
	f.expect("PATCH", owner+"/relationships/tag-bindings", body, 204, "")
	f.expect("POST", owner+"/relationships/tag-bindings", body, 204, "")
	f.expect("PATCH", owner+"/tag-bindings", body, 200, `"key":"a"`)
	f.get(owner+"/tag-bindings", owner+"/relationships/tag-bindings", owner+"/effective-tag-bindings")
}
