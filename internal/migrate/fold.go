package migrate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// fold puts the arguments of a settings resource into the resource that owns them here.
type fold struct {
	settings, owner *declaration
	// arguments are those that settings has, and that the owner takes over.
	arguments []string
	pairing
	// grantees take over a pool's allowed list, in the place of the owner.
	grantees []*declaration
}

// planFolds finds the owner of each settings resource, or holds that resource back.
func (p *pass) planFolds(m *module) {
	for _, d := range m.declarations {
		if !d.leaves() || d.twin.absorbed == nil {
			continue
		}
		f, fault := planFold(d)
		if fault != "" {
			p.hold(d, d.at(), "%s. To move it by hand, give its arguments to the %s, and take them out of ignore_changes there",
				fault, d.twin.TypeName)
			continue
		}
		d.fold, f.owner.folds = f, append(f.owner.folds, f)
	}
	for _, d := range m.declarations {
		if d.fold != nil && d.typeName == allowedWorkspacesFrom {
			d.fold.planGrants()
		}
	}
}

func planFold(settings *declaration) (_ *fold, fault string) {
	absorbed := settings.twin.absorbed
	target := settings.instanceWithID(settings.argument(absorbed.Owner), "id")
	owner := target.declaration
	switch {
	case owner == nil || owner.kind != settings.kind || owner.typeName != settings.twin.ownerFrom:
		return nil, "its " + absorbed.Owner + " is not the id of a " + settings.twin.ownerFrom + " in this module"
	case !owner.leaves():
		return nil, owner.address() + " stays too"
	case (owner.has("provider") || settings.has("provider")) && !owner.argument("provider").sameAs(settings.argument("provider")):
		return nil, "its provider is not that of " + owner.address()
	case slices.ContainsFunc(settings.module.declarations, func(other *declaration) bool {
		return other != settings && other.typeName == settings.typeName &&
			other.instanceWithID(other.argument(absorbed.Owner), "id").declaration == owner
	}):
		return nil, owner.address() + " has several such resources"
	case owner.ignoresAll():
		return nil, owner.address() + " ignores all changes"
	}
	f := &fold{settings: settings, owner: owner}
	for _, a := range settings.arguments() {
		switch own := owner.argument(a.Name); {
		case a.Name == absorbed.Owner || slices.Contains(metaArguments, a.Name):
		case !slices.Contains(absorbed.Arguments, a.Name):
			return nil, settings.twin.TypeName + " has no " + a.Name
		case own.isSet() && !own.is("null") && !own.sameAs(settings.argument(a.Name)), a.Name == "execution_mode" && owner.has("operations"):
			return nil, owner.address() + " sets " + a.Name + " too"
		default:
			f.arguments = append(f.arguments, a.Name)
		}
	}
	if fault = f.pair(target.key); fault != "" {
		return nil, fault
	}
	return f, f.lifecycleFault()
}

// lifecycleFault names what would mean something else on the owner.
func (f *fold) lifecycleFault() string {
	for _, block := range f.settings.Body.Blocks {
		if block.Type != "lifecycle" {
			return "it has a " + blockName(block) + " block"
		}
		for _, a := range (located{block, f.settings.file}).arguments() {
			if a.Name != "ignore_changes" && a.Name != "create_before_destroy" {
				return "it has " + a.Name
			}
		}
		for _, check := range block.Body.Blocks {
			if check.Type != "precondition" || !f.sameInstances {
				return "it has a " + check.Type
			}
		}
	}
	return ""
}

// taken returns the nodes of settings that the owner takes over.
func (f *fold) taken() (nodes []hclsyntax.Node) {
	for _, name := range f.arguments {
		nodes = append(nodes, f.settings.argument(name).node)
	}
	for _, lifecycle := range f.settings.blocks("lifecycle") {
		for _, check := range lifecycle.Body.Blocks {
			nodes = append(nodes, check)
		}
	}
	return nodes
}

var blankLines = regexp.MustCompile(`\n([ \t]*\n){2,}`)

// applyFold moves the arguments of a settings resource, with its comments, and deletes it.
func (c *conversion) applyFold(f *fold) {
	settings, file := f.settings, f.settings.file
	f.adaptReferences()
	for _, dependency := range f.dependencies() {
		c.dependencies = append(c.dependencies, dependency.text())
	}
	for _, a := range settings.arguments() {
		value := settings.argument(a.Name)
		switch {
		case !slices.Contains(f.arguments, a.Name):
			file.Delete(a.SrcRange)
		case c.d.argument(a.Name).sameAs(value) && !value.is("null"):
			file.Delete(a.SrcRange)
		case f.condition != nil:
			value.replace(f.onlyWhereSet(value.operand()))
			fallthrough
		default:
			if c.d.has(a.Name) {
				c.d.file.Delete(c.d.Body.Attributes[a.Name].SrcRange)
			}
		}
	}
	for _, lifecycle := range settings.blocks("lifecycle") {
		var copied []hcl.Range
		for _, check := range lifecycle.Body.Blocks {
			c.preconditions, copied = append(c.preconditions, file.Text(check.Range())), append(copied, check.Range())
		}
		file.Delete(lifecycle.Range(), copied...)
	}
	for _, name := range f.arguments {
		if settings.ignores(name) {
			c.ignored = append(c.ignored, name)
		}
	}

	whole := file.WithCommentsAbove(settings.Block)
	moved := file.Comments(whole, settings.Range()) + strings.TrimSpace(file.Text(settings.inside()))
	if !strings.Contains(moved, "<<") { // The blank lines of a heredoc are its text.
		moved = blankLines.ReplaceAllString(moved, "\n\n")
	}
	if moved = strings.TrimSpace(moved); moved != "" {
		c.paragraphs = append(c.paragraphs, moved+"\n")
	}
	file.Delete(whole, whole)
	if len(f.grantees) > 0 {
		c.note(c.d.at(), "%s became grant_agent_pool_access on its workspaces, since they refer to the pool. "+
			"A workspace that someone else allows now stays allowed", settings.address())
	}
}
