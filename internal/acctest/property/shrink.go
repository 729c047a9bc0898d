package property

import (
	"slices"
	"time"
)

// Shorter returns items less each half, then less each quarter, and so on down to single items.
func Shorter[T any](items []T) (shorter [][]T) {
	for size := (len(items) + 1) / 2; size > 0; size /= 2 {
		for start := 0; start < len(items); start += size {
			shorter = append(shorter, slices.Concat(items[:start], items[min(start+size, len(items)):]))
		}
	}
	return shorter
}

// shrink simplifies a case for as long as it fails with the same symptom, or until the deadline.
func (p Test[S]) shrink(smallest failure[S], deadline time.Time, run func([]S) outcome) failure[S] {
	tried := map[string]bool{}
	stillFails := func(steps []S) bool {
		if tried[encode(steps)] || time.Now().After(deadline) {
			return false
		}
		tried[encode(steps)] = true
		result := run(steps)
		if result.symptom != smallest.symptom {
			return false
		}
		smallest = failure[S]{result, steps}
		return true
	}
	for progress := true; progress; {
		progress = false
		for slices.ContainsFunc(Shorter(smallest.steps), stillFails) {
			progress = true
		}
		for i := range smallest.steps {
			stillFailsWith := func(step S) bool {
				return stillFails(slices.Concat(smallest.steps[:i], []S{step}, smallest.steps[i+1:]))
			}
			for slices.ContainsFunc(p.Simpler(smallest.steps[i]), stillFailsWith) {
				progress = true
			}
		}
	}
	return smallest
}
