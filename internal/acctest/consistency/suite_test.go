package consistency

import (
	"maps"
	"slices"
	"strings"
	"testing"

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
