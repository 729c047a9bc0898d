package migrate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var mockBlocks = map[tfkit.Kind]string{tfkit.KindResource: "mock_resource", tfkit.KindData: "mock_data"}

func overrides(in located) []located {
	return slices.Concat(in.blocks("override_resource"), in.blocks("override_data"))
}

func (p *pass) rewriteOverrides(in located, m *module) {
	for _, override := range overrides(in) {
		switch d, _ := m.target(override.argument("target")); {
		case d == nil || !d.leaves():
		case d.isForgotten():
			override.file.Delete(override.Range())
		default:
			m.retarget(override.argument("target"))
			p.rewriteMockValues(override, "values", d.twin)
		}
	}
}

// rewriteMocks rewrites the inside of what has become our mock_provider block.
func (p *pass) rewriteMocks(provider located, t *testFile, known map[typeKey]*twin) {
	var mocked []*twin
	for _, kind := range []tfkit.Kind{tfkit.KindResource, tfkit.KindData} {
		for _, mock := range provider.blocks(mockBlocks[kind]) {
			counterpart := known[typeKey{kind, strings.Join(mock.Labels, "")}]
			if counterpart == nil || counterpart.absorbed != nil {
				provider.file.Delete(mock.Range())
				continue
			}
			provider.file.Replace(mock.LabelRanges[0], strconv.Quote(counterpart.TypeName))
			p.rewriteMockValues(mock, "defaults", counterpart)
			mocked = append(mocked, counterpart)
		}
	}
	p.rewriteOverrides(provider, t.module)
	for _, override := range overrides(provider) {
		if d, _ := t.module.target(override.argument("target")); d != nil && !d.leaves() {
			provider.file.Delete(override.Range())
		}
	}

	var added []string
	for _, m := range t.modules() {
		for _, below := range m.descendants() {
			for _, d := range below.declarations {
				if d.leaves() && d.twin.idPrefix != "" && d.isReferredToByID() && !slices.Contains(mocked, d.twin) {
					mocked = append(mocked, d.twin)
					added = append(added,
						fmt.Sprintf("%s %q {\ndefaults = { id = %q }\n}\n", mockBlocks[d.kind], d.twin.TypeName, d.twin.idPrefix+"mock"))
				}
			}
		}
	}
	if len(added) > 0 {
		const why = "# This provider refuses the random text that a mock gives as an ID.\n"
		provider.file.AddTo(provider.Block, hcl.Range{}, why+strings.Join(added, "\n"), 0)
	}
}

func (d *declaration) isReferredToByID() bool { return d.read["id"] && mockBlocks[d.kind] != "" }

// rewriteMockValues renames the attributes that a mock gives, and reports those that cannot be.
func (p *pass) rewriteMockValues(mock located, argument string, counterpart *twin) {
	for _, f := range mock.argument(argument).fields() {
		if rename, _ := counterpart.rename(f.name); rename.ReadAs != "" {
			f.key.replace(rename.ReadAs)
		} else if counterpart.readsDifferently(f.name) {
			p.report(f.key.at(), "this mock gives %s, which differs in %s. Correct it or remove it", f.name, counterpart.TypeName)
		}
	}
}
