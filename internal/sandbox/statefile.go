package sandbox

import "encoding/json"

// stateFile is the part of Terraform's state format that the service reads.
type stateFile struct {
	Version          int                    `json:"version"`
	TerraformVersion string                 `json:"terraform_version"`
	Serial           int64                  `json:"serial"`
	Lineage          string                 `json:"lineage"`
	Outputs          map[string]stateOutput `json:"outputs"`
	Resources        []stateResource        `json:"resources"`
}

type stateOutput struct {
	Value     json.RawMessage `json:"value"`
	Type      json.RawMessage `json:"type"`
	Sensitive bool            `json:"sensitive,omitempty"`
}

type stateResource struct {
	Module    string            `json:"module,omitempty"`
	Mode      string            `json:"mode"`
	Type      string            `json:"type"`
	Name      string            `json:"name"`
	Provider  string            `json:"provider"`
	Instances []json.RawMessage `json:"instances"`
}

func parseState(raw []byte) (stateFile, error) {
	var file stateFile
	if json.Unmarshal(raw, &file) != nil {
		return stateFile{}, invalid("state", "State is not a valid state file")
	}
	return file, nil
}

func (f stateFile) managedInstances() (count int) {
	for _, r := range f.Resources {
		if r.Mode == "managed" {
			count += len(r.Instances)
		}
	}
	return count
}

// simpleType names the JSON kind of the output's value.
func (o stateOutput) simpleType() string {
	if isNull(o.Value) {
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
