package export

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"pgregory.net/rapid"
)

var hardTexts = []string{
	"", `${var.x} %{if true} $${a} %%{b} $%{c} "quoted" \n \`, "ends in $", "one\r\ntwo\r\n", "bare\rreturn",
	"EOT\nEOT_\n  EOT\n", "  all\n  indented\n", "no\nlast line end", "blank\n\n \n\tlines\n\n", "${a}\n$${b}\n", "${a}\n%{b}\n",
	"Cafe\u0301\n\u0303tilde\n", "\uFEFFmark\u202e\u2028\x1b[0m\U000e0001", "日本\n語\n",
}

func expectSameText(t rapid.TB, text string) {
	source := hclwrite.Format([]byte("block {\n  a = " + textExpression(text, "  ") + "\n}\n"))
	file, diags := hclsyntax.ParseConfig(source, "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%q is written as\n%s%v", text, source, diags)
	}
	scope := &hcl.EvalContext{Functions: map[string]function.Function{"chomp": stdlib.ChompFunc}}
	got, diags := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["a"].Expr.Value(scope)
	if diags.HasErrors() || !got.RawEquals(cty.StringVal(text)) {
		t.Fatalf("%q is written as\n%sand reads as %#v, %v", text, source, got, diags)
	}
}

func TestTextReadsBackTheSame(t *testing.T) {
	t.Parallel()
	for _, text := range hardTexts {
		expectSameText(t, text)
	}
	pieces := []string{"$", "%", "{", "}", "${", "%{", "~", `"`, `\`, "\n", "\n", "\n", " ", "\t", "EOT", "a", "é", "\u0303", "\u00a0", "\r"}
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			expectSameText(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), ""))
		}
		expectSameText(t, rapid.String().Draw(t, "text"))
	})
}

func TestTextIsWrittenAsAPersonWould(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"${a} é":     `"$${a} é"`,
		"one\n":      `"one\n"`,
		"a\n  b\n":   "<<-EOT\n    a\n      b\n  EOT",
		" a\n b\n":   "<<EOT\n a\n b\nEOT",
		"a\nb":       "chomp(<<-EOT\n    a\n    b\n  EOT\n  )",
		"a\r\nb\r\n": `"a\r\nb\r\n"`,
		"e\u0301":    `"e\u0301"`,
	} {
		if got := textExpression(text, "  "); got != want {
			t.Errorf("%q is written as %q, want %q", text, got, want)
		}
	}
}
