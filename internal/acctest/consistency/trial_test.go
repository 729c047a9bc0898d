package consistency

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// slot is which of an argument's values is configured.
type slot int

const (
	unset slot = iota
	valueA
	valueB
	empty
)

// unknownPart is how much of a value is unknown at plan time.
type unknownPart int

const (
	known unknownPart = iota
	unknownWhole
	unknownElements
)

type setting struct {
	slot        slot
	unknownPart unknownPart
}

// instance is one resource in the configuration, and what the last step left of it.
type instance struct {
	name string
	// settings holds the arguments under test.
	settings, previous map[string]setting
	state, server      acctest.Object
	// tampered is true when the object was changed or deleted outside since the last step.
	tampered bool
}

// trial applies one configuration after another to the instances of a subject.
type trial struct {
	subject
	t         acctest.T
	env       *acctest.Env
	cli       *acctest.CLI
	schema    map[string]*tfprotov6.SchemaAttribute
	shared    string
	gate      int
	instances []*instance
}

func newTrial(t acctest.T, s subject) *trial {
	env := acctest.NewSandbox(t)
	tr := &trial{subject: s, t: t, env: env, cli: env.CLI()}
	tr.schema = attributesOf("", acctest.Schemas(t).ResourceSchemas[s.Type].Block.Attributes)
	if s.Setup != nil {
		tr.shared = s.Setup(env)
	}
	return tr
}

// possible replaces a setting that an argument does not allow with the nearest that it does.
func (tr *trial) possible(name string, wanted setting) setting {
	arg := tr.Args[name]
	if wanted.slot == unset && (arg.Required || tr.schema[name].Required) || wanted.slot == empty && arg.Empty == "" {
		wanted.slot = valueA
	}
	if arg.NeverUnknown {
		wanted.unknownPart = known
	}
	return wanted
}

func (a argument) literal(s slot) string {
	return map[slot]string{valueA: a.A, valueB: a.B, empty: a.Empty}[s]
}

// expression hides a value behind terraform_data.gate, whose ID is unknown while it is replaced.
func (tr *trial) expression(name string, s setting) string {
	const gate = `terraform_data.gate.id != ""`
	arg, kind := tr.Args[name], tr.schema[name].ValueType()
	value := arg.literal(s.slot)
	switch {
	case s.unknownPart == known:
		return value
	case s.slot == unset:
		return fmt.Sprintf("%s ? null : %s", gate, arg.A)
	case s.unknownPart == unknownElements && (kind.Is(tftypes.List{}) || kind.Is(tftypes.Set{})):
		return fmt.Sprintf("[for v in %s : %s ? v : null]", value, gate)
	case s.unknownPart == unknownElements && (kind.Is(tftypes.Map{}) || kind.Is(tftypes.Object{}) || kind.Is(tftypes.DynamicPseudoType)):
		return fmt.Sprintf("{ for k, v in %s : k => %s ? v : null }", value, gate)
	default:
		return fmt.Sprintf("%s ? %s : null", gate, value)
	}
}

func (tr *trial) configuration() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\nresource \"terraform_data\" \"gate\" {\n  triggers_replace = %d\n}\n", tr.shared, tr.gate)
	for _, in := range tr.instances {
		arguments := map[string]string{}
		maps.Copy(arguments, tr.Base)
		for name, s := range in.settings {
			maps.Copy(arguments, tr.Args[name].With)
			for companion, value := range tr.Args[name].Together {
				if s.slot == valueA || s.slot == valueB {
					arguments[companion] = strings.ReplaceAll(value, "$V", fmt.Sprint(int(s.slot)))
				}
			}
		}
		for name, s := range in.settings {
			if value := tr.expression(name, s); value != "" || !tr.isCompanion(in, name) {
				arguments[name] = value
			}
		}

		// A downstream resource catches a computed value that was wrongly planned as known, or left stale.
		computed := map[string]string{}
		for name, attribute := range tr.schema {
			if attribute.Computed && !strings.Contains(name, ".") {
				computed["input."+name] = tr.address(in) + "." + name
			}
		}
		block := fmt.Sprintf("%s\nresource %q \"$N\" {\n%s}\nresource \"terraform_data\" \"after_$N\" {\n%s}\n",
			tr.Each, tr.Type, renderArguments(arguments), renderArguments(computed))
		text.WriteString(strings.ReplaceAll(block, "$N", in.name))
	}
	return text.String()
}

func (tr *trial) isCompanion(in *instance, name string) bool {
	for other := range in.settings {
		if arg := tr.Args[other]; arg.Together[name] != "" || arg.With[name] != "" {
			return true
		}
	}
	return false
}

func (tr *trial) address(in *instance) string { return tr.Type + "." + in.name }

// apply runs one step: a single apply, an empty plan, and the server's side of every instance.
func (tr *trial) apply(step string) {
	tr.t.Helper()
	tr.t.Logf("step: %s", step)
	for _, in := range tr.instances {
		if slices.ContainsFunc(slices.Collect(maps.Values(in.settings)), func(s setting) bool { return s.unknownPart != known }) {
			tr.gate++
			break
		}
	}
	tr.env.Sandbox.ResetRequests()
	result := tr.cli.Apply(tr.configuration())
	state, writes := tr.cli.State(), tr.env.Writes()
	tr.env.ExpectConformance()

	for _, in := range tr.instances {
		change := transition{
			Step: step, Instance: in.name, Action: result.Changes[tr.address(in)],
			Before: in.state, ServerBefore: in.server, After: state[tr.address(in)],
		}
		change.Server = tr.observe(change.After)
		for name := range in.settings {
			tr.checkValue(in, name, change)
		}
		if change.Before != nil && !in.tampered {
			tr.checkEffect(in, change, writes)
		}
		if tr.Check != nil {
			tr.Check(tr.env, change)
		}
		in.state, in.server, in.previous, in.tampered = change.After, change.Server, maps.Clone(in.settings), false
	}
	if tr.t.Failed() {
		tr.t.Fatalf("the configuration was:\n%s", tr.configuration())
	}
}

func (tr *trial) observe(state acctest.Object) acctest.Object {
	if tr.Observe != nil {
		return tr.Observe(tr.env, state)
	}
	return tr.env.API.Get(tr.Path(state))
}

func (a argument) valueIn(server acctest.Object) any {
	if a.Value != nil {
		return a.Value(server)
	}
	return server.At(a.Field)
}

func (tr *trial) checkValue(in *instance, name string, change transition) {
	arg, s := tr.Args[name], in.settings[name]
	var want any
	switch {
	case arg.Field == "" || arg.Unreadable || s.slot == unset && tr.isCompanion(in, name):
		return
	case s.slot != unset && tr.schema[name].WriteOnly:
		want = strings.Trim(arg.literal(s.slot), `"`)
	case s.slot != unset:
		// Terraform itself makes sure that state holds the configured value.
		want = change.After.At(name)
	case !arg.Unmanaged:
		want = arg.Default
	case change.Before.ID() == change.After.ID() && !tr.changedByOthers(in, arg.Field):
		want = arg.valueIn(change.ServerBefore)
	default:
		return
	}
	ordered := tr.schema[name].ValueType().Is(tftypes.List{})
	if got, want := canonical(arg.valueIn(change.Server), ordered), canonical(want, ordered); got != want {
		tr.t.Errorf("%s, %s: the server holds %s for %s, want %s", change.Step, in.name, got, name, want)
	}
}

func (tr *trial) changedByOthers(in *instance, field string) bool {
	for name := range in.settings {
		if slices.Contains(tr.Args[name].Also, field) {
			return true
		}
	}
	return false
}

// checkEffect asserts that the step did no more than the arguments that changed call for.
func (tr *trial) checkEffect(in *instance, change transition, writes []string) {
	var mayWrite, mayReplace, mustReplace bool
	mayChange := slices.Concat(tr.Volatile, []string{"attributes.updated-at", "attributes.latest-change-at"})
	for name, now := range in.settings {
		arg, before := tr.Args[name], in.previous[name]
		changed := arg.literal(now.slot) != arg.literal(before.slot)
		if changed && arg.Field != "" {
			mayWrite = true
			mayChange = append(append(mayChange, arg.Field), arg.Also...)
		}
		mayReplace = mayReplace || (arg.Replaces || arg.MayReplace) && (changed || now.unknownPart != known)
		mustReplace = mustReplace || arg.Replaces && changed && (now.slot == valueB || before.slot == valueB)
	}

	replaced := change.Action == "replace"
	if replaced && !mayReplace || !replaced && mustReplace {
		tr.t.Errorf("%s, %s: the planned action was %q", change.Step, in.name, change.Action)
	}
	if replaced {
		return
	}
	if change.Before.ID() != change.After.ID() {
		tr.t.Errorf("%s, %s: the ID changed without a replacement", change.Step, in.name)
	}
	for _, write := range writes {
		if path := strings.Fields(write)[1]; !mayWrite && strings.Contains(path+"/", "/"+change.After.ID()+"/") {
			tr.t.Errorf("%s, %s: nothing had to be written, but the provider sent %s", change.Step, in.name, write)
		}
	}
	before, after := flatten("", change.ServerBefore), flatten("", change.Server)
	for _, field := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		expected := slices.ContainsFunc(mayChange, func(allowed string) bool { return strings.HasPrefix(field+".", allowed+".") })
		if !expected && before[field] != after[field] {
			tr.t.Errorf("%s, %s: the server's %s went from %s to %s", change.Step, in.name, field, before[field], after[field])
		}
	}
}

// patchOutside sets one field to what an earlier observation held.
func (tr *trial) patchOutside(in *instance, field string, earlier acctest.Object) {
	value := earlier.At(field)
	if relationship, ok := value.(map[string]any); ok && strings.HasPrefix(field, "relationships.") {
		value = map[string]any{"data": relationship["data"]}
	}
	steps := strings.Split(field, ".")
	for _, step := range slices.Backward(steps[1:]) {
		value = map[string]any{step: value}
	}
	body := acctest.Object{"data": acctest.Object{"id": earlier.ID(), "type": earlier["type"], steps[0]: value}}
	tr.env.API.Do(http.MethodPatch, tr.Path(in.state), acctest.JSON(body))
}

// flatten maps each leaf to its canonical text, leaving out links and whatever is empty.
func flatten(prefix string, object map[string]any) map[string]string {
	flat := map[string]string{}
	for key, value := range object {
		if child, ok := value.(map[string]any); ok && key != "links" {
			maps.Copy(flat, flatten(prefix+key+".", child))
		} else if text := canonical(value, false); key != "links" && text != "null" {
			flat[prefix+key] = text
		}
	}
	return flat
}

// canonical writes a value so that all that means the same is the same.
func canonical(value any, ordered bool) string {
	var plain any
	if err := json.Unmarshal([]byte(acctest.JSON(value)), &plain); err != nil {
		panic(err)
	}
	switch v := plain.(type) {
	case map[string]any:
		if data, isRelationship := v["data"]; isRelationship {
			return canonical(data, ordered)
		}
		if id, isReference := v["id"]; isReference && v["type"] != nil {
			return canonical(id, ordered)
		}
	case []any:
		texts := make([]string, len(v))
		for i, element := range v {
			texts[i] = canonical(element, ordered)
		}
		if !ordered {
			slices.Sort(texts)
		}
		if len(texts) > 0 {
			return "[" + strings.Join(texts, ",") + "]"
		}
	}
	if text := acctest.JSON(plain); !slices.Contains([]string{`""`, "[]", "{}"}, text) {
		return text
	}
	return "null"
}
