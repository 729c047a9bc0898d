package consistency

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestEveryTransition(t *testing.T) {
	t.Parallel()
	for _, s := range subjects {
		t.Run(s.name(), func(t *testing.T) {
			tr := newTrial(t, s)
			for _, name := range slices.Sorted(maps.Keys(s.Args)) {
				tr.instances = append(tr.instances, &instance{
					name: strings.ReplaceAll(name, ".", "_"), settings: map[string]setting{name: {}},
				})
			}

			tr.setAll("unset", setting{unset, known})
			tr.setAll("set", setting{valueA, known})
			withA := map[*instance]acctest.Object{}
			for _, in := range tr.instances {
				withA[in] = in.server
			}
			tr.setAll("changed", setting{valueB, known})
			if tr.driftAll(withA) {
				tr.apply("changed outside")
			}
			tr.setAll("empty", setting{empty, known})
			tr.setAll("unset again", setting{unset, known})
			tr.setAll("unknown, then a new value", setting{valueA, unknownWhole})
			tr.setAll("unknown, then the old value", setting{valueA, unknownWhole})
			tr.setAll("elements unknown, then a new value", setting{valueB, unknownElements})
			tr.setAll("elements unknown, then the old value", setting{valueB, unknownElements})
			tr.setAll("unknown, then null", setting{unset, unknownWhole})
			tr.expectRefusalOfUnknown()
			if s.Undeletable == "" {
				tr.deleteAll()
				tr.setAll("deleted outside, and created from unknown values", setting{valueA, unknownWhole})
			}
		})
	}
}

func (tr *trial) setAll(step string, wanted setting) {
	tr.t.Helper()
	for _, in := range tr.instances {
		for name := range in.settings {
			in.settings[name] = tr.possible(name, wanted)
		}
	}
	tr.apply(step)
}

// expectRefusalOfUnknown checks that an argument which may not be unknown says so, rather than replace.
func (tr *trial) expectRefusalOfUnknown() {
	for _, in := range tr.instances {
		for name := range in.settings {
			if tr.Args[name].NeverUnknown {
				in.settings[name] = setting{valueA, unknownWhole}
				tr.gate++
				tr.cli.Write(tr.configuration()).Plan().Fails(name + " is not known yet")
				in.settings[name] = in.previous[name]
			}
		}
	}
}

func (tr *trial) driftAll(withA map[*instance]acctest.Object) (drifted bool) {
	for _, in := range tr.instances {
		for name := range in.settings {
			arg := tr.Args[name]
			switch {
			case arg.Drift != nil:
				arg.Drift(tr.env, in.state)
			case arg.Field == "" || arg.Replaces || arg.Unreadable || arg.NoDrift != "":
				continue
			default:
				tr.patchOutside(in, arg.Field, withA[in])
			}
			if acctest.JSON(tr.observe(in.state)) == acctest.JSON(in.server) {
				tr.t.Errorf("%s: the change outside Terraform changed nothing", in.name)
			}
			in.tampered, drifted = true, true
		}
	}
	return drifted
}

func (tr *trial) deleteAll() {
	for _, in := range tr.instances {
		if tr.Delete != nil {
			tr.Delete(tr.env, in.state)
		} else {
			tr.env.API.Delete(tr.Path(in.state))
		}
		in.tampered = true
	}
}

// TestRandomEdits changes several arguments at once. HCPTF_SEED chooses other sequences.
func TestRandomEdits(t *testing.T) {
	t.Parallel()
	const instances, steps = 4, 4
	seed, _ := strconv.Atoi(os.Getenv("HCPTF_SEED"))
	for _, s := range subjects {
		if len(s.editable()) < 3 {
			continue
		}
		t.Run(s.name(), func(t *testing.T) {
			tr := newTrial(t, s)
			edits := rapid.SliceOfN(rapid.SliceOfN(tr.settingsGenerator(), instances, instances), steps, steps).Example(seed)
			for i := range instances {
				tr.instances = append(tr.instances, &instance{name: fmt.Sprint("random", i)})
			}
			for step, edit := range edits {
				for i, in := range tr.instances {
					in.settings = edit[i]
				}
				tr.apply(fmt.Sprintf("seed %d, edit %d", seed, step))
			}
		})
	}
}

// editable names the arguments that can be combined freely, groups apart.
func (s subject) editable() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Args)), func(name string) bool {
		return s.Args[name].Alone || len(s.Args[name].With) > 0
	})
}

func (tr *trial) settingsGenerator() *rapid.Generator[map[string]setting] {
	return rapid.Custom(func(t *rapid.T) map[string]setting {
		settings, taken := map[string]setting{}, map[string]bool{}
		for _, name := range rapid.Permutation(tr.editable()).Draw(t, "order") {
			drawn := setting{
				slot:    rapid.SampledFrom([]slot{unset, valueA, valueB, empty}).Draw(t, "slot"),
				secrecy: rapid.SampledFrom([]secrecy{known, known, unknownWhole, unknownElements}).Draw(t, "secrecy"),
			}
			group := tr.Args[name].Group
			if taken[group] {
				drawn = setting{}
			}
			taken[group] = group != "" && (taken[group] || drawn != setting{})
			settings[name] = tr.possible(name, drawn)
		}
		return settings
	})
}
