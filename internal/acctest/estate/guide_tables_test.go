package estate_test

import (
	"context"
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var update = flag.Bool("update", false, "write the tables of the guide to moving from the services' takeovers")

func TestGuideTablesMatchTheTakeovers(t *testing.T) {
	t.Parallel()
	const file = "../../../templates/guides/moving-from-tfe.md.tmpl"
	guide := acctest.ReadFile(t, file)
	want := guide
	for header, rows := range guideTables() {
		want = withRows(t, want, header, rows)
	}
	if *update {
		acctest.Must(t, os.WriteFile(file, []byte(want), 0o644))
	} else if guide != want {
		t.Errorf("the tables of %s differ from the services' takeovers; run this test with -update", file)
	}
}

// withRows replaces the rows of the table that has the given header.
func withRows(t *testing.T, guide, header string, rows []string) string {
	match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(header) + `\n[|-]+\n((?:\|.*\n)*)`).FindStringSubmatchIndex(guide)
	if match == nil {
		t.Fatalf("the guide has no table with the header %s", header)
	}
	return guide[:match[2]] + strings.Join(rows, "") + guide[match[3]:]
}

// guideTables returns the rows of each table, by its header.
func guideTables() map[string][]string {
	var resources, lookups, absorbed, renames, defaults []string
	byName := func(a, b tfkit.Counterpart) int {
		return strings.Compare(typeLabel(a.Kind, a.From), typeLabel(b.Kind, b.From))
	}
	for _, c := range slices.SortedFunc(slices.Values(provider.Counterparts()), byName) {
		from := typeLabel(c.Kind, c.From)
		renames, defaults = append(renames, renameRows(c)...), append(defaults, defaultRows(from, c.Defaults)...)
		if c.Kind != tfkit.KindResource {
			lookups = append(lookups, row(from, typeLabel(c.Kind, c.TypeName)))
			continue
		}
		resources = append(resources, row(from, code(c.TypeName)))
		for _, a := range takeoverOf(c.TypeName).Absorbs {
			absorbed = append(absorbed, row(code(a.From), withNote(codes(a.Arguments)+" of "+code(c.TypeName), a.Note)))
			defaults = append(defaults, defaultRows(code(a.From), a.Defaults)...)
		}
	}
	return map[string][]string{
		"| `hashicorp/tfe` | Here |":                                              resources,
		"| Data source or ephemeral resource | Here |":                            lookups,
		"| Resource | Its arguments go to |":                                      absorbed,
		"| Type | `hashicorp/tfe` | Here |":                                       renames,
		"| Type | Unset argument | What keeps the behaviour of `hashicorp/tfe` |": defaults,
	}
}

func renameRows(c tfkit.Counterpart) (rows []string) {
	from := typeLabel(c.Kind, c.From)
	for _, block := range c.Blocks {
		switch {
		case c.Kind != tfkit.KindResource:
			rows = append(rows, row(from, code(block+"[0]"), code(block)))
		case isListArgument(c.TypeName, block):
			rows = append(rows, row(from, code(block+" { … }"), code(block+" = [{ … }]")))
		default:
			rows = append(rows, row(from, code(block+" { … }"), code(block+" = { … }")))
		}
	}
	for _, r := range c.Renames {
		here := argument(r.To, r.ToValue)
		if r.To == "" && r.ReadAs != "" {
			here = "Read " + code(r.ReadAs)
		}
		rows = append(rows, row(from, argument(r.From, r.FromValue), withNote(here, r.Note)))
	}
	if len(c.Unordered) > 0 {
		rows = append(rows, row(from, codes(c.Unordered), "The same, but a set"))
	}
	if len(c.Lacks) > 0 {
		rows = append(rows, row(from, codes(c.Lacks), "Nothing"))
	}
	return rows
}

func isListArgument(typeName, name string) bool {
	schemas, _ := acctest.Protocol().GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{})
	return slices.ContainsFunc(schemas.ResourceSchemas[typeName].Block.Attributes, func(a *tfprotov6.SchemaAttribute) bool {
		return a.Name == name && a.NestedType.Nesting == tfprotov6.SchemaObjectNestingModeList
	})
}

func defaultRows(from string, defaults []tfkit.Default) (rows []string) {
	var kept []string
	for _, d := range defaults {
		block, _, nested := strings.Cut(d.Argument, ".")
		switch {
		case d.Value == "null" || nested && slices.Contains(kept, block):
		case d.Value == "":
			kept = append(kept, d.Argument)
		case len(d.Unless) > 0:
			rows = append(rows, row(from, code(d.Argument), code(d.Value)+", unless it sets `"+strings.Join(d.Unless, "` or `")+"`"))
		default:
			rows = append(rows, row(from, code(d.Argument), code(d.Value)))
		}
	}
	if len(kept) > 0 {
		rows = append(rows, row(from, codes(kept), "`ignore_changes`, since it kept the server's value"))
	}
	return rows
}

func typeLabel(kind tfkit.Kind, name string) string {
	if kind != tfkit.KindResource {
		name = string(kind) + "." + name
	}
	return code(name)
}

func codes(names []string) string { return code(strings.Join(names, "`, `")) }

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func code(text string) string { return "`" + text + "`" }

func argument(name, value string) string {
	if name == "" {
		return ""
	}
	if value != "" {
		value = " = " + value
	}
	if block, inner, nested := strings.Cut(name, "."); nested {
		return code(block + " { " + inner + value + " }")
	}
	return code(name + value)
}

func withNote(text, note string) string {
	if text == "" || note == "" {
		return text + note
	}
	return text + ". " + note
}
