package export

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// describe imports an object and chooses its arguments. One that no configuration fits is left out, with a warning.
func (p *localProvider) describe(ctx context.Context, o *object, log *report) error {
	defer p.use(ctx)()
	in, err := p.importObject(ctx, o.kind.typeName(), o.importID)
	if err != nil {
		return fmt.Errorf("reading %s %s: %w\n"+tryAgain, o.kind.typeName(), o, err)
	}
	if in.state.IsNull() {
		log.warn(o.kind.typeName()+" is left out, since it has expired or was just deleted", o, nil)
		return nil
	}
	arguments, err := fewestArguments(ctx, in, o.kind.rules)
	if err == nil {
		o.ignored, err = dropRefused(ctx, in, arguments)
	}
	if err != nil {
		log.warn(o.kind.typeName()+" is left out, since the provider cannot manage it as it is", o, err)
		return ctx.Err()
	}
	if len(o.ignored) > 0 {
		log.warn(fmt.Sprintf("%s has %s under ignore_changes, since the provider would refuse the server's value",
			o.kind.typeName(), strings.Join(o.ignored, " and ")), o, nil)
	}
	if o.kind.secrets != nil {
		o.secrets = o.kind.secrets(attributesOf(in.state))
	}
	// A built-in object that has nothing but its name needs only looking up.
	o.arguments, o.exported = arguments, (!o.builtIn || len(arguments) > 1) && (!o.kind.pointlessIfEmpty || len(arguments) > 0)
	return nil
}

// fewestArguments starts from what the schema and the rules call for, and adds whatever a plan would otherwise change.
func fewestArguments(ctx context.Context, in *instance, rules map[string]rule) (attributes, error) {
	choice := argumentChoice{rules: rules, needed: map[string]bool{}}
	for {
		arguments := choice.of(ctx, in.schema.Attributes, in.state, "")
		planned, err := in.plan(ctx, arguments)
		if err != nil || planned.Equal(in.state) {
			return arguments, err
		}
		// Any change makes other values unknown, so those count only once nothing else is left.
		changed, unknown := differences(planned, in.state, "")
		if !choice.need(changed) && !choice.need(unknown) {
			return nil, fmt.Errorf("every configuration would plan a change to %s", strings.Join(append(changed, unknown...), ", "))
		}
	}
}

type argumentChoice struct {
	rules map[string]rule
	// needed holds the dotted names of the arguments that a plan has asked for.
	needed map[string]bool
}

func (c argumentChoice) need(names []string) (anyIsNew bool) {
	for _, name := range names {
		anyIsNew = anyIsNew || !c.needed[name]
		c.needed[name] = true
	}
	return anyIsNew
}

func (c argumentChoice) of(ctx context.Context, declared map[string]schema.Attribute, state tftypes.Value, prefix string) attributes {
	stored, chosen := attributesOf(state), attributes{}
	for name, attribute := range declared {
		value := stored[name]
		if value.IsNull() || !attribute.IsOptional() && !attribute.IsRequired() || name == "organization" {
			continue
		}
		if nested, ok := attribute.(schema.SingleNestedAttribute); ok {
			if inner := c.of(ctx, nested.Attributes, value, prefix+name+"."); len(inner) > 0 || !nested.Computed {
				chosen[name] = objectOf(value.Type(), inner)
			}
		} else if c.wants(ctx, attribute, prefix+name, value, stored) {
			chosen[name] = value
		}
	}
	return chosen
}

func (c argumentChoice) wants(ctx context.Context, attribute schema.Attribute, name string, value tftypes.Value, siblings attributes) bool {
	if decide := c.rules[name]; decide != nil {
		return decide(value, siblings) || c.needed[name] && !attribute.IsSensitive()
	}
	if attribute.IsSensitive() {
		return false
	}
	byDefault, hasDefault := tfkit.DefaultOf(ctx, attribute)
	return c.needed[name] || !attribute.IsComputed() || hasDefault && !byDefault.Equal(value)
}

// differences returns the dotted names of the attributes that a plan changes, and of those that it leaves unknown.
func differences(planned, prior tftypes.Value, prefix string) (changed, unknown []string) {
	after, before := attributesOf(planned), attributesOf(prior)
	for _, name := range slices.Sorted(maps.Keys(before)) {
		switch is, was := after[name], before[name]; {
		case is.Equal(was):
		case was.Type().Is(tftypes.Object{}) && !was.IsNull() && is.IsKnown():
			innerChanged, innerUnknown := differences(is, was, prefix+name+".")
			changed, unknown = append(changed, innerChanged...), append(unknown, innerUnknown...)
		case is.IsKnown():
			changed = append(changed, prefix+name)
		default:
			unknown = append(unknown, prefix+name)
		}
	}
	return changed, unknown
}

// dropRefused takes out the optional arguments that fail validation, as a setting from an older server may, and returns their names.
func dropRefused(ctx context.Context, in *instance, arguments attributes) (dropped []string, _ error) {
	for {
		err := in.validate(ctx, arguments)
		refused, ok := errors.AsType[refusal](err)
		if !ok {
			slices.Sort(dropped)
			return dropped, err
		}
		name := refused.argument()
		if _, isSet := arguments[name]; !isSet || in.schema.Attributes[name].IsRequired() {
			return nil, err
		}
		if in.schema.Attributes[name].IsSensitive() {
			return nil, fmt.Errorf("its %s is not valid", name) // The reason might quote it.
		}
		delete(arguments, name)
		dropped = append(dropped, name)
	}
}
