package runner

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

func FuzzLiteralReadsBackAsTheSameValue(f *testing.F) {
	for _, text := range []string{"", "for", "${file(1)}", "$${x}", "$$${x}", "%{ if }", "%%{", "$", "a\"b\\c\n\r\t\x00", "é😀\u2028"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip("Terraform has no such string")
		}
		want := cty.ObjectVal(map[string]cty.Value{text: cty.TupleVal([]cty.Value{
			cty.StringVal(text), cty.MustParseNumberVal("-12345678901234567890.1"), cty.True, cty.NullVal(cty.DynamicPseudoType), cty.EmptyObjectVal,
		})})
		expression, diags := hclsyntax.ParseExpression([]byte(Literal(want)), "", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatalf("%s: %v", Literal(want), diags)
		}
		if got, _ := expression.Value(nil); !got.RawEquals(want) {
			t.Errorf("%s reads back as %#v", Literal(want), got)
		}
	})
}

// errorLines feeds a log in small parts, which split its lines and characters.
func errorLines(t *testing.T, log []byte) []string {
	var (
		cursor logCursor
		picked excerpt
	)
	for part := range slices.Chunk(log, 7) {
		cursor.take(part, picked.add)
	}
	cursor.endLine(picked.add)
	return picked.lines(t.Context())
}

func FuzzLogExcerptIsShortAndPrintable(f *testing.F) {
	for _, log := range []string{
		"", "\x02\x03", "\x1b[31mError: x\x1b]0;title\a", strings.Repeat("Error: again\n", 100), strings.Repeat("x", 5000),
		`{"@level":"error","@message":"a\u001b[2Jb","diagnostic":7}`, `{"@message":`, "\xff\xfe",
	} {
		f.Add([]byte(log))
	}
	f.Fuzz(func(t *testing.T, log []byte) {
		lines := errorLines(t, log)
		if len(lines) > maxErrorLines+1 {
			t.Errorf("%d lines", len(lines))
		}
		for _, line := range lines {
			if utf8.RuneCountInString(line) > maxLineLength+1 || strings.ContainsAny(line, "\x1b\x02\x03\a\n") || !utf8.ValidString(line) {
				t.Errorf("unfit to show: %q", line)
			}
		}
	})
}

func TestLogExcerpt(t *testing.T) {
	for log, want := range map[string]string{
		"init\nWarning: old\nwhy\nError: one\ndetail\nWarning: new\nwhy\nError: two":      "Error: one|detail|Error: two",
		"\x02plain\n" + `{"@level":"error","@message":"Error: json"}` + "\nafter\x03":     "Error: json|after",
		`{"@level":"error","@message":"bad"}` + "\n" + `{"@level":"info","@message":"x"}`: "bad",
		"no errors\nkilled": "no errors|killed",
	} {
		if got := strings.Join(errorLines(t, []byte(log)), "|"); got != want {
			t.Errorf("%q gives %q, want %q", log, got, want)
		}
	}
}

func TestQueuedRunNamesAParentThatHoldsTheWorker(t *testing.T) {
	t.Setenv("TFC_RUN_ID", "run-parent")
	j := &job{Result: Result{Run: api.Run{RunAttributes: api.RunAttributes{Status: "plan_queued"}}}}
	if hint := j.waitingHint(); !strings.Contains(hint, "This apply is itself a run") {
		t.Errorf("the hint is %q", hint)
	}
}
