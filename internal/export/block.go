package export

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// longestInlineList is in bytes, brackets and commas apart.
const longestInlineList = 60

// leadingArguments say what an object is, and so come first. References to other objects follow, and then the rest by name.
var leadingArguments = []string{
	"workspace_id", "variable_set_id", "policy_set_id", "name", "team_id", "identifier", "category", "key", "value", "description",
}

// resourceBlock writes no text of the server's into a comment, where a line break could end it.
func resourceBlock(o *object) string {
	var block strings.Builder
	fmt.Fprintf(&block, "resource %q %q {\n%s", o.kind.typeName(), o.label, o.body(o.arguments, "  "))
	if len(o.secrets) > 0 {
		fmt.Fprintf(&block, "  # Secret, and not managed here: %s.\n", strings.Join(o.secrets, ", "))
	}
	if o.note != "" {
		fmt.Fprintf(&block, "  # %s\n", o.note)
	}
	if o.protection != "" || len(o.ignored) > 0 {
		block.WriteString("\n  lifecycle {\n")
		if o.protection != "" {
			fmt.Fprintf(&block, "    # %s\n    prevent_destroy = true\n", o.protection)
		}
		if len(o.ignored) > 0 {
			fmt.Fprintf(&block, "    # The provider would refuse what the server has for these.\n    ignore_changes = [%s]\n",
				strings.Join(o.ignored, ", "))
		}
		block.WriteString("  }\n")
	}
	return block.String() + "}\n"
}

func lookupBlock(o *object) string {
	var block strings.Builder
	fmt.Fprintf(&block, "data %q %q {\n", o.kind.dataSourceType(), o.label)
	for _, name := range slices.Sorted(maps.Keys(o.lookup)) {
		fmt.Fprintf(&block, "  %s = %s\n", name, quote(o.lookup[name]))
	}
	return block.String() + "}\n"
}

func importBlock(o *object) string {
	return fmt.Sprintf("import {\n  to = %s\n  id = %s\n}\n", o.address(), quote(o.importID))
}

// body writes the arguments that take one line, and then each longer one after a blank line.
func (o *object) body(arguments attributes, indent string) string {
	rank := func(name string) int {
		if at := slices.Index(leadingArguments, name); at >= 0 {
			return at - len(leadingArguments)
		}
		if holdsIDs(name) {
			return 0
		}
		return 1
	}
	var short, long strings.Builder
	for _, name := range slices.SortedFunc(maps.Keys(arguments), func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) }) {
		if arguments[name].IsNull() {
			continue
		}
		if expression := o.expression(name, arguments[name], indent); strings.Contains(expression, "\n") {
			fmt.Fprintf(&long, "\n%s%s = %s\n", indent, name, expression)
		} else {
			fmt.Fprintf(&short, "%s%s = %s\n", indent, name, expression)
		}
	}
	return strings.TrimPrefix(short.String()+long.String(), "\n")
}

func (o *object) expression(argument string, value tftypes.Value, indent string) string {
	switch valueType := value.Type().(type) {
	case tftypes.Object:
		return braced(o.body(attributesOf(value), indent+"  "), indent)
	case tftypes.Map:
		var entries strings.Builder
		elements := attributesOf(value)
		for _, key := range slices.Sorted(maps.Keys(elements)) {
			fmt.Fprintf(&entries, "%s  %s = %s\n", indent, mapKey(key), o.scalar(argument, elements[key]))
		}
		return braced(entries.String(), indent)
	case tftypes.List, tftypes.Set:
		var elements []string
		for _, element := range elementsOf(value) {
			if element.Type().Is(tftypes.Object{}) {
				elements = append(elements, o.expression(argument, element, indent+"  "))
			} else {
				elements = append(elements, o.scalar(argument, element))
			}
		}
		if valueType.Is(tftypes.Set{}) {
			slices.Sort(elements)
		}
		return bracketed(elements, indent)
	}
	if text := textOf(value); strings.Contains(text, "\n") {
		if argument == "policy" { // Its line ends and byte order mark plan no change.
			text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
		}
		return textExpression(text, indent)
	}
	return o.scalar(argument, value)
}

func (o *object) scalar(argument string, value tftypes.Value) string {
	switch {
	case value.Type().Is(tftypes.Bool):
		return strconv.FormatBool(isTrue(value))
	case value.Type().Is(tftypes.Number):
		var number big.Float
		_ = value.As(&number) // Its type is checked above.
		return number.Text('f', -1)
	}
	if r, ok := o.references[textOf(value)]; ok && holdsIDs(argument) {
		return r.String()
	}
	return quote(textOf(value))
}

var plainKey = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)

func mapKey(key string) string {
	if plainKey.MatchString(key) && !slices.Contains([]string{"for", "null", "true", "false"}, key) {
		return key
	}
	return quote(key)
}

func braced(lines, indent string) string {
	if lines == "" {
		return "{}"
	}
	return "{\n" + lines + indent + "}"
}

func bracketed(elements []string, indent string) string {
	if all := strings.Join(elements, ""); !strings.Contains(all, "\n") && (len(elements) == 1 || len(all) <= longestInlineList) {
		return "[" + strings.Join(elements, ", ") + "]"
	}
	return "[\n" + indent + "  " + strings.Join(elements, ",\n"+indent+"  ") + ",\n" + indent + "]"
}
