package migrate

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// countAttribute is the attribute of a workspace that only the data source has here.
const countAttribute = "resource_count"

// convertLookup covers what a Counterpart cannot say of a data source.
func (c *conversion) convertLookup() {
	switch d := c.d; {
	case d.kind == tfkit.KindData && d.typeName == "tfe_outputs" && d.read["values"]:
		c.write("sensitive_names", `["*"]`)
	case d.kind == tfkit.KindData && d.typeName == "tfe_workspace_ids":
		c.keepEmptyFilters()
	case d.read[countAttribute] && d.companion != "":
		d.file.AddAfter(d.Range(), fmt.Sprintf("\ndata %q %q {\n%s}\n", d.twin.TypeName, d.companion, d.lookupByID()), 0)
	}
}

// keepEmptyFilters keeps what empty lists meant: no tags and no names find nothing, and tags alone find all that have them.
func (c *conversion) keepEmptyFilters() {
	names, tags := c.d.argument("names"), c.d.argument("tag_names")
	if !tags.isSet() {
		return
	}
	byTags := choose(isFilled(tags), "null", "[]")
	if names.isSet() {
		names.replace(choose(isFilled(names), names.operand(), byTags))
	} else if byTags != "null" {
		c.write("names", byTags)
	}
}

func isFilled(list expression) string {
	if size := sizeOf(list); size >= 0 || list.is("null") {
		return fmt.Sprint(size > 0)
	}
	return "try(length(" + list.text() + "), 0) > 0"
}

// readThroughLookup points a reference that begins with a workspace at a data source for it.
func (s scope) readThroughLookup(e expression, workspace *declaration) bool {
	start := startOf(e)
	d, steps := s.module.declared(start)
	if d != workspace || d.kind != tfkit.KindResource {
		return false
	}
	d.companion = d.module.freeLabel(tfkit.KindData, d.twin.TypeName, d.label)
	e.file.Replace(start[:steps].SourceRange(), address(tfkit.KindData, d.twin.TypeName, d.companion))
	return true
}

// lookupByID is the body of a data source that has an instance for each of d's.
func (d *declaration) lookupByID() string {
	body, self := d.copyOf("provider"), d.newAddress()
	switch repeats, _ := d.repetition(); repeats {
	case "for_each":
		return "for_each = " + self + "\n\n" + body + "id = each.value.id\n"
	case "count":
		return "count = length(" + self + ")\n\n" + body + "id = " + self + "[count.index].id\n"
	}
	return body + "id = " + self + ".id\n"
}
