package tfkit

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func TestLoadAndSaveAgreeWithTheFramework(t *testing.T) {
	state := sample(t, `{"id":"ws-1","name":"app","enabled":false}`)
	var want sampleModel
	diags := state.Get(t.Context(), &want)
	got, _ := Load[sampleModel](t.Context(), state, &diags)
	expect(t, "the model", got, want)

	got.Note = types.StringUnknown()
	saved, identity := sample(t, `{}`), tfsdk.ResourceIdentity{Schema: IdentitySchema()}
	Save(t.Context(), &saved, &identity, got, &diags)
	expect(t, "the state, with null for unknown", saved.Raw.String(), state.Raw.String())
	expect(t, "the identity", StateID(identity.Raw), "ws-1")
	expect(t, "the number of diagnostics", len(diags), 0)
}

func TestOlderStateGetsOnlyTheDefaultsThatItLacks(t *testing.T) {
	for stored, want := range map[string]string{
		`{"id":"ws-1"}`:                     `{"enabled":true,"id":"ws-1","policy":"soft"}`,
		`{"policy":"force","enabled":null}`: `{"policy":"force","enabled":null}`,
		`not JSON`:                          `not JSON`,
	} {
		expect(t, stored, string(WithNewDefaults(t.Context(), sampleSchema, nil, []byte(stored))), want)
	}
}

func TestMatchesStateCountsDefaultsAsArguments(t *testing.T) {
	state := sample(t, `{"id":"ws-1","name":"app","note":"a","enabled":true,"policy":"force"}`)
	for config, want := range map[string]bool{
		`{"name":"app","note":"a","policy":"force"}`:                 true,
		`{"name":"app","note":"a","policy":"force","enabled":false}`: false,
		`{"name":"app","note":"a"}`:                                  false,
		`{"name":"app","policy":"force"}`:                            false,
	} {
		expect(t, config, MatchesState(t.Context(), sampleSchema, sample(t, config).Raw, state.Raw, nil), want)
	}
}
