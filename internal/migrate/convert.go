package migrate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// conversion rewrites the block of one declaration.
type conversion struct {
	*pass
	d *declaration

	// written holds the arguments that the conversion has given, beside those that were there.
	written map[string]bool
	// paragraphs and lines are added to the body, in that order.
	paragraphs, lines []string
	// ignored and kept are added to ignore_changes: the first from settings, the second for a default.
	ignored, kept []string
	dependencies  []string
	preconditions []string
}

func (p *pass) convertModule(m *module) {
	for _, d := range m.declarations {
		if d.leaves() && d.fold == nil {
			(&conversion{pass: p, d: d, written: map[string]bool{}}).convert()
		} else if d.obstacle != nil {
			p.findings = append(p.findings, *d.obstacle)
			p.holdSlugs(d)
		}
	}
}

func (c *conversion) convert() {
	d := c.d
	d.file.Replace(d.LabelRanges[0], strconv.Quote(d.twin.TypeName))
	renameProvider(d.argument("provider"))
	for _, a := range d.arguments() {
		if !slices.Contains(metaArguments, a.Name) {
			c.convertArgument(a)
		}
	}
	if d.typeName == runFrom {
		c.convertRun()
	} else {
		c.convertBlocks()
	}
	c.convertLookup()
	for _, f := range d.folds {
		c.applyFold(f)
	}
	if d.grantsPool {
		c.write(grantArgument, "true")
	}
	if !d.onlyDestroys() {
		c.keepDefaults()
	}
	c.rewriteIgnored()
	c.addToBody()
}

// write adds an argument.
func (c *conversion) write(name, value string) {
	c.written[name], c.lines = true, append(c.lines, name+" = "+value+"\n")
}

func (c *conversion) convertArgument(a *hclsyntax.Attribute) {
	d, value := c.d, c.d.argument(a.Name)
	rename, _ := d.twin.rename(a.Name)
	traits, exists := d.twin.arguments[a.Name]
	switch {
	case d.typeName == policySetFrom && a.Name == slugArgument && !value.is("null"):
		c.convertSlug(a, rename.To)
	case rename.To != "":
		c.renameArgument(a, rename)
	case !exists && value.is("null", "false"):
		d.file.Delete(a.SrcRange)
	case !exists:
		c.hold(d, value.at(), "it sets %s. %s", a.Name, d.twin.advice(a.Name))
	case strings.HasSuffix(a.Name, "_wo") && !d.has(a.Name+"_version") && !value.is("null"):
		c.hold(d, value.at(), "here %[1]s is sent only when %[1]s_version changes. Set that to its value in state", a.Name)
	case traits.refusesBlank && value.is(`""`):
		value.replace("null")
	case traits.refusesBlank && d.module.canBe(value, `""`):
		value.replace(choose(value.operand()+` == ""`, "null", value.operand()))
	}
}

func (c *conversion) renameArgument(a *hclsyntax.Attribute, rename tfkit.Rename) {
	d, m, value, target := c.d, c.d.module, c.d.argument(a.Name), c.d.argument(rename.To)
	isMerged := rename.FromValue != "" && rename.Otherwise == ""
	switch {
	case value.is("null") || isMerged && target.sameAs(value):
		d.file.Delete(a.SrcRange)
		return
	case isMerged && target.isSet():
		target.replace(choose(m.orElse(value, "false"), "true", target.operand()))
		d.file.Delete(a.SrcRange)
		c.note(value.at(), "%s now covers what %s did too", rename.To, a.Name)
		return
	case target.isSet():
		c.hold(d, value.at(), "it sets both %s and %s. Keep the second", a.Name, rename.To)
	case rename.Otherwise != "":
		value.replace(c.switched(value, rename))
	case d.twin.arguments[rename.To].isList && m.isNeverNull(value):
		value.replace("[" + value.text() + "]")
	case d.twin.arguments[rename.To].isList:
		value.replace(choose(value.operand()+" == null", "null", "["+value.text()+"]"))
	}
	d.file.Replace(a.NameRange, rename.To)
	c.written[rename.To] = true
}

// switched is the value of rename.To for a switch, which counts as in the other position while it is null.
func (c *conversion) switched(value expression, rename tfkit.Rename) string {
	if rename.FromValue == "true" {
		return choose(c.d.module.orElse(value, "false"), rename.ToValue, rename.Otherwise)
	}
	return choose(c.d.module.orElse(value, "true"), rename.Otherwise, rename.ToValue)
}

// addToBody adds the new arguments below the last of the old, and so above lifecycle.
func (c *conversion) addToBody() {
	d := c.d
	var last hcl.Range
	for _, a := range d.arguments() {
		if a.Name != "depends_on" {
			last = a.SrcRange
		}
	}
	for _, block := range d.Body.Blocks {
		if !slices.Contains(metaBlocks, block.Type) && block.Range().Start.Byte > last.Start.Byte {
			last = block.Range()
		}
	}
	if len(c.lines) > 0 {
		c.paragraphs = append(c.paragraphs, strings.Join(c.lines, ""))
	}
	if present := d.argument("depends_on"); present.isSet() {
		present.addElements(notIn(present, c.dependencies), d.depth+1)
	} else if len(c.dependencies) > 0 {
		c.paragraphs = append(c.paragraphs, "depends_on = ["+strings.Join(notIn(present, c.dependencies), ", ")+"]\n")
	}
	if len(c.paragraphs) > 0 {
		d.file.AddTo(d.Block, last, strings.Join(c.paragraphs, "\n"), d.depth)
	}
	c.addToLifecycle()
}

// notIn returns the elements that a list lacks, each once.
func notIn(list expression, elements []string) (missing []string) {
	present, _ := list.elements()
	for _, element := range elements {
		if !slices.Contains(missing, element) && !slices.ContainsFunc(present, func(item expression) bool { return item.text() == element }) {
			missing = append(missing, element)
		}
	}
	return missing
}
