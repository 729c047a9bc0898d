package workspace

import (
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func FuzzParseLocation(f *testing.F) {
	for _, seed := range []string{
		"acme/app", "acme/", "/app", "acme/..", "acme/app?include=vars", "a/b/c", "https://", "http://tfe.example.com/app/acme/workspaces/app",
		"https://TFE.example.com:443/app/acme/workspaces/app/runs?page=2#top", "https://tfe.example.com/app/acme/workspaces/%2e%2e",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		host, organization, name := parseLocation(text)
		if name == "" {
			return
		}
		if !tfkit.IsName(organization) || !tfkit.IsName(name) {
			t.Fatalf("%q gave the organization %q and the name %q", text, organization, name)
		}
		plain := organization + "/" + name
		if host != "" {
			plain = "https://" + host + "/app/" + organization + "/workspaces/" + name
		}
		if h, o, n := parseLocation(plain); h != host || o != organization || n != name {
			t.Fatalf("%q and its plain form %q name different workspaces", text, plain)
		}
	})
}
