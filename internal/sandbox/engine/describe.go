package engine

import (
	"archive/tar"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// maxDescribedBytes bounds each file that is read into memory.
const maxDescribedBytes = 16 << 20

// Module is what a registry tells of a module's root directory, in the form of its protocol.
type Module struct {
	Readme    string           `json:"readme"`
	Empty     bool             `json:"empty"`
	Inputs    []ModuleInput    `json:"inputs"`
	Outputs   []moduleOutput   `json:"outputs"`
	Resources []moduleResource `json:"resources"`
}

// ModuleInput is a declared variable. Its default is in JSON.
type ModuleInput struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description"`
	Default     string `json:"default"`
	Required    bool   `json:"required"`
	Sensitive   bool   `json:"sensitive"`
}

type moduleOutput struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

type moduleResource struct {
	Type string `json:"type"`
	Name string `json:"name"`
}

var (
	describedBlocks = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "variable", LabelNames: []string{"name"}},
		{Type: "output", LabelNames: []string{"name"}},
		{Type: "resource", LabelNames: []string{"type", "name"}},
	}}
	describedAttributes = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{
		{Name: "type"}, {Name: "description"}, {Name: "default"}, {Name: "sensitive"},
	}}
)

// DescribeModule refuses an archive that is unsafe, or whose root directory has code that does not parse.
func DescribeModule(archive []byte) (Module, error) {
	m := Module{Empty: true, Inputs: []ModuleInput{}, Outputs: []moduleOutput{}, Resources: []moduleResource{}}
	err := walkArchive(archive, func(header *tar.Header, content io.Reader) error {
		name := path.Clean(header.Name)
		isCode := strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tf") && !strings.HasPrefix(name, ".")
		if header.Typeflag != tar.TypeReg || path.Dir(name) != "." || !isCode && !strings.EqualFold(name, "README.md") {
			return nil
		}
		if header.Size > maxDescribedBytes {
			return fmt.Errorf("the file %q is too large", name)
		}
		source, err := io.ReadAll(content)
		if err == nil && isCode {
			return m.addFile(name, source)
		}
		m.Readme = string(source)
		return err
	})
	return m, err
}

func (m *Module) addFile(name string, source []byte) error {
	parse := hclparse.NewParser().ParseHCL
	if strings.HasSuffix(name, ".json") {
		parse = hclparse.NewParser().ParseJSON
	}
	file, diagnostics := parse(source, name)
	if diagnostics.HasErrors() {
		return diagnostics
	}
	content, _, diagnostics := file.Body.PartialContent(describedBlocks)
	if diagnostics.HasErrors() {
		return diagnostics
	}
	m.Empty = false
	for _, block := range content.Blocks {
		body, _, _ := block.Body.PartialContent(describedAttributes)
		description := ""
		if value := constant(body.Attributes["description"]); value.Type() == cty.String && !value.IsNull() {
			description = value.AsString()
		}
		switch block.Type {
		case "variable":
			m.Inputs = append(m.Inputs, describeInput(block.Labels[0], description, body.Attributes, source))
		case "output":
			m.Outputs = append(m.Outputs, moduleOutput{block.Labels[0], description})
		default:
			m.Resources = append(m.Resources, moduleResource{block.Labels[0], block.Labels[1]})
		}
	}
	return nil
}

func describeInput(name, description string, attributes hcl.Attributes, source []byte) ModuleInput {
	in := ModuleInput{
		Name: name, Type: "any", Description: description,
		Required: attributes["default"] == nil, Sensitive: constant(attributes["sensitive"]).RawEquals(cty.True),
	}
	if declared := attributes["type"]; declared != nil {
		in.Type = strings.Trim(string(declared.Expr.Range().SliceBytes(source)), `"`)
	}
	if !in.Required {
		encoded, _ := ctyjson.SimpleJSONValue{Value: constant(attributes["default"])}.MarshalJSON()
		in.Default = string(encoded)
	}
	return in
}

// constant is null for an attribute that is absent, or needs a context to evaluate.
func constant(attribute *hcl.Attribute) cty.Value {
	if attribute != nil {
		if value, diagnostics := attribute.Expr.Value(nil); !diagnostics.HasErrors() && value.IsWhollyKnown() {
			return value
		}
	}
	return cty.NullVal(cty.DynamicPseudoType)
}
