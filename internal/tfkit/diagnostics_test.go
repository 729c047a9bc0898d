package tfkit

import (
	"errors"
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource"
)

func TestSentenceKeepsTheCaseOfIdentifiers(t *testing.T) {
	for text, want := range map[string]string{
		"the server said no":  "The server said no.",
		"ws-1 is locked":      "ws-1 is locked.",
		"source_dir is gone.": "source_dir is gone.",
	} {
		expect(t, text, Sentence(errors.New(text)), want)
	}
}

type goneError struct {
	error
	doubt string
}

func (goneError) Gone() bool      { return true }
func (e goneError) Doubt() string { return e.doubt }

type postponedError struct{ error }

func (postponedError) Postponed() bool { return true }

func TestOnlyADeletedObjectLeavesState(t *testing.T) {
	type outcome struct {
		maps, removed    bool
		warnings, errors int
	}
	cause := errors.New("no")
	for name, c := range map[string]struct {
		err  error
		want outcome
	}{
		"success":       {nil, outcome{maps: true}},
		"gone":          {fmt.Errorf("reading: %w", goneError{cause, ""}), outcome{removed: true}},
		"gone in doubt": {goneError{cause, "prj-1"}, outcome{removed: true, warnings: 1}},
		"postponed":     {postponedError{cause}, outcome{warnings: 1}},
		"failure":       {cause, outcome{errors: 1}},
	} {
		resp := resource.ReadResponse{State: sample(t, `{"id":"ws-1"}`)}
		found := Refreshed(t.Context(), &resp, "it", c.err)
		expect(t, name, outcome{found, resp.State.Raw.IsNull(), resp.Diagnostics.WarningsCount(), resp.Diagnostics.ErrorsCount()}, c.want)
	}
}
