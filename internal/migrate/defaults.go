package migrate

import (
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// keepDefaults writes down what hashicorp/tfe did with each unset argument, where we would do something else.
func (c *conversion) keepDefaults() {
	var mayReset []string
	for _, f := range c.d.folds {
		for _, rule := range f.settings.twin.absorbed.Defaults {
			if rule.Value != "null" && c.applies(rule) && !c.isGiven(rule.Argument) && !f.settings.ignores(rule.Argument) {
				c.write(rule.Argument, f.onlyWhereSet(rule.Value))
			}
		}
	}
	for _, rule := range c.d.twin.Defaults {
		value := c.d.setting(rule.Argument)
		switch {
		case c.written[rule.Argument] || !c.applies(rule):
		case rule.Value == "" && c.isSettledByFold(rule.Argument):
		case rule.Value == "" && !c.isGiven(rule.Argument):
			c.kept = append(c.kept, rule.Argument)
		case rule.Value == "":
			if !c.d.ignores(rule.Argument) && c.mayBeUnset(rule.Argument) {
				mayReset = append(mayReset, rule.Argument)
			}
		case !value.isSet():
			c.write(rule.Argument, rule.Value)
		case rule.Value != `""` && c.d.module.canBe(value, "null"):
			// coalesce takes a blank for null too, so it cannot give one.
			value.replace(c.d.module.orElse(value, rule.Value))
		}
	}
	if len(mayReset) > 0 {
		c.note(c.d.at(), "where %s leaves %s null, hashicorp/tfe kept the server's value, and this provider restores the default. "+
			"The plan shows whether that changes anything", c.d.newAddress(), strings.Join(mayReset, ", "))
	}
}

func (c *conversion) applies(rule tfkit.Default) bool {
	if block, _, nested := strings.Cut(rule.Argument, "."); nested && len(c.d.blocks(block)) == 0 {
		return false
	}
	return (rule.When == "" || c.d.setting(rule.When).is(rule.Is)) && !slices.ContainsFunc(rule.Unless, func(name string) bool {
		return c.isGiven(name) && !c.d.setting(name).is("false", `""`)
	})
}

func (c *conversion) isGiven(name string) bool {
	value := c.d.setting(name)
	return value.isSet() && !value.is("null") || len(c.d.blocks(name)) > 0
}

// isSettledByFold reports whether a settings resource has already given null the meaning that it has here.
func (c *conversion) isSettledByFold(name string) bool {
	return slices.ContainsFunc(c.d.folds, func(f *fold) bool {
		return f.condition == nil && !f.settings.ignores(name) &&
			slices.ContainsFunc(f.settings.twin.absorbed.Defaults, func(rule tfkit.Default) bool { return rule.Argument == name })
	})
}

// mayBeUnset reports whether an argument that is written can be null in some instance.
func (c *conversion) mayBeUnset(name string) bool {
	isDynamic := func(b located) bool { return b.Type == "dynamic" }
	isConditional := func(f *fold) bool { return f.condition != nil && slices.Contains(f.arguments, name) }
	return c.d.module.canBe(c.d.setting(name), "null") || slices.ContainsFunc(c.d.blocks(name), isDynamic) ||
		slices.ContainsFunc(c.d.folds, isConditional)
}
