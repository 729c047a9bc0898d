package migrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
)

// requirement is one entry of required_providers.
type requirement struct {
	*hclsyntax.Attribute
	block located
}

func (r requirement) setting(name string) expression {
	for _, f := range r.block.argument(r.Name).fields() {
		if f.name == name {
			return f.value
		}
	}
	return expression{}
}

// source is the entry's source address in lower case.
func (r requirement) source() string {
	address, given := r.setting("source").literalString()
	if !given {
		return "hashicorp/" + r.Name
	}
	return strings.ToLower(address)
}

func (m *module) requirementBlocks() (blocks []located) {
	for _, settings := range m.blocks("terraform") {
		blocks = append(blocks, settings.blocks("required_providers")...)
	}
	return blocks
}

// requirements returns the entries of one name, or all for a blank one. An override file may repeat a name.
func (m *module) requirements(name string) (found []requirement) {
	for _, block := range m.requirementBlocks() {
		for _, a := range block.arguments() {
			if name == "" || a.Name == name {
				found = append(found, requirement{a, block})
			}
		}
	}
	return found
}

// tfeName returns what a module calls hashicorp/tfe, or why that is not clear.
func (m *module) tfeName() (name, fault string) {
	var names []string
	for _, r := range m.requirements("") {
		switch source := r.source(); {
		case source == "tfe" || strings.HasSuffix("/"+source, "/hashicorp/tfe"):
			names = append(names, r.Name)
		case r.Name == "tfe":
			return "tfe", "in this module, tfe is " + source + ", whose state cannot be moved"
		}
	}
	if slices.Sort(names); len(slices.Compact(names)) > 1 {
		return "tfe", "this module has several names for hashicorp/tfe. Use one"
	}
	return append(names, "tfe")[0], ""
}

// rewriteRequirements requires this provider beside hashicorp/tfe, or in its place.
func (p *pass) rewriteRequirements(m *module, keep bool) {
	name, _ := m.tfeName()
	theirs, isRequired := m.requirements(name), len(m.requirements(ourName)) > 0
	for _, r := range theirs {
		switch file := r.block.file; {
		case isRequired && !keep:
			file.Delete(r.SrcRange)
		case isRequired:
		case keep:
			file.AddTo(r.block.Block, r.SrcRange, p.ourRequirement(r), 1)
		default:
			file.Rewrite(r.SrcRange, file.Comments(r.SrcRange)+p.ourRequirement(r), 2)
		}
		isRequired = true
	}
	if isRequired {
		return
	}
	entry := p.ourRequirement(requirement{})
	if blocks := m.requirementBlocks(); len(blocks) > 0 {
		blocks[0].file.AddTo(blocks[0].Block, hcl.Range{}, entry, 1)
	} else {
		m.fileNamed("versions.tf").Append("terraform {\nrequired_providers {\n" + entry + "}\n}\n")
	}
}

// ourRequirement writes the entry that corresponds to one of hashicorp/tfe, if there is one.
func (p *pass) ourRequirement(theirs requirement) string {
	host, address, _ := strings.Cut(provider.Address, "/")
	var aliases []string
	if theirs.Attribute != nil {
		// Each CLI assumes its own registry, unless the author has named one.
		if given, _, _ := strings.Cut(theirs.source(), "/"); given == host || given == "registry.opentofu.org" {
			address = given + "/" + address
		}
		items, _ := theirs.setting("configuration_aliases").elements()
		for _, item := range items {
			aliases = append(aliases, ourReference(item))
		}
	}
	entry := fmt.Sprintf("source = %q\n", address)
	if release, err := version.NewSemver(p.version); err == nil && release.Prerelease() == "" {
		entry += fmt.Sprintf("version = %q\n", ">= "+release.String())
	}
	if len(aliases) > 0 {
		entry += "configuration_aliases = [" + strings.Join(aliases, ", ") + "]\n"
	}
	return ourName + " = {\n" + entry + "}\n"
}

// checkRequiredVersion reports a module that allows no CLI which can move between providers.
func (p *pass) checkRequiredVersion(m *module) {
	for _, settings := range m.blocks("terraform") {
		text, _ := settings.argument("required_version").literalString()
		if allowed, err := version.NewConstraint(text); err == nil && !allowsMoves(allowed) {
			p.report(settings.argument("required_version").at(), "the move needs Terraform 1.8 or OpenTofu 1.10. Allow a later version here")
		}
	}
}

func allowsMoves(allowed version.Constraints) bool {
	const firstMinor, farMinor, farPatch = 8, 50, 30
	for minor := firstMinor; minor < farMinor; minor++ {
		for patch := range farPatch {
			if allowed.Check(version.Must(version.NewVersion(fmt.Sprintf("1.%d.%d", minor, patch)))) {
				return true
			}
		}
	}
	return false
}
