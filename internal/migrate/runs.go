package migrate

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

const (
	runFrom      = "tfe_workspace_run"
	teardownType = "hcptf_teardown"
)

// onlyDestroys reports whether d is a run that has nothing to apply, and so becomes a teardown alone.
func (d *declaration) onlyDestroys() bool {
	return d.typeName == runFrom && len(d.blocks("apply")) == 0 && len(d.blocks("destroy")) > 0
}

// convertRun turns the apply block into arguments, and the destroy block into a teardown.
func (c *conversion) convertRun() {
	d := c.d
	for _, block := range d.Body.Blocks {
		switch b := (located{block, d.file}); {
		case block.Type == "dynamic":
			c.hold(d, b.at(), "its %s block is dynamic. Write an hcptf_run for apply and an %s for destroy, each with its own count",
				blockName(block), teardownType)
		case block.Type == "apply":
			c.convertApply(b)
		case block.Type == "destroy" && !b.argument("manual_confirm").is("false"):
			c.hold(d, b.at(), "a person may have to confirm its destroy run, and %s confirms by itself", teardownType)
		case block.Type == "destroy":
			c.convertDestroy(b)
		}
	}
}

func (c *conversion) convertApply(apply located) {
	m, file := c.d.module, apply.file
	var copied []hcl.Range
	var lines strings.Builder
	for _, a := range apply.arguments() {
		value := apply.argument(a.Name)
		switch rename, _ := c.d.twin.rename("apply." + a.Name); {
		case rename.To == "" || rename.To == "retries":
			continue
		case rename.Otherwise != "":
			fmt.Fprintf(&lines, "%s = %s\n", rename.To, c.switched(value, rename))
		default:
			fmt.Fprintf(&lines, "%s = %s\n", rename.To, value.text())
		}
		copied = append(copied, value.node.Range())
	}
	// Only a run that is waited for can be tried again.
	attempts := m.orElse(apply.argument("retry_attempts"), c.d.twin.defaultOf("retries"))
	retries := choose(m.orElse(apply.argument("retry"), "true"), attempts, "0")
	if retries = choose(m.orElse(apply.argument("wait_for_run"), "true"), retries, "0"); retries != "0" {
		lines.WriteString("retries = " + retries + "\n")
	}
	c.written["retries"] = true
	file.Rewrite(apply.Range(), file.Comments(apply.Range(), copied...)+lines.String(), 1)
}

func (c *conversion) convertDestroy(destroy located) {
	d, file := c.d, destroy.file
	settings := file.Comments(destroy.Range()) + "when_blocked = " + d.twin.defaultOf("when_blocked") + "\n"
	if d.onlyDestroys() {
		file.Replace(d.LabelRanges[0], strconv.Quote(teardownType))
		file.Replace(d.LabelRanges[1], strconv.Quote(d.companion))
		file.Rewrite(destroy.Range(), settings, 1)
		return
	}
	teardown := d.copyOf("count", "for_each", "provider", "workspace_id") + settings + d.copyOf("depends_on")
	if guard := d.lifecycleArgument("prevent_destroy"); guard.isSet() {
		teardown += "\nlifecycle {\nprevent_destroy = " + guard.text() + "\n}\n"
	}
	file.Delete(destroy.Range(), destroy.Range())
	file.AddAfter(d.Range(), fmt.Sprintf("\nresource %q %q {\n%s}\n", teardownType, d.companion, teardown), 0)
	// Whatever depends on the run is then destroyed before the workspace is emptied, as it was.
	c.dependencies = append(c.dependencies, teardownType+"."+d.companion)
}

// copyOf writes those of the arguments that d has.
func (d *declaration) copyOf(names ...string) string {
	var lines strings.Builder
	for _, name := range names {
		if d.has(name) {
			lines.WriteString(name + " = " + d.argument(name).text() + "\n")
		}
	}
	return lines.String()
}
