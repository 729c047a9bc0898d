package migrate

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// convertLookup covers what a Counterpart cannot say of a data source.
func (c *conversion) convertLookup() {
	switch d := c.d; {
	case d.kind == tfkit.KindData && d.typeName == "tfe_outputs" && d.read["values"]:
		c.write("sensitive_names", `["*"]`)
	case d.kind == tfkit.KindData && d.typeName == "tfe_workspace_ids":
		c.keepEmptyFilters()
	case d.companion != "" && d.typeName != runFrom:
		d.file.AddAfter(d.Range(), d.companionLookup(), 0)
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
