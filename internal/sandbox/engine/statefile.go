package engine

import "encoding/json"

// State is the part of Terraform's state format that the service reads.
type State struct {
	Version          int                    `json:"version"`
	TerraformVersion string                 `json:"terraform_version"`
	Serial           int64                  `json:"serial"`
	Lineage          string                 `json:"lineage"`
	Outputs          map[string]StateOutput `json:"outputs"`
	Resources        []StateResource        `json:"resources"`
}

// StateOutput is a root module output in a state file.
type StateOutput struct {
	Value     json.RawMessage `json:"value"`
	Type      json.RawMessage `json:"type"`
	Sensitive bool            `json:"sensitive,omitempty"`
}

// StateResource is a resource in a state file.
type StateResource struct {
	Module    string            `json:"module,omitempty"`
	Mode      string            `json:"mode"`
	Type      string            `json:"type"`
	Name      string            `json:"name"`
	Provider  string            `json:"provider"`
	Instances []json.RawMessage `json:"instances"`
}

// ParseState reports whether raw is a state file.
func ParseState(raw []byte) (State, bool) {
	var file State
	if json.Unmarshal(raw, &file) != nil {
		return State{}, false
	}
	return file, true
}

// ManagedInstances counts the instances that are not data sources.
func (f State) ManagedInstances() (count int) {
	for _, r := range f.Resources {
		if r.Mode == "managed" {
			count += len(r.Instances)
		}
	}
	return count
}

// SimpleType names the JSON kind of the output's value.
func (o StateOutput) SimpleType() string {
	if isAbsent(o.Value) {
		return "null"
	}
	switch o.Value[0] {
	case '"':
		return "string"
	case '[':
		return "array"
	case '{':
		return "object"
	case 't', 'f':
		return "boolean"
	}
	return "number"
}

func isAbsent(value json.RawMessage) bool { return len(value) == 0 || string(value) == "null" }
