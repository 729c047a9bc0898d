package estate_test

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// domain is what the tests of the whole estate need to know of one part. Every field is optional.
type domain struct {
	// Given makes what the domain's configurations take for granted. It returns, for var.given,
	// whatever of that ends up in state and differs between sandboxes.
	Given func(env *acctest.Env) map[string]string
	// Secrets are the generated values that a recording must not hold.
	Secrets []secret

	// Actions holds, by new address, what the move plans where that is not just a move.
	Actions map[string]string
	// Revised are the new addresses that use var.revision.
	Revised []string
	// NewIDs are the old addresses whose ID is spelt otherwise here.
	NewIDs []string

	// Listed is how many objects the domain's list resources find in the estate.
	Listed int
	// NotImportable says, by type, why a resource cannot be imported.
	NotImportable map[string]string
}

type secret struct{ address, attribute, placeholder string }

var domains []domain

func register(d domain) bool {
	domains = append(domains, d)
	return true
}

// prepare makes all that the configurations take for granted, and returns the value of var.given.
func prepare(env *acctest.Env) map[string]string {
	given := map[string]string{"hostname": env.Hostname}
	for _, d := range domains {
		if d.Given != nil {
			maps.Copy(given, d.Given(env))
		}
	}
	return given
}

// folder is one domain's folder in testdata.
type folder struct {
	name, tfeConfig string
	// declares holds the addresses of the resources in tfeConfig.
	declares []string
}

func (f folder) recordingFile() string { return filepath.Join("testdata", f.name, "recording.json") }

var (
	declaration = regexp.MustCompile(`(?m)^resource "(\w+)" "(\w+)"`)
	reference   = regexp.MustCompile(`\btfe_\w+\.\w+`)
)

// folders returns every domain's folder, each after those that it refers to.
func folders(t testing.TB) (ordered []folder) {
	t.Helper()
	var waiting []folder
	for _, file := range acctest.Glob(t, "testdata/*/tfe.tf") {
		f := folder{name: filepath.Base(filepath.Dir(file)), tfeConfig: acctest.ReadFile(t, file)}
		for _, match := range declaration.FindAllStringSubmatch(f.tfeConfig, -1) {
			f.declares = append(f.declares, match[1]+"."+match[2])
		}
		waiting = append(waiting, f)
	}
	for len(waiting) > 0 {
		next := slices.IndexFunc(waiting, func(f folder) bool { return !slices.ContainsFunc(waiting, f.refersTo) })
		if next < 0 {
			t.Fatalf("testdata/%s/tfe.tf depends on a circle of references between domains", waiting[0].name)
		}
		ordered = append(ordered, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return ordered
}

func (f folder) refersTo(other folder) bool {
	return f.name != other.name && slices.ContainsFunc(reference.FindAllString(f.tfeConfig, -1), func(address string) bool {
		return slices.Contains(other.declares, address)
	})
}
