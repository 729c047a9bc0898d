package variable

import (
	"cmp"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func FuzzParseLocation(f *testing.F) {
	for _, seed := range []string{
		"acme/app/var-1", "acme/env/env/env", "ws-prod/ws-app/terraform/a/b", "ws-0123456789abcdef/var-1", "varset-0123456789abcdef/env/KEY",
		"acme/varset-0123456789abcdef/var-1", "/varset-0123456789abcdef/var-1", "acme/../var-1", "acme/app/env/", "var-1", "//",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		l, ok := parseLocation(text)
		if !ok {
			return
		}
		owner := l.ownerID
		if l.workspace != "" {
			if owner = l.organization + "/" + l.workspace; !tfkit.IsName(l.organization) || !tfkit.IsName(l.workspace) {
				t.Fatalf("%q gave the invalid names %+v", text, l)
			}
		}
		if (l.id == "") == (l.key == "") || owner+"/"+cmp.Or(l.id, l.category+"/"+l.key) != text {
			t.Fatalf("%q was read as %+v", text, l)
		}
	})
}
