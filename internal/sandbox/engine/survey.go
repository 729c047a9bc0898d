package engine

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"
)

// moduleSurvey is what executing a root module needs to know of its code.
type moduleSurvey struct {
	// needsInit is false only when the code certainly has nothing to install.
	needsInit          bool
	ephemeralVariables map[string]bool
}

var selfContainedBlocks = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "terraform"}, {Type: "locals"}, {Type: "moved"},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "resource", LabelNames: []string{"type", "name"}},
}}

func surveyModule(module fs.FS) moduleSurvey {
	entries, err := fs.ReadDir(module, ".")
	survey := moduleSurvey{needsInit: err != nil, ephemeralVariables: map[string]bool{}}
	parser := hclparse.NewParser()
	for _, entry := range entries {
		parse := parser.ParseHCL
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if isJSON {
			parse = parser.ParseJSON
		}
		if !strings.HasSuffix(name, ".tf") && !strings.HasSuffix(name, ".tofu") {
			continue
		}
		source, err := fs.ReadFile(module, entry.Name())
		file, diagnostics := parse(source, entry.Name())
		if err != nil || diagnostics.HasErrors() {
			survey.needsInit = true
			continue
		}
		content, diagnostics := file.Body.Content(selfContainedBlocks)
		survey.needsInit = survey.needsInit || diagnostics.HasErrors()
		for _, block := range content.Blocks {
			survey.note(block)
		}
	}
	return survey
}

func (m *moduleSurvey) note(block *hcl.Block) {
	switch block.Type {
	case "resource":
		m.needsInit = m.needsInit || block.Labels[0] != "terraform_data"
	case "terraform":
		_, diagnostics := block.Body.Content(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "required_version"}}})
		m.needsInit = m.needsInit || diagnostics.HasErrors()
	case "variable":
		content, _, _ := block.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "ephemeral"}}})
		if attribute := content.Attributes["ephemeral"]; attribute != nil {
			value, _ := attribute.Expr.Value(nil)
			m.ephemeralVariables[block.Labels[0]] = value.RawEquals(cty.True)
		}
	}
}

// usesExternalProviders reports whether a state needs providers that the code may no longer name.
func usesExternalProviders(state []byte) bool {
	file, _ := ParseState(state)
	return slices.ContainsFunc(file.Resources, func(r StateResource) bool { return !strings.Contains(r.Provider, "terraform.io/builtin/") })
}
