package estate_test

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var update = flag.Bool("update", false, "write the tables of the guide to moving from the services' takeovers")

func TestGuideTablesMatchTheTakeovers(t *testing.T) {
	t.Parallel()
	const file = "../../../templates/guides/moving-from-tfe.md.tmpl"
	counterparts, absorbed, renames := guideRows()
	guide := acctest.ReadFile(t, file)
	want := withRows(t, guide, "| `hashicorp/tfe` | Here |", counterparts)
	want = withRows(t, want, "| Resource | Its arguments go to |", absorbed)
	want = withRows(t, want, "| Resource | `hashicorp/tfe` | Here |", renames)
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

func guideRows() (counterparts, absorbed, renames []string) {
	byName := func(a, b tfkit.Takeover) int { return strings.Compare(a.TypeName, b.TypeName) }
	for _, t := range slices.SortedFunc(slices.Values(takeovers), byName) {
		from := code(t.Move.From)
		if t.Move.From != "" {
			counterparts = append(counterparts, row(from, code(t.TypeName)))
		}
		for _, a := range t.Absorbs {
			arguments := code(strings.Join(a.Arguments, "`, `")) + " of " + code(t.TypeName)
			absorbed = append(absorbed, row(code(a.From), withNote(arguments, a.Note)))
		}
		for _, block := range t.Move.Blocks {
			renames = append(renames, row(from, code(block+" { … }"), code(block+" = { … }")))
		}
		for _, r := range t.Move.Renames {
			renames = append(renames, row(from, argument(r.From, r.FromValue), withNote(argument(r.To, r.ToValue), r.Note)))
		}
	}
	return counterparts, absorbed, renames
}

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
