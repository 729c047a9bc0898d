package property

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

type number int

func (n number) String() string { return fmt.Sprint("add ", int(n)) }

func numbers(t *testing.T, check func(acctest.T, []number)) Test[number] {
	for _, name := range []string{"HCPTF_SEED", "HCPTF_SHRINK", "HCPTF_REPLAY"} {
		t.Setenv(name, "")
	}
	return Test[number]{
		Seed: "1", Cases: 20, Check: check,
		Steps:   rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 99), func(n int) number { return number(n) }), 10, 20),
		Simpler: func(n number) []number { return []number{n / 2, max(0, n-1)} },
	}
}

func reportOf(t *testing.T, test Test[number]) string {
	return strings.Join(try(t, func(a *attempt) { test.Run(a) }).log, "\n")
}

func TestFailureShrinksAndReplays(t *testing.T) {
	test := numbers(t, func(t acctest.T, steps []number) {
		if len(steps) == 0 {
			t.Fatalf("another symptom, which shrinking must not slip into")
		}
		if slices.Max(steps) >= 42 {
			t.Fatalf("too large, in %s", t.TempDir())
		}
	})
	const smallest = "these steps fail:\n  1. add 42\nTo replay"
	report := reportOf(t, test)
	if !strings.Contains(report, smallest) {
		t.Fatalf("the failure did not shrink to its one cause:\n%s", report)
	}

	t.Setenv("HCPTF_REPLAY", regexp.MustCompile(`HCPTF_REPLAY='(.*?)'`).FindStringSubmatch(report)[1])
	if report := reportOf(t, test); !strings.HasPrefix(report, smallest) {
		t.Errorf("the replay did not fail alike:\n%s", report)
	}
}

func TestSeedChoosesTheCases(t *testing.T) {
	var (
		mu   sync.Mutex
		seen map[string]bool
	)
	test := numbers(t, func(_ acctest.T, steps []number) {
		mu.Lock()
		defer mu.Unlock()
		seen[encode(steps)] = true
	})
	casesOf := func(seed string) string {
		t.Setenv("HCPTF_SEED", seed)
		seen = map[string]bool{}
		test.Run(t)
		acctest.Equal(t, "the number of different cases", len(seen), test.Cases)
		return acctest.JSON(seen)
	}
	first := casesOf("7")
	acctest.Equal(t, "one seed's giving the same cases", first == casesOf("7"), true)
	acctest.Equal(t, "two seeds' giving the same cases", first == casesOf("8"), false)
}

func TestFailedCaseCleansUpAtOnce(t *testing.T) {
	var dir string
	result := try(t, func(a *attempt) {
		dir = a.TempDir()
		a.Fatal("stop")
		a.Log("went on")
	})
	acctest.Equal(t, "the log", strings.Join(result.log, ", "), "stop")
	if _, err := os.Stat(dir); !os.IsNotExist(err) {
		t.Errorf("%s is still there: %v", dir, err)
	}
}
