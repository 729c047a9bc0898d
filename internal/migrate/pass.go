// Package migrate rewrites configurations from hashicorp/tfe to this provider.
//
// What cannot be proven right stays on hashicorp/tfe and is reported, so the result is always a
// working configuration. The types' differences come from their tfkit.Counterpart.
package migrate

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// pass is one attempt to rewrite a tree. An obstacle that it finds may undo what it has done so far,
// so passes are repeated until one finds no new obstacle.
type pass struct {
	*tree
	// version is the provider's, for required_providers.
	version string

	followed map[hclsyntax.Expression]*shape
	places   map[hclsyntax.Expression]place
	findings []finding
	isSpoilt bool
}

// rewrite edits the files of t in memory, and returns what the user must know.
func rewrite(ctx context.Context, t *tree, version string) []finding {
	known := twins(ctx)
	for {
		p := &pass{
			tree: t, version: version,
			followed: map[hclsyntax.Expression]*shape{}, places: map[hclsyntax.Expression]place{},
		}
		for _, m := range t.modules {
			p.begin(m, known)
		}
		for _, test := range t.tests {
			test.file.Reset()
		}
		if p.run(known); !p.isSpoilt {
			return p.findings
		}
	}
}

func (p *pass) begin(m *module, known map[typeKey]*twin) {
	clear(m.added)
	for _, file := range m.files {
		file.Reset()
	}
	for _, d := range m.declarations {
		d.twin, d.outcome = known[typeKey{d.kind, d.typeName}], outcome{read: map[string]bool{}}
	}
}

// run goes from the inside out, since each step copies text that the earlier ones have rewritten.
func (p *pass) run(known map[typeKey]*twin) {
	for _, step := range []func(*module){p.screen, p.planFolds, p.refuseCycles, p.followModule, p.rewriteImports} {
		for _, m := range p.modules {
			step(m)
		}
		if p.isSpoilt {
			return
		}
	}
	for _, test := range p.tests {
		p.followTest(test)
	}
	for _, step := range []func(*module){p.convertModule, p.writeMoves, p.rewriteProviders} {
		for _, m := range p.modules {
			step(m)
		}
	}
	for _, test := range p.tests {
		p.rewriteTestProviders(test, known)
	}
	p.reportUnreadTests()
}

// screen holds back what cannot move, whatever its arguments are.
func (p *pass) screen(m *module) {
	_, providerFault := m.tfeName()
	for _, d := range m.declarations {
		switch {
		case !d.isTFE():
		case providerFault != "":
			p.hold(d, d.at(), "%s", providerFault)
		case d.twin == nil:
			p.hold(d, d.at(), "this provider has no counterpart of it")
		case !d.leaves():
		case d.declaredAgain != nil:
			p.hold(d, d.at(), "it is also declared in %s. Merge the two", filepath.Base(d.declaredAgain.file.Path))
		case d.twin.absorbed == nil && m.byAddress[address(d.kind, d.twin.TypeName, d.label)] != nil:
			p.hold(d, d.at(), "%s exists already. Rename one of the two", address(d.kind, d.twin.TypeName, d.label))
		case d.typeName == runFrom && len(d.blocks("destroy")) > 0:
			d.companion = m.freeLabel(tfkit.KindResource, teardownType, d.label)
		}
	}
	for _, file := range m.jsonFiles {
		p.reportJSON(file, m)
	}
}

// hold keeps a declaration on hashicorp/tfe. The first reason stands.
func (p *pass) hold(d *declaration, at position, format string, args ...any) {
	if d.obstacle == nil {
		d.obstacle = &finding{position: at, text: d.address() + " stays on hashicorp/tfe: " + fmt.Sprintf(format, args...) + "."}
		p.isSpoilt = true
	}
}

// report lists a place that needs work by hand.
func (p *pass) report(at position, format string, args ...any) {
	p.findings = append(p.findings, finding{position: at, text: fmt.Sprintf(format, args...) + "."})
}

// note tells of a change in behaviour that needs no work.
func (p *pass) note(at position, format string, args ...any) {
	p.findings = append(p.findings, finding{position: at, text: fmt.Sprintf(format, args...) + ".", isNote: true})
}

// freeLabel returns a label near the wanted one that no declaration of that type has, or may get by moving.
func (m *module) freeLabel(kind tfkit.Kind, typeName, wanted string) string {
	label := wanted
	takesLabel := func(d *declaration) bool {
		return d.kind == kind && d.label == label && (d.typeName == typeName || d.twin != nil && d.twin.TypeName == typeName)
	}
	for i := 2; slices.ContainsFunc(m.declarations, takesLabel); i++ {
		label = fmt.Sprintf("%s_%d", wanted, i)
	}
	return label
}
