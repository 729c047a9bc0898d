package migrate

import (
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// declaration is a resource, data source or ephemeral resource of any provider.
type declaration struct {
	located
	module *module
	// depth is 1 within a check block.
	depth           int
	kind            tfkit.Kind
	typeName, label string
	// declaredAgain is another block of the same address, as in an override file.
	declaredAgain *declaration

	// twin is nil unless the type has a counterpart here.
	twin *twin
	// obstacle says why the declaration stays on hashicorp/tfe. Once set, it is never cleared.
	obstacle *finding

	outcome
}

// outcome is what one pass has decided for a declaration.
type outcome struct {
	// fold is set on a settings resource, and folds on its owner.
	fold  *fold
	folds []*fold
	// grantsPool is set on a workspace that takes over its place in a pool's allowed list.
	grantsPool bool
	// read holds the attributes that other expressions take from it.
	read map[string]bool
	// companion is the label of the data source or teardown that is added beside it.
	companion string
}

func address(kind tfkit.Kind, typeName, label string) string {
	if kind == tfkit.KindResource {
		return typeName + "." + label
	}
	return string(kind) + "." + typeName + "." + label
}

func (d *declaration) address() string { return address(d.kind, d.typeName, d.label) }

// newAddress is where references to a declaration that leaves hashicorp/tfe must point.
func (d *declaration) newAddress() string {
	switch {
	case d.fold != nil:
		return d.fold.owner.newAddress()
	case d.onlyDestroys():
		return teardownType + "." + d.companion
	}
	return address(d.kind, d.twin.TypeName, d.label)
}

func (d *declaration) isTFE() bool { return strings.HasPrefix(d.typeName, "tfe_") }

// leaves reports whether the declaration is to leave hashicorp/tfe, as far as is known yet.
func (d *declaration) leaves() bool { return d.twin != nil && d.obstacle == nil }

// isForgotten reports whether it leaves by a removed block, and not by a moved one.
func (d *declaration) isForgotten() bool {
	return d.leaves() && (d.twin.absorbed != nil || d.onlyDestroys())
}

// repetition returns the name and value of count or for_each.
func (d *declaration) repetition() (string, expression) {
	for _, name := range []string{"for_each", "count"} {
		if d.has(name) {
			return name, d.argument(name)
		}
	}
	return "", expression{}
}

// setting returns an argument that the declaration has itself, or takes over by a fold.
// A dot in name leads into a block.
func (d *declaration) setting(name string) expression {
	if block, inner, nested := strings.Cut(name, "."); nested {
		for _, b := range d.blocks(block) {
			if b.content().has(inner) {
				return b.content().argument(inner)
			}
		}
		return expression{}
	}
	for _, f := range d.folds {
		if slices.Contains(f.arguments, name) {
			return f.settings.argument(name)
		}
	}
	return d.argument(name)
}

var (
	metaArguments = []string{"count", "for_each", "depends_on", "provider"}
	metaBlocks    = []string{"lifecycle", "provisioner", "connection"}
)
