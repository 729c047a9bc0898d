package histories

import (
	"slices"

	"pgregory.net/rapid"
)

// anyHistory is a first apply, then rounds of changes that each end in an apply.
func (a *area) anyHistory(t *rapid.T) []step {
	d := dice{t, a}
	theme := oneOf(d, a.themes...)

	var steps []step
	if slices.Contains(theme, "second_run") || d.oneIn(5) {
		steps = append(steps, step{Do: addSecondRun})
	}
	if d.oneIn(3) {
		steps = append(steps, step{Do: flipLifecycle, Block: oneOf(d, theme...)})
	}
	steps = append(steps, oneOf(d, step{Do: apply}, step{Do: apply}, step{Do: apply}, d.anyApply(theme, "", a.writes)))
	for range 1 + d.below(3) {
		changes, replace := oneOf(d, 0, 1, 1, 1, 2, 2), ""
		for range changes {
			steps = append(steps, d.anyChange(theme))
		}
		if changes == 0 || d.oneIn(8) {
			replace = d.anyBlock(theme, func(block) bool { return true })
		}
		// Most changes take few writes, but a workspace's takes along all that is in it.
		writes := oneOf(d, 1, 1, 2, 3, 5)
		if slices.Contains(theme, "app") && d.oneIn(2) {
			writes = a.writes
		}
		steps = append(steps, d.anyApply(theme, replace, writes))
		if d.oneIn(3) {
			steps = append(steps, step{Do: oneOf(d, revert, revert, addAgain)})
		}
	}
	if d.oneIn(3) {
		steps = append(steps, d.anyChange(theme))
	}
	return steps
}

func (d dice) anyChange(theme []string) step {
	do := oneOf(d, edit, edit, edit, edit, changeKey, changeKey, changeLabel, changeLabel, move, flipLifecycle, remove, remove,
		editOutside, deleteOutside, destroyOutside)
	name := d.anyBlock(theme, func(b block) bool {
		switch do {
		case edit:
			return b.editable()
		case editOutside:
			return objects[b.name].field != ""
		case deleteOutside:
			return objects[b.name].list != "" && !objects[b.name].undeletable
		case destroyOutside:
			return slices.Contains(workspaces, b.name)
		default:
			return true
		}
	})
	if name == "" {
		return step{Do: changeKey, Block: oneOf(d, theme...)}
	}
	return step{Do: do, Block: name}
}

func (d dice) anyApply(theme []string, replace string, writes int) step {
	s := step{Do: apply, Replace: replace, Saved: d.oneIn(5)}
	s.Elsewhere = s.Saved && d.oneIn(2)
	startsRuns := slices.Contains(theme, "run") || slices.Contains(theme, "module")
	// Never both: a run that is scripted to fail would outlive a kill, and fail a later apply.
	if startsRuns && d.oneIn(4) {
		s.RunsFail = true
	} else if !d.oneIn(3) {
		s.Fault = fault{Mishap: oneOf(d, kill, kill, lostReply, serverError), Committed: !d.oneIn(3), At: anyWrite, Skip: d.below(writes)}
		if startsRuns && d.oneIn(2) {
			s.Fault.At, s.Fault.Skip = oneOf(d, runStart, confirmation), 0
		}
	}
	return s
}

func (d dice) anyBlock(theme []string, suits func(block) bool) string {
	var all, themed []string
	for _, b := range d.area.blocks {
		if !suits(b) {
			continue
		}
		all = append(all, b.name)
		if slices.Contains(theme, b.name) {
			themed = append(themed, b.name)
		}
	}
	if len(all) == 0 {
		return ""
	}
	if len(themed) == 0 || d.oneIn(5) {
		return oneOf(d, all...)
	}
	return oneOf(d, themed...)
}

// dice draws evenly, where rapid's integers favour the ends of their range.
type dice struct {
	t    *rapid.T
	area *area
}

func (d dice) below(limit int) (n int) {
	for range 12 {
		if n *= 2; rapid.Bool().Draw(d.t, "bit") {
			n++
		}
	}
	return n % limit
}

func (d dice) oneIn(n int) bool { return d.below(n) == 0 }

func oneOf[T any](d dice, options ...T) T { return options[d.below(len(options))] }
