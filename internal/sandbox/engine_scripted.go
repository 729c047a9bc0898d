package sandbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// scriptedEngine makes up the plan and the state that a RunScript describes.
type scriptedEngine struct {
	s   *Server
	run *run
}

const scriptedFailure = "\nError: The script fails this run\n"

func (e *scriptedEngine) priorState() stateFile {
	if current := e.run.workspace.currentState; current != nil {
		return current.file
	}
	return stateFile{Version: 4, TerraformVersion: e.s.opts.TerraformVersion, Lineage: randomText(32)}
}

func (e *scriptedEngine) plan() (Changes, error) {
	r, changes := e.run, Changes{Add: 1}
	switch {
	case r.script.FailPlan:
		r.plan.write(cmp.Or(r.script.PlanLog, scriptedFailure))
		return Changes{}, errReported
	case r.script.Changes != nil:
		changes = *r.script.Changes
	case r.destroy:
		prior := e.priorState()
		changes = Changes{Destroy: prior.managedInstances(), Other: len(prior.Outputs) > 0}
	case r.refreshOnly:
		changes = Changes{}
	}
	r.plan.write(cmp.Or(r.script.PlanLog, fmt.Sprintf("Plan: %d to add, %d to change, %d to destroy.\n", changes.Add, changes.Change, changes.Destroy)))
	return changes, nil
}

func (e *scriptedEngine) apply() ([]byte, error) {
	r, changes := e.run, e.run.plan.changes
	if r.script.FailApply {
		r.apply.write(cmp.Or(r.script.ApplyLog, scriptedFailure))
		if !r.script.WritesStateOnFailure {
			return nil, errReported
		}
		state, err := e.nextState()
		return state, firstError(err, errReported)
	}
	r.apply.write(cmp.Or(r.script.ApplyLog,
		fmt.Sprintf("Apply complete! Resources: %d added, %d changed, %d destroyed.\n", changes.Add, changes.Change, changes.Destroy)))
	return e.nextState()
}

func (e *scriptedEngine) nextState() ([]byte, error) {
	r, changes := e.run, e.run.plan.changes

	state := e.priorState()
	count := state.managedInstances() + changes.Add + changes.Import - changes.Destroy
	if r.script.ResourceCount != nil {
		count = *r.script.ResourceCount
	}
	state.Serial++
	state.Resources = []stateResource{}
	for i := range count {
		state.Resources = append(state.Resources, stateResource{
			Mode: "managed", Type: "terraform_data", Name: fmt.Sprint("scripted_", i), Provider: `provider["terraform.io/builtin/terraform"]`,
			Instances: []json.RawMessage{json.RawMessage(`{"schema_version":0,"attributes":{"id":"scripted"}}`)},
		})
	}
	if r.script.Outputs != nil || r.destroy {
		state.Outputs = map[string]stateOutput{}
	}
	for name, o := range r.script.Outputs {
		converted, err := o.inState()
		if err != nil {
			return nil, fmt.Errorf("the script's output %q: %w", name, err)
		}
		state.Outputs[name] = converted
	}
	return json.Marshal(state)
}

func (o Output) inState() (stateOutput, error) {
	out := stateOutput{Value: json.RawMessage(o.Value), Type: json.RawMessage(o.Type), Sensitive: o.Sensitive}
	if o.Type != "" {
		return out, nil
	}
	implied, err := ctyjson.ImpliedType(out.Value)
	if err == nil {
		out.Type, err = ctyjson.MarshalType(implied)
	}
	return out, err
}

func (e *scriptedEngine) planJSON(redacted bool) ([]byte, error) {
	// The scripted resources have no schema to render them with.
	if redacted {
		return []byte(`{"plan_format_version":"1.2","provider_format_version":"1.0"}`), nil
	}
	changes := e.run.plan.changes
	var entries []string
	add := func(count int, change string) {
		for range count {
			entries = append(entries, fmt.Sprintf(
				`{"address":"terraform_data.scripted_%[1]d","mode":"managed","type":"terraform_data","name":"scripted_%[1]d","change":{%[2]s}}`, len(entries), change))
		}
	}
	add(changes.Add, `"actions":["create"]`)
	add(changes.Change, `"actions":["update"]`)
	add(changes.Destroy, `"actions":["delete"]`)
	add(changes.Import, `"actions":["no-op"],"importing":{"id":"scripted"}`)
	return fmt.Appendf(nil, `{"format_version":"1.2","terraform_version":%q,"resource_changes":[%s]}`,
		e.s.opts.TerraformVersion, strings.Join(entries, ",")), nil
}
