package property

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// attempt stands in for the test while one case runs. It keeps failures to itself, and cleans up when the case ends.
type attempt struct {
	testing.TB
	ctx context.Context

	mu       sync.Mutex
	cleanups []func()
	outcome  outcome
}

type outcome struct {
	// symptom is the format of the first failure, by which one fault is told from another. It is blank for a pass.
	symptom string
	skipped string
	log     []string
}

func try(t testing.TB, check func(*attempt)) outcome {
	ctx, cancel := context.WithCancel(t.Context())
	a := &attempt{TB: t, ctx: ctx}
	untilExit(func() { check(a) })
	cancel()
	for _, cleanup := range slices.Backward(a.cleanups) {
		untilExit(cleanup)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.outcome
}

// untilExit gives do a goroutine of its own for FailNow to end.
func untilExit(do func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		do()
	}()
	<-done
}

func (a *attempt) record(symptom, text string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.outcome.symptom == "" {
		a.outcome.symptom = symptom
	}
	a.outcome.log = append(a.outcome.log, strings.TrimSpace(text))
}

func (a *attempt) Log(args ...any)                   { a.record("", fmt.Sprintln(args...)) }
func (a *attempt) Logf(format string, args ...any)   { a.record("", fmt.Sprintf(format, args...)) }
func (a *attempt) Errorf(format string, args ...any) { a.record(format, fmt.Sprintf(format, args...)) }
func (a *attempt) Error(args ...any)                 { a.Errorf("%s", fmt.Sprintln(args...)) }
func (a *attempt) Fail()                             { a.Errorf("failed") }
func (a *attempt) Fatal(args ...any)                 { a.Fatalf("%s", fmt.Sprintln(args...)) }
func (a *attempt) FailNow()                          { a.Fatalf("failed") }
func (a *attempt) Skip(args ...any)                  { a.Skipf("%s", fmt.Sprintln(args...)) }
func (a *attempt) SkipNow()                          { a.Skipf("skipped") }
func (a *attempt) Context() context.Context          { return a.ctx }

// Parallel does nothing, since Run spreads the cases over the cores.
func (a *attempt) Parallel() {}

func (a *attempt) Fatalf(format string, args ...any) {
	a.Errorf(format, args...)
	runtime.Goexit()
}

func (a *attempt) Skipf(format string, args ...any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.outcome.skipped = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func (a *attempt) Failed() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.outcome.symptom != ""
}

func (a *attempt) Cleanup(cleanup func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.cleanups = append(a.cleanups, cleanup)
}

func (a *attempt) TempDir() string {
	dir, err := os.MkdirTemp("", "hcptf-case")
	if err != nil {
		a.Fatal(err)
	}
	a.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
