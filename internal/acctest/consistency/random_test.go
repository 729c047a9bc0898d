package consistency

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest/property"
)

const randomInstances, randomEdits = 4, 4

// TestRandomEdits changes several arguments at once, in other ways on each run.
func TestRandomEdits(t *testing.T) {
	t.Parallel()
	for _, s := range subjects {
		if len(s.editable()) < 3 {
			continue
		}
		t.Run(s.name(), func(t *testing.T) {
			t.Parallel()
			property.Test[edit]{
				Seed: property.RandomSeed, Cases: property.Count(t, "HCPTF_CASES", 1),
				Steps: rapid.SliceOfN(s.anyEdit(), randomEdits, randomEdits), Simpler: edit.simpler, Check: s.applyEdits,
			}.Run(t)
		})
	}
}

func (s subject) applyEdits(t acctest.T, edits []edit) {
	tr := newTrial(t, s)
	for i := range randomInstances {
		tr.instances = append(tr.instances, &instance{name: fmt.Sprint("random", i), settings: map[string]setting{}})
	}
	for step, choices := range edits {
		for _, in := range tr.instances {
			for _, name := range s.editable() {
				in.settings[name] = tr.possible(name, setting{})
			}
		}
		for _, c := range choices {
			tr.instances[c.Instance].settings[c.Argument] = tr.possible(c.Argument, setting{c.Slot, c.UnknownPart})
		}
		tr.apply(fmt.Sprint("edit ", step+1))
	}
}

// edit is one configuration of all instances. An argument that it does not mention is unset.
type edit []choice

type choice struct {
	Instance    int
	Argument    string
	Slot        slot
	UnknownPart unknownPart
}

func (e edit) String() string {
	slots := map[slot]string{unset: "null", valueA: "A", valueB: "B", empty: "empty"}
	unknownLabels := map[unknownPart]string{unknownWhole: " (unknown)", unknownElements: " (elements unknown)"}
	var texts []string
	for _, c := range e {
		texts = append(texts, fmt.Sprintf("random%d.%s = %s%s", c.Instance, c.Argument, slots[c.Slot], unknownLabels[c.UnknownPart]))
	}
	return "apply {" + strings.Join(texts, ", ") + "}"
}

func (e edit) simpler() (simpler []edit) {
	for _, fewer := range property.Shorter(e) {
		simpler = append(simpler, fewer)
	}
	for i, c := range e {
		if c.UnknownPart != known {
			plain := slices.Clone(e)
			plain[i].UnknownPart = known
			simpler = append(simpler, plain)
		}
	}
	return simpler
}

// editable names the arguments that can be combined freely, groups apart.
func (s subject) editable() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Args)), func(name string) bool {
		return s.Args[name].Alone || len(s.Args[name].With) > 0
	})
}

func (s subject) anyEdit() *rapid.Generator[edit] {
	return rapid.Custom(func(t *rapid.T) (e edit) {
		for i := range randomInstances {
			taken := map[string]bool{}
			for _, name := range rapid.Permutation(s.editable()).Draw(t, "order") {
				drawn := setting{
					slot:        rapid.SampledFrom([]slot{unset, valueA, valueB, empty}).Draw(t, "slot"),
					unknownPart: rapid.SampledFrom([]unknownPart{known, known, unknownWhole, unknownElements}).Draw(t, "unknownPart"),
				}
				if group := s.Args[name].Group; drawn != (setting{}) && !taken[group] {
					taken[group] = group != ""
					e = append(e, choice{i, name, drawn.slot, drawn.unknownPart})
				}
			}
		}
		return e
	})
}
