package api

import (
	"net/url"
	"testing"
)

func TestKeysAreFoundOnTheHostOfTheAPI(t *testing.T) {
	for base, want := range map[string]string{
		"https://tfe.example.com/api/v2/":         "https://tfe.example.com" + keysPath + "/a%2Fb",
		"https://tfe.example.com:8443/tfe/api/v2": "https://tfe.example.com:8443/tfe" + keysPath + "/a%2Fb",
		"https://tfe.example.com/elsewhere/":      "https://tfe.example.com" + keysPath + "/a%2Fb",
	} {
		parsed, err := url.Parse(base)
		if err != nil {
			t.Fatal(err)
		}
		if got := (&connection{base: parsed}).locate(keysPath + "/a%2Fb").String(); got != want {
			t.Errorf("beside %s the key is at %s, want %s", base, got, want)
		}
	}
	if isAboutKeys(keysPath+"-other") || isAboutKeys("/api/registry/v1/modules") {
		t.Error("another path of the registry passes for that of the keys")
	}
}
