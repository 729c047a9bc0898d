package runner

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Literal writes a known value as one line of HCL, which is how runs take their variables.
func Literal(value cty.Value) string {
	kind := value.Type()
	switch {
	case value.IsNull():
		return "null"
	case kind == cty.String:
		return quote(value.AsString())
	case kind == cty.Number:
		return value.AsBigFloat().Text('f', -1)
	case kind == cty.Bool:
		return fmt.Sprint(value.True())
	}
	keyed := kind.IsObjectType() || kind.IsMapType()
	var parts []string
	for key, element := range value.Elements() {
		if keyed {
			// Always quoted: a bare first key of "for" would begin an expression.
			parts = append(parts, Literal(key)+" = "+Literal(element))
		} else {
			parts = append(parts, Literal(element))
		}
	}
	if keyed {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// quote escapes the brace of ${ and %{ by its code, since doubling the sign goes wrong after another sign.
func quote(text string) string {
	var quoted strings.Builder
	var previous rune
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case r == '\n':
			quoted.WriteString(`\n`)
		case r < ' ' || r == '{' && (previous == '$' || previous == '%'):
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
		previous = r
	}
	return `"` + quoted.String() + `"`
}
