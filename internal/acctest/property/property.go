// Package property runs random lists of steps through the acceptance harness, and shrinks those that fail.
//
// The cases come from rapid's generators. rapid.Check itself does not suit cases that take seconds: it runs them one
// at a time, shrinks bit by bit, and gives up on a failure whose text varies, as one with a random ID in it does.
//
// HCPTF_SEED is a number, or "random". HCPTF_SHRINK bounds the shrinking of each failure, such as "10m".
// HCPTF_REPLAY runs the one case that a failure printed.
package property

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// RandomSeed asks for other cases on each run.
const RandomSeed = "random"

// Test is a property of lists of steps. A step must survive a trip through JSON.
type Test[S fmt.Stringer] struct {
	// Seed applies unless HCPTF_SEED is set.
	Seed  string
	Cases int
	Steps *rapid.Generator[[]S]
	// Simpler lists what a step may shrink to.
	Simpler func(S) []S
	// Check must make sense of any list that shrinking can leave. Calls run side by side.
	Check func(acctest.T, []S)
}

type failure[S any] struct {
	outcome
	steps []S
}

// Count reads a number of cases from an environment variable.
func Count(t testing.TB, variable string, otherwise int) int {
	t.Helper()
	count, err := strconv.Atoi(cmp.Or(os.Getenv(variable), strconv.Itoa(otherwise)))
	if err != nil || count < 1 {
		t.Fatalf("%s must be a positive number", variable)
	}
	return count
}

// Run checks every case, then shrinks and reports the shortest failure of each symptom.
func (p Test[S]) Run(t testing.TB) {
	t.Helper()
	if replay := os.Getenv("HCPTF_REPLAY"); replay != "" {
		p.replay(t, replay)
		return
	}
	patience, err := time.ParseDuration(cmp.Or(os.Getenv("HCPTF_SHRINK"), "2m"))
	if err != nil {
		t.Fatalf("HCPTF_SHRINK: %v", err)
	}
	shrinkers := onEveryCore()
	for _, found := range p.search(t, p.seed(t)) {
		shrinkers.Go(func() error {
			report(t, p.shrink(found, time.Now().Add(patience), func(steps []S) outcome { return p.try(t, steps) }))
			return nil
		})
	}
	_ = shrinkers.Wait()
}

func (p Test[S]) seed(t testing.TB) int {
	text := cmp.Or(os.Getenv("HCPTF_SEED"), p.Seed)
	if text == RandomSeed {
		return rand.IntN(1_000_000)
	}
	seed, err := strconv.Atoi(text)
	if err != nil {
		t.Fatalf("HCPTF_SEED must be a number or %q", RandomSeed)
	}
	return seed
}

func (p Test[S]) search(t testing.TB, seed int) map[string]failure[S] {
	const casesPerSeed = 100_003
	var (
		mu       sync.Mutex
		skipped  string
		shortest = map[string]failure[S]{}
		workers  = onEveryCore()
	)
	t.Logf("%d cases with HCPTF_SEED=%d", p.Cases, seed)
	for i := range p.Cases {
		steps := p.Steps.Example(seed*casesPerSeed + i)
		workers.Go(func() error {
			result := p.try(t, steps)
			mu.Lock()
			defer mu.Unlock()
			skipped = cmp.Or(skipped, result.skipped)
			if result.symptom == "" {
				return nil
			}
			t.Errorf("case %d fails with %.60q: %.2000s", i, result.symptom, encode(steps))
			if known, ok := shortest[result.symptom]; !ok || len(steps) < len(known.steps) {
				shortest[result.symptom] = failure[S]{result, steps}
			}
			return nil
		})
	}
	_ = workers.Wait()
	if skipped != "" && len(shortest) == 0 {
		t.Skip(skipped)
	}
	return shortest
}

func (p Test[S]) replay(t testing.TB, encoded string) {
	var steps []S
	decoder := json.NewDecoder(strings.NewReader(encoded))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&steps); err != nil {
		t.Fatalf("HCPTF_REPLAY is not a case of this test: %v", err)
	}
	if result := p.try(t, steps); result.symptom != "" {
		report(t, failure[S]{result, steps})
	}
}

func (p Test[S]) try(t testing.TB, steps []S) outcome {
	return try(t, func(a *attempt) { p.Check(a, steps) })
}

func report[S fmt.Stringer](t testing.TB, f failure[S]) {
	var list strings.Builder
	for i, step := range f.steps {
		fmt.Fprintf(&list, "  %d. %s\n", i+1, step)
	}
	t.Errorf("these steps fail:\n%sTo replay them, in this package:\n  HCPTF_REPLAY='%s' go test -run '^%s$'\nWhat happened:\n%s",
		&list, encode(f.steps), strings.ReplaceAll(t.Name(), "/", "$/^"), strings.Join(f.log, "\n"))
}

func encode[S any](steps []S) string { return acctest.JSON(append([]S{}, steps...)) }

func onEveryCore() *errgroup.Group {
	group := &errgroup.Group{}
	group.SetLimit(runtime.GOMAXPROCS(0))
	return group
}
