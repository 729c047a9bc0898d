package engine

import (
	"encoding/json"
	"regexp"
	"strings"
)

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

// Instance is one instance of a resource, named as the service lists it: modules without their "module." prefix.
type Instance struct {
	Address, Module, Type, Name, Index, Provider string
	Content                                      json.RawMessage
}

var (
	modulePrefix   = regexp.MustCompile(`(^|\.)module\.`)
	providerSource = regexp.MustCompile(`provider\["(?:[^"/]+/)?([^"/]+/[^"/]+)"\]`)
)

// Instances lists the instances of every resource and data source.
func (f State) Instances() (all []Instance) {
	for _, r := range f.Resources {
		shared := Instance{Module: modulePrefix.ReplaceAllString(r.Module, "$1"), Type: r.Type, Name: r.Name, Provider: r.Provider}
		if r.Mode == "data" {
			shared.Type = "data." + r.Type
		}
		if source := providerSource.FindStringSubmatch(r.Provider); source != nil {
			shared.Provider = source[1]
		}
		shared.Address = strings.TrimPrefix(shared.Module+"."+shared.Type+"."+r.Name, ".")
		for _, content := range r.Instances {
			var identity struct {
				Key     json.RawMessage `json:"index_key"`
				Deposed string          `json:"deposed"`
			}
			if json.Unmarshal(content, &identity) != nil || identity.Deposed != "" {
				continue
			}
			instance := shared
			if instance.Content = content; !isAbsent(identity.Key) {
				instance.Address += "[" + string(identity.Key) + "]"
				instance.Index = strings.Trim(string(identity.Key), `"`)
			}
			all = append(all, instance)
		}
	}
	return all
}
