package migrate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/migrate/source"
)

// position is a place in a file. file is nil for one that is never rewritten.
type position struct {
	path string
	file *source.File
	pos  hcl.Pos
}

func positionOf(file *source.File, r hcl.Range) position { return position{file.Path, file, r.Start} }

func (b located) at() position { return positionOf(b.file, b.TypeRange) }

func (e expression) at() position { return positionOf(e.file, e.node.Range()) }

// finding is work that is left to do by hand, or a note that asks for none.
type finding struct {
	position
	text   string
	isNote bool
}

// listFindings returns the lines of work and of notes. They name the lines of the new files once those are written.
func listFindings(findings []finding, written bool) (work, notes []string) {
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Or(strings.Compare(a.path, b.path), a.pos.Byte-b.pos.Byte) })
	for _, f := range findings {
		line := f.pos.Line
		if written && f.file != nil {
			line = f.file.LineInResult(f.pos)
		}
		if f.isNote {
			notes = append(notes, fmt.Sprintf("Note on %s, line %d: %s", f.path, line, f.text))
		} else {
			work = append(work, fmt.Sprintf("%s:%d: %s", f.path, line, f.text))
		}
	}
	return slices.Compact(work), slices.Compact(notes)
}

var mentionOfTFE = regexp.MustCompile(`"tfe"|hashicorp/tfe|\btfe_\w+("\s*:\s*[{\[]|\.\w)`)

// find returns where a pattern first matches.
func (f rawFile) find(pattern *regexp.Regexp) (position, bool) {
	match := pattern.FindStringIndex(f.text)
	if match == nil {
		return position{}, false
	}
	return position{path: f.path, pos: hcl.Pos{Byte: match[0], Line: strings.Count(f.text[:match[0]], "\n") + 1}}, true
}

// reportJSON reports a file in JSON syntax, and holds back whatever it names.
func (p *pass) reportJSON(file rawFile, m *module) {
	at, mentions := file.find(mentionOfTFE)
	if !mentions {
		return
	}
	p.report(at, "JSON configuration is not rewritten. Change the program that writes it, or move its parts by hand")
	for _, d := range m.declarations {
		if !d.leaves() {
			continue
		}
		if at, names := file.find(regexp.MustCompile(`\b` + regexp.QuoteMeta(d.typeName+"."+d.label) + `[^\w-]`)); names {
			p.hold(d, at, "JSON configuration refers to it")
		}
	}
}
