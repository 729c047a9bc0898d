package rootmodule

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// rootFile leaves the usual names free for extra_files.
const rootFile = "hcptf_module.tf"

// Files generates the root module. names are those that the module block has had, the present one last.
func (c Call) Files(ctx context.Context, names []string) (map[string]string, error) {
	inputs, err := runkit.Fields(ctx, c.Inputs)
	if err != nil {
		return nil, err
	}
	file := hclwrite.NewEmptyFile()
	block := func(kind string, labels ...string) *hclwrite.Body {
		if len(file.Body().Blocks()) > 0 {
			file.Body().AppendNewline()
		}
		return file.Body().AppendNewBlock(kind, labels).Body()
	}

	call := block("module", c.name())
	call.SetAttributeValue("source", cty.StringVal(c.Source.ValueString()))
	if version := c.Version.ValueString(); version != "" {
		call.SetAttributeValue("version", cty.StringVal(version))
	}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		tokens, _ := expression(inputs[name])
		call.SetAttributeRaw(name, tokens)
	}
	for _, name := range sorted(c.WorkspaceVariables) {
		call.SetAttributeTraversal(name, reference("var", name))
		block("variable", name).SetAttributeValue("sensitive", cty.True)
	}

	secrets := sorted(c.SensitiveOutputNames)
	for _, name := range slices.Concat(sorted(c.OutputNames), secrets) {
		output := block("output", name)
		output.SetAttributeTraversal("value", reference("module", c.name(), name))
		if slices.Contains(secrets, name) {
			output.SetAttributeValue("sensitive", cty.True)
		}
	}

	// Without these, a new name would destroy every resource and create it again.
	for i := 1; i < len(names); i++ {
		move := block("moved")
		move.SetAttributeTraversal("from", reference("module", names[i-1]))
		move.SetAttributeTraversal("to", reference("module", names[i]))
	}

	files := tfkit.StringsByKey(c.ExtraFiles)
	files[rootFile] = string(file.Bytes())
	return files, nil
}

func sorted(names tfkit.Collection) []string {
	return slices.Sorted(slices.Values(tfkit.Strings(names)))
}

func reference(root string, steps ...string) hcl.Traversal {
	traversal := hcl.Traversal{hcl.TraverseRoot{Name: root}}
	for _, step := range steps {
		traversal = append(traversal, hcl.TraverseAttr{Name: step})
	}
	return traversal
}

// expression writes a value, and returns what that evaluates to. HCL has no literal for a list,
// set or map, so these are converted back: a variable of type any would otherwise get a tuple.
func expression(value cty.Value) (hclwrite.Tokens, cty.Value) {
	kind := value.Type()
	switch {
	case value.IsNull():
		return hclwrite.TokensForValue(value), cty.NullVal(cty.DynamicPseudoType)
	case kind.IsPrimitiveType():
		return hclwrite.TokensForValue(value), value
	}

	var (
		tokens hclwrite.Tokens
		plain  cty.Value
	)
	if kind.IsObjectType() || kind.IsMapType() {
		tokens, plain = objectExpression(value)
	} else {
		tokens, plain = tupleExpression(value)
	}
	var (
		function string
		target   cty.Type
	)
	switch {
	case kind.IsListType():
		function, target = "tolist", cty.List(cty.DynamicPseudoType)
	case kind.IsSetType():
		function, target = "toset", cty.Set(cty.DynamicPseudoType)
	case kind.IsMapType():
		function, target = "tomap", cty.Map(cty.DynamicPseudoType)
	default:
		return tokens, plain
	}
	// Nulls and empty collections lose their types when written, which can leave elements with none in common.
	converted, err := convert.Convert(plain, target)
	if err != nil {
		return tokens, plain
	}
	return hclwrite.TokensForFunctionCall(function, tokens), converted
}

func objectExpression(value cty.Value) (hclwrite.Tokens, cty.Value) {
	var attributes []hclwrite.ObjectAttrTokens
	evaluated := map[string]cty.Value{}
	for key, element := range value.Elements() {
		tokens, result := expression(element)
		attributes = append(attributes, hclwrite.ObjectAttrTokens{Name: hclwrite.TokensForValue(key), Value: tokens})
		evaluated[key.AsString()] = result
	}
	return hclwrite.TokensForObject(attributes), cty.ObjectVal(evaluated)
}

func tupleExpression(value cty.Value) (hclwrite.Tokens, cty.Value) {
	elements, evaluated := make([]hclwrite.Tokens, value.LengthInt()), value.AsValueSlice()
	for i, element := range evaluated {
		elements[i], evaluated[i] = expression(element)
	}
	return hclwrite.TokensForTuple(elements), cty.TupleVal(evaluated)
}
