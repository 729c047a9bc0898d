package migrate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

const ourName = "hcptf"

// usesTFE reports whether a module itself still needs hashicorp/tfe. It does to forget a resource, but not to move one.
func (m *module) usesTFE() bool {
	isTFE := func(typeName string) bool { return strings.HasPrefix(typeName, "tfe_") }
	return slices.ContainsFunc(m.declarations, func(d *declaration) bool { return d.isTFE() && !d.leaves() || d.isForgotten() }) ||
		slices.ContainsFunc(m.blocks("removed"), func(b located) bool { return isTFE(typeOf(b.argument("from"))) }) ||
		slices.ContainsFunc(m.blocks("action"), func(b located) bool { return slices.ContainsFunc(b.Labels, isTFE) }) ||
		slices.ContainsFunc(m.jsonFiles, func(f rawFile) bool { return mentionOfTFE.MatchString(f.text) }) ||
		slices.ContainsFunc(m.blocks("import"), func(b located) bool {
			d, _ := m.target(b.argument("to"))
			return d == nil && isTFE(typeOf(b.argument("to")))
		})
}

// outsideCalls returns the calls, in m and below, of modules whose code is not here.
func (m *module) outsideCalls() (outside []*call) {
	for _, below := range m.descendants() {
		for _, c := range below.calls {
			if c.child == nil && c.source != "" {
				outside = append(outside, c)
			}
		}
	}
	return outside
}

// keepsTFE reports whether a module must go on declaring and configuring hashicorp/tfe.
func (m *module) keepsTFE() bool {
	removesModule := func(b located) bool { return typeOf(b.argument("from")) == "" }
	passes := func(c *call) bool { return len(c.passedTFE()) > 0 }
	if slices.ContainsFunc(m.descendants(), (*module).usesTFE) {
		return true
	} else if len(m.outsideCalls()) == 0 && !slices.ContainsFunc(m.blocks("removed"), removesModule) {
		return false
	}
	// Code that cannot be seen may rely on whatever is configured or passed on.
	return len(m.tfeProviders()) > 0 || slices.ContainsFunc(m.callers, passes) || slices.ContainsFunc(m.calls, passes) ||
		slices.ContainsFunc(m.outsideCalls(), func(c *call) bool { return strings.Contains(c.source, "tfe") })
}

// wantsOurs reports whether a module needs this provider wherever it has hashicorp/tfe.
func (m *module) wantsOurs() bool {
	return slices.ContainsFunc(m.descendants(), func(below *module) bool {
		// A module from outside may ship its own move, and this provider must then reach the same server.
		configured := slices.ContainsFunc(below.tfeProviders(), func(b located) bool { return len(b.Body.Attributes) > 0 })
		return slices.ContainsFunc(below.declarations, (*declaration).leaves) || below.namesTFE() && !below.keepsTFE() ||
			configured && len(below.outsideCalls()) > 0
	})
}

// namesTFE reports whether a module names hashicorp/tfe as a provider.
func (m *module) namesTFE() bool {
	name, _ := m.tfeName()
	return len(m.requirements(name)) > 0 || len(m.tfeProviders()) > 0 ||
		slices.ContainsFunc(m.calls, func(c *call) bool { return len(c.passedTFE()) > 0 }) ||
		slices.ContainsFunc(m.tests, func(t *testFile) bool { return len(t.providers(name)) > 0 })
}

func (m *module) tfeProviders() []located {
	name, _ := m.tfeName()
	return labelled(m.blocks("provider"), name)
}

func labelled(blocks []located, label string) []located {
	return slices.DeleteFunc(blocks, func(b located) bool { return !slices.Equal(b.Labels, []string{label}) })
}

func (c *call) passedTFE() []field {
	name, _ := c.parent.tfeName()
	return passed(c.argument("providers"), name)
}

// passed returns the items of a providers map that give a configuration of the named provider.
func passed(providers expression, name string) []field {
	return slices.DeleteFunc(providers.fields(), func(f field) bool { return stepName(startOf(f.value), 0) != name })
}

// rewriteProviders gives this provider what hashicorp/tfe has, and takes it from that once nothing needs it.
func (p *pass) rewriteProviders(m *module) {
	if _, fault := m.tfeName(); fault != "" {
		return
	}
	keep, want := m.keepsTFE(), m.wantsOurs()
	if want && (m.namesTFE() || slices.ContainsFunc(m.declarations, (*declaration).leaves)) {
		p.rewriteRequirements(m, keep)
		for _, b := range m.tfeProviders() {
			replaceProviderBlock(b, labelled(m.blocks("provider"), ourName), keep, func(located) {})
		}
	}
	for _, c := range m.calls {
		switch passes := c.passedTFE(); {
		case c.child != nil && c.child.wantsOurs():
			repass(c.argument("providers"), passes, c.child.keepsTFE())
		case c.child != nil && !keep:
			repass(c.argument("providers"), passes, false)
		case c.child == nil && len(passes) > 0 && len(passed(c.argument("providers"), ourName)) == 0:
			p.report(c.at(), "module.%s is not a local module, and is given %s. Once it has moved, give it the same configuration of %s too",
				c.Labels[0], passes[0].value.text(), ourName)
		case c.child == nil && strings.Contains(c.source, "tfe") && slices.ContainsFunc(m.declarations, (*declaration).leaves):
			p.note(c.at(), "module.%s is not a local module, so only its author can move it", c.Labels[0])
		}
	}
}

// replaceProviderBlock writes our twin of a provider block, unless ours holds it. adapt makes any further edits to the twin.
func replaceProviderBlock(b located, ours []located, keep bool, adapt func(twin located)) {
	alias, _ := b.argument("alias").literalString()
	if slices.ContainsFunc(ours, func(other located) bool {
		otherAlias, _ := other.argument("alias").literalString()
		return otherAlias == alias
	}) {
		if !keep {
			b.file.Delete(b.Range(), b.Range())
		}
		return
	}
	twin := b
	if keep {
		twin.file = b.file.Fork()
	}
	twin.file.Replace(b.LabelRanges[0], strconv.Quote(ourName))
	if b.has("version") {
		twin.file.Delete(b.Body.Attributes["version"].SrcRange)
	}
	adapt(twin)
	if keep {
		b.file.AddAfter(b.Range(), "\n"+twin.file.Text(b.Range())+"\n", 0)
	}
}

// repass rewrites the items of a providers map that give hashicorp/tfe.
func repass(providers expression, items []field, keep bool) {
	for _, item := range items {
		key, value := ourReference(item.key), ourReference(item.value)
		whole := hcl.RangeBetween(item.key.node.Range(), item.value.node.Range())
		exists := slices.ContainsFunc(providers.fields(), func(f field) bool { return f.name == key })
		switch {
		case exists && !keep:
			providers.file.DeleteItem(whole)
		case !keep:
			item.key.replace(key)
			item.value.replace(value)
		case !exists:
			providers.file.AddItem(whole, key+" = "+value)
		}
	}
}

// ourReference is a reference to a configuration of hashicorp/tfe, such as tfe.eu, for this provider.
func ourReference(e expression) string {
	text := strings.Trim(e.text(), `"`)
	if i := strings.IndexAny(text, ".["); i >= 0 {
		return ourName + text[i:]
	}
	return ourName
}

func renameProvider(reference expression) {
	if reference.isSet() {
		reference.replace(ourReference(reference))
	}
}
