package naming

import (
	"regexp"
	"strings"
	"testing"
)

func FuzzWorkspaceName(f *testing.F) {
	f.Add("{a}-net", "prod/eu", "prod.eu")
	f.Add("{a}", strings.Repeat("x", 95)+"1", strings.Repeat("x", 95)+"2")
	f.Add("{a}", "東京", "大阪")
	f.Add("{a}{", "{a}", "")
	valid := regexp.MustCompile(`^[A-Za-z0-9_-]{1,90}$`)
	f.Fuzz(func(t *testing.T, pattern, one, other string) {
		first, err := fill(pattern, map[string]string{"a": one})
		if err != nil {
			return
		}
		name := validName(first)
		if !valid.MatchString(name) || validName(name) != name {
			t.Fatalf("%q gives %q", first, name)
		}
		if second, err := fill(pattern, map[string]string{"a": other}); err == nil && second != first && second != name &&
			validName(second) == name {
			t.Fatalf("%q and %q both give %q", first, second, name)
		}
	})
}
