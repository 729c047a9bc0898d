package acctest

import (
	"os"
	"sync"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/conformance"
)

var openAPI = sync.OnceValues(func() (*conformance.Document, error) { return conformance.Load(os.Getenv("HCPTF_OPENAPI")) })

// ExpectConformance checks the provider's recorded requests, and the sandbox's replies to them,
// against the OpenAPI document whose path is in HCPTF_OPENAPI. Without one it reports a
// skipped subtest, and the test goes on.
func (e *Env) ExpectConformance() {
	e.T.Helper()
	if os.Getenv("HCPTF_OPENAPI") == "" {
		const why = "conformance is not checked: set HCPTF_OPENAPI to the path of HashiCorp's OpenAPI document"
		if parent, ok := e.T.(*testing.T); ok {
			parent.Run("conformance", func(t *testing.T) { t.Skip(why) })
		} else {
			e.T.Log(why)
		}
		return
	}
	document, err := openAPI()
	must(e.T, err)
	for _, request := range e.Requests() {
		if request.Faulted {
			continue
		}
		if err := document.Check(request); err != nil {
			e.T.Fatalf("%v\nrequest: %.1000s", err, request.Body)
		}
	}
}
