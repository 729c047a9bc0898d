package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Simulation makes up the plan and the state that a RunScript describes.
type Simulation struct {
	Script               RunScript
	Destroy, RefreshOnly bool
	TerraformVersion     string
	planned              Changes
}

const scriptedFailure = "\nError: The script fails this run\n"

// Plan returns the scripted changes.
func (s *Simulation) Plan(prior State, log func(string)) (Changes, error) {
	changes := Changes{Add: 1}
	switch {
	case s.Script.FailPlan:
		log(cmp.Or(s.Script.PlanLog, scriptedFailure))
		return Changes{}, ErrReported
	case s.Script.Changes != nil:
		changes = *s.Script.Changes
	case s.Destroy:
		changes = Changes{Destroy: prior.ManagedInstances(), Other: len(prior.Outputs) > 0}
	case s.RefreshOnly:
		changes = Changes{}
	}
	log(cmp.Or(s.Script.PlanLog,
		fmt.Sprintf("Plan: %d to add, %d to change, %d to destroy.\n", changes.Add, changes.Change, changes.Destroy)))
	s.planned = changes
	return changes, nil
}

// Apply returns the state that the planned changes lead to.
func (s *Simulation) Apply(prior State, log func(string)) ([]byte, error) {
	changes := s.planned
	if s.Script.FailApply {
		log(cmp.Or(s.Script.ApplyLog, scriptedFailure))
		if !s.Script.WritesStateOnFailure {
			return nil, ErrReported
		}
		state, err := s.nextState(prior)
		return state, cmp.Or(err, ErrReported)
	}
	log(cmp.Or(s.Script.ApplyLog,
		fmt.Sprintf("Apply complete! Resources: %d added, %d changed, %d destroyed.\n", changes.Add, changes.Change, changes.Destroy)))
	return s.nextState(prior)
}

func (s *Simulation) nextState(state State) ([]byte, error) {
	changes := s.planned

	count := state.ManagedInstances() + changes.Add + changes.Import - changes.Destroy
	if s.Script.ResourceCount != nil {
		count = *s.Script.ResourceCount
	}
	state.Serial++
	state.Resources = []StateResource{}
	for i := range count {
		state.Resources = append(state.Resources, StateResource{
			Mode: "managed", Type: "terraform_data", Name: fmt.Sprint("scripted_", i),
			Provider:  `provider["terraform.io/builtin/terraform"]`,
			Instances: []json.RawMessage{json.RawMessage(`{"schema_version":0,"attributes":{"id":"scripted"}}`)},
		})
	}
	if s.Script.Outputs != nil || s.Destroy {
		state.Outputs = map[string]StateOutput{}
	}
	for name, o := range s.Script.Outputs {
		converted, err := o.inState()
		if err != nil {
			return nil, fmt.Errorf("the script's output %q: %w", name, err)
		}
		state.Outputs[name] = converted
	}
	return json.Marshal(state)
}

func (o Output) inState() (StateOutput, error) {
	out := StateOutput{Value: json.RawMessage(o.Value), Type: json.RawMessage(o.Type), Sensitive: o.Sensitive}
	if o.Type != "" {
		return out, nil
	}
	implied, err := ctyjson.ImpliedType(out.Value)
	if err == nil {
		out.Type, err = ctyjson.MarshalType(implied)
	}
	return out, err
}

// PlanJSON describes the planned changes as the CLI would.
func (s *Simulation) PlanJSON(redacted bool) ([]byte, error) {
	// The scripted resources have no schema to render them with.
	if redacted {
		return []byte(`{"plan_format_version":"1.2","provider_format_version":"1.0"}`), nil
	}
	changes := s.planned
	var entries []string
	add := func(count int, change string) {
		for range count {
			entries = append(entries, fmt.Sprintf(`{"address":"terraform_data.scripted_%[1]d","mode":"managed",`+
				`"type":"terraform_data","name":"scripted_%[1]d","change":{%[2]s}}`, len(entries), change))
		}
	}
	add(changes.Add, `"actions":["create"]`)
	add(changes.Change, `"actions":["update"]`)
	add(changes.Destroy, `"actions":["delete"]`)
	add(changes.Import, `"actions":["no-op"],"importing":{"id":"scripted"}`)
	return fmt.Appendf(nil, `{"format_version":"1.2","terraform_version":%q,"resource_changes":[%s]}`,
		s.TerraformVersion, strings.Join(entries, ",")), nil
}
