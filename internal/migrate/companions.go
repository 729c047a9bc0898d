package migrate

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// companion is a data source that is added beside a declaration, for attributes that only it has here.
type companion struct {
	typeName string
	// arguments is its body, in which SELF stands for the instance that it goes with.
	arguments string
	// reads gives, for each attribute of hashicorp/tfe, the companion's own and the format of what to make of that.
	reads map[string]companionRead
}

type companionRead struct{ attribute, format string }

var companions = map[typeKey]companion{
	{tfkit.KindResource, "tfe_workspace"}: {
		typeName: "hcptf_workspace", arguments: "id = SELF.id\n",
		reads: map[string]companionRead{"resource_count": {"resource_count", "%s"}},
	},
	{tfkit.KindData, "tfe_project"}: {
		typeName: "hcptf_workspaces", arguments: "organization = SELF.organization\nproject_id = SELF.id\n",
		reads: map[string]companionRead{"workspace_names": {"names", "%s"}, "workspace_ids": {"ids", "toset(values(%s))"}},
	},
}

// readThroughCompanion points a reference that begins with owner, and ends in steps, at owner's companion.
func (s scope) readThroughCompanion(e expression, owner *declaration, steps hcl.Traversal) bool {
	start, beside := startOf(e), companions[typeKey{owner.kind, owner.typeName}]
	d, naming := s.module.declared(start)
	read, exists := beside.reads[stepName(steps, 0)]
	// A check block has room for one data source.
	if !exists || d != owner || len(steps) > 1 || d.depth > 0 {
		return false
	}
	d.companion = d.module.freeLabel(tfkit.KindData, beside.typeName, d.label)
	e.file.Replace(start[:naming].SourceRange(), address(tfkit.KindData, beside.typeName, d.companion))
	e.file.Replace(steps.SourceRange(), "."+read.attribute)
	e.replace(fmt.Sprintf(read.format, e.text()))
	return true
}

// companionLookup is the block of d's companion, which has an instance for each of d's.
func (d *declaration) companionLookup() string {
	beside, self, repetition := companions[typeKey{d.kind, d.typeName}], d.newAddress(), ""
	switch repeats, _ := d.repetition(); repeats {
	case "for_each":
		repetition, self = "for_each = "+self+"\n\n", "each.value"
	case "count":
		repetition, self = "count = length("+self+")\n\n", self+"[count.index]"
	}
	body := repetition + d.copyOf("provider") + strings.ReplaceAll(beside.arguments, "SELF", self)
	return fmt.Sprintf("\ndata %q %q {\n%s}\n", beside.typeName, d.companion, body)
}
