package histories

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest/property"
)

func TestHistories(t *testing.T) {
	t.Parallel()
	for _, a := range areas {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			ran := &tally{counts: map[string]int{}}
			property.Test[step]{
				Seed: "1", Cases: property.Count(t, "HCPTF_HISTORIES", a.cases), Steps: rapid.Custom(a.anyHistory), Simpler: step.simpler,
				Check: func(t acctest.T, steps []step) { check(t, a, ran, steps) },
			}.Run(t)
			t.Logf("what ran, any shrinking included:\n%s", ran)
		})
	}
}

func check(t acctest.T, a *area, ran *tally, steps []step) {
	w := newWorld(t, a, ran)
	ran.add("histories")
	for _, s := range steps {
		w.take(s)
	}
	w.finish()
}

// tally counts the histories and their kinds of step.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(kinds ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, kind := range kinds {
		t.counts[kind]++
	}
}

func (t *tally) String() string {
	var text strings.Builder
	for _, kind := range slices.Sorted(maps.Keys(t.counts)) {
		fmt.Fprintf(&text, "%6d  %s\n", t.counts[kind], kind)
	}
	return text.String()
}
