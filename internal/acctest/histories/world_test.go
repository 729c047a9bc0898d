package histories

import (
	"fmt"
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// world is one history's server and working directory, and what the model knows of them.
type world struct {
	t     acctest.T
	env   *acctest.Env
	cli   *acctest.CLI
	tally *tally
	given map[string]string

	config configuration
	// undo holds the configurations that revert goes back to.
	undo    []configuration
	counter int

	workspaceIDs map[string]string
	runs         map[string]*run
	// applied holds the runs that changed each workspace's state, by its ID, oldest first.
	applied map[string][]*run
	// mayRepeat holds the records that have a reason to run an unchanged revision once more.
	mayRepeat map[string]bool
	// mayHaveOrphans is true while the server may hold an object that never reached state.
	mayHaveOrphans bool
	// warnings is the text of every warning so far.
	warnings string
}

func newWorld(t acctest.T, a *area, tally *tally) *world {
	env := acctest.NewSandbox(t, func(options *sandbox.Options) { options.Record, options.ProcessingDelay = false, 2*time.Millisecond })
	env.ProviderArguments = "adopt_existing = true"
	return &world{
		t: t, env: env, cli: env.ProcessCLI(), tally: tally, given: a.given(env), config: configuration{area: a.name, forms: map[string]form{}},
		workspaceIDs: map[string]string{}, runs: map[string]*run{}, applied: map[string][]*run{}, mayRepeat: map[string]bool{},
	}
}

func (w *world) locals() string {
	text := "locals {\n"
	for name, value := range w.given {
		text += fmt.Sprintf("%s = %q\n", name, value)
	}
	return text + "}\n"
}

func (w *world) must(err error) {
	if err != nil {
		w.t.Fatal(err)
	}
}

// fresh returns a number that no edition, label or key has had.
func (w *world) fresh() int {
	w.counter++
	return w.counter
}

func (w *world) take(s step) {
	w.t.Log(s)
	w.tally.add(s.kinds()...)
	change := func(do func(*form)) { w.commit(w.config.with(s.Block, do)) }
	switch s.Do {
	case apply:
		w.applyAndCheck(s)
	case edit:
		change(func(f *form) { f.edition = w.fresh() })
	case changeKey:
		change(func(f *form) { f.key = w.fresh() })
	case changeLabel:
		change(func(f *form) { f.label = w.fresh() })
	case flipLifecycle:
		change(func(f *form) { f.createFirst = !f.createFirst })
	case remove:
		change(func(f *form) { f.removed = true })
	case addAgain:
		w.commit(w.config.restored())
	case addSecondRun:
		next := w.config
		next.secondRun = true
		w.commit(next)
	case move:
		w.move(s.Block)
	case revert:
		if last := len(w.undo) - 1; last >= 0 {
			w.reconfigure(w.undo[last])
			w.undo = w.undo[:last]
		}
	case editOutside:
		w.editOutside(s.Block)
	case deleteOutside:
		w.deleteOutside(s.Block)
	case destroyOutside:
		w.destroyOutside(s.Block)
	default:
		w.t.Fatalf("there is no step %q", s.Do)
	}
}

func (w *world) commit(next configuration) {
	w.undo = append(w.undo, w.config)
	w.reconfigure(next)
}

// reconfigure notes which records the change gives a reason to run.
func (w *world) reconfigure(next configuration) {
	for _, b := range blocks {
		edited := w.config.forms[b.name].edition != next.forms[b.name].edition && !slices.Contains(workspaces, b.name)
		if edited || w.config.address(b.name) != next.address(b.name) || w.config.has(b.name) != next.has(b.name) {
			w.allowRepeat(b.name)
		}
	}
	w.config = next
}

// move is the one change of address that is no reason for a run.
func (w *world) move(name string) {
	next := w.config.with(name, func(f *form) { f.label = w.fresh() })
	block := fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", w.config.resource(name), next.resource(name))
	next.moves = append(slices.Clone(next.moves), block)
	w.undo, w.config = append(w.undo, w.config), next
}

// asksToDelete reports whether an apply is to delete a block's object with nothing already in its place.
func (w *world) asksToDelete(s step, name string) bool {
	return !w.config.has(name) || s.Replace == name && !w.config.createsFirst(name)
}
