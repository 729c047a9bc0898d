package export

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/unicode/norm"
)

// quote writes any text as a string on one line. hclwrite's own quoting goes wrong for $${ and %%{.
func quote(text string) string {
	var quoted strings.Builder
	runes, isNormal := []rune(text), norm.NFC.IsNormalString(text)
	isSign := func(at int) bool { return at >= 0 && (runes[at] == '$' || runes[at] == '%') }
	for at, r := range runes {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case r == '\n':
			quoted.WriteString(`\n`)
		case r == '\r':
			quoted.WriteString(`\r`)
		case r == '\t':
			quoted.WriteString(`\t`)
		case r == '{' && isSign(at-1) && !isSign(at-2):
			quoted.WriteString(string(runes[at-1]) + "{")
		// A mark that is left bare could be merged by an editor, or with the letter of an escape.
		case r == '{' && isSign(at-1), !unicode.IsPrint(r), unicode.IsMark(r) && (!isNormal || at == 0 || runes[at-1] <= unicode.MaxASCII):
			if r > 0xffff {
				fmt.Fprintf(&quoted, `\U%08x`, r)
			} else {
				fmt.Fprintf(&quoted, `\u%04x`, r)
			}
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

// textExpression writes text of several lines as a heredoc where one can hold it exactly. indent is that of the argument.
func textExpression(text, indent string) string {
	isHidden := func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' && r != '\t' }
	body, endsLine := strings.CutSuffix(text, "\n")
	if !strings.Contains(body, "\n") || strings.ContainsFunc(text, isHidden) || !norm.NFC.IsNormalString(text) {
		return quote(text)
	}
	marker := "EOT"
	for strings.Contains(text, marker) {
		marker += "_"
	}
	escaped := strings.NewReplacer("${", "$${", "%{", "%%{").Replace(body) + "\n"
	var indented strings.Builder
	for line := range strings.Lines(escaped) {
		if strings.TrimSpace(line) != "" {
			indented.WriteString(indent + "  ")
		}
		indented.WriteString(line)
	}
	// The indented form also takes away an indent that the text has of its own.
	for _, heredoc := range []string{"<<-" + marker + "\n" + indented.String() + indent + marker, "<<" + marker + "\n" + escaped + marker} {
		switch {
		case !evaluatesTo(heredoc, body+"\n"):
		case endsLine:
			return heredoc
		default:
			return "chomp(" + heredoc + "\n" + indent + ")"
		}
	}
	return quote(text)
}

func evaluatesTo(expression, want string) bool {
	parsed, diags := hclsyntax.ParseExpression([]byte(expression+"\n"), "", hcl.InitialPos)
	if diags.HasErrors() {
		return false
	}
	got, diags := parsed.Value(nil)
	return !diags.HasErrors() && got.RawEquals(cty.StringVal(want))
}
