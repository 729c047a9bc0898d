package rootmodule

import (
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"pgregory.net/rapid"
)

func roundTrip(t rapid.TB, value cty.Value) cty.Value {
	tokens, _ := expression(value)
	file := hclwrite.NewEmptyFile()
	file.Body().SetAttributeRaw("input", tokens)
	parsed, diags := hclsyntax.ParseConfig(file.Bytes(), rootFile, hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%s: %v", file.Bytes(), diags)
	}
	result, diags := parsed.Body.(*hclsyntax.Body).Attributes["input"].Expr.Value(&hcl.EvalContext{Functions: map[string]function.Function{
		"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
		"toset":  stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
		"tomap":  stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	}})
	if diags.HasErrors() {
		t.Fatalf("%s: %v", file.Bytes(), diags)
	}
	return result
}

func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{
		"", "for", `${file("x")}`, "$${x}", "$$${x}", "%{if true}", "%%{", "\"\n}\nb = \"", `\`, "\r\x00\u2028\uFEFF", "東京🙂", "<<EOT",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return // Terraform has no such strings.
		}
		value := cty.MapVal(map[string]cty.Value{text: cty.SetVal([]cty.Value{cty.StringVal(text)})})
		if got := roundTrip(t, value); !got.RawEquals(value) {
			t.Fatalf("%#v reads back as %#v", value, got)
		}
	})
}

func drawType(t *rapid.T, depth int) cty.Type {
	switch rapid.IntRange(0, min(5, 1+4*depth)).Draw(t, "kind") {
	case 0:
		return cty.String
	case 1:
		return cty.Number
	case 2:
		return cty.List(drawType(t, depth-1))
	case 3:
		return cty.Map(drawType(t, depth-1))
	case 4:
		return cty.Tuple([]cty.Type{drawType(t, depth-1), drawType(t, depth-1)})
	default:
		return cty.Object(map[string]cty.Type{"a": drawType(t, depth-1), "b": drawType(t, depth-1)})
	}
}

func drawValue(t *rapid.T, kind cty.Type) cty.Value {
	switch shape := rapid.IntRange(0, 5).Draw(t, "shape"); {
	case shape == 5:
		return cty.NullVal(kind)
	case kind == cty.String:
		return cty.StringVal("text")
	case kind == cty.Number:
		return cty.MustParseNumberVal("-9007199254740993.1")
	case kind.IsListType() && shape == 4:
		return cty.ListValEmpty(kind.ElementType())
	case kind.IsListType():
		return cty.ListVal([]cty.Value{drawValue(t, kind.ElementType()), drawValue(t, kind.ElementType())})
	case kind.IsMapType() && shape == 4:
		return cty.MapValEmpty(kind.ElementType())
	case kind.IsMapType():
		return cty.MapVal(map[string]cty.Value{"x": drawValue(t, kind.ElementType()), "y": drawValue(t, kind.ElementType())})
	case kind.IsTupleType():
		return cty.TupleVal([]cty.Value{drawValue(t, kind.TupleElementType(0)), drawValue(t, kind.TupleElementType(1))})
	default:
		return cty.ObjectVal(map[string]cty.Value{"a": drawValue(t, kind.AttributeType("a")), "b": drawValue(t, kind.AttributeType("b"))})
	}
}

func TestInputsOfAnyTypeKeepTheirContent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := drawValue(t, drawType(t, 3))
		want, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
		if got, err := (ctyjson.SimpleJSONValue{Value: roundTrip(t, value)}).MarshalJSON(); err != nil || string(got) != string(want) {
			t.Fatalf("%s reads back as %s, %v", want, got, err)
		}
	})
}
