package histories

import "testing"

// TestRareHistories holds histories that chance seldom draws. In each, an apply ends early and leaves a deposed object in state.
func TestRareHistories(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string][]step{
		"a workspace gets a new key": {
			{Do: flipLifecycle, Block: "run"}, {Do: apply}, {Do: changeKey, Block: "app"},
			{Do: apply, Fault: fault{Mishap: kill, At: confirmation, Committed: true}},
		},
		"a workspace is replaced": {
			{Do: flipLifecycle, Block: "run"}, {Do: apply}, {Do: apply, Replace: "app", RunsFail: true},
		},
		"a module is replaced": {
			{Do: flipLifecycle, Block: "module"}, {Do: apply},
			{Do: apply, Replace: "module", Fault: fault{Mishap: kill, At: anyWrite, Skip: 4}},
		},
	} {
		t.Run(name, func(t *testing.T) { check(t, workspaceArea, &tally{counts: map[string]int{}}, steps) })
	}
}
