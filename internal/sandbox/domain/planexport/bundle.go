package planexport

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

const sentinelConfig = `# The sandbox exports only tfplan/v2, without planned_values.
# The service adds tfconfig, tfstate, tfrun and the older versions of each.
mock "tfplan/v2" {
  module {
    source = "mock-tfplan-v2.sentinel"
  }
}
`

type members map[string]json.RawMessage

// mockBundle packs the tfplan/v2 import, which is the plan's JSON with its collections keyed by address or name.
func mockBundle(planJSON []byte) ([]byte, error) {
	var plan struct {
		TerraformVersion string             `json:"terraform_version"`
		Variables        map[string]members `json:"variables"`
		ResourceChanges  []members          `json:"resource_changes"`
		ResourceDrift    []members          `json:"resource_drift"`
		OutputChanges    members            `json:"output_changes"`
	}
	if err := json.Unmarshal(planJSON, &plan); err != nil {
		return nil, err
	}
	variables, outputs := map[string]members{}, map[string]members{}
	for name, v := range plan.Variables {
		variables[name] = members{"name": jsonapi.Encode(name), "value": v["value"]}
	}
	for name, change := range plan.OutputChanges {
		outputs[name] = members{"name": jsonapi.Encode(name), "change": change}
	}
	// JSON on one line is also a Sentinel literal.
	mock := fmt.Sprintf("terraform_version = %s\nvariables = %s\nresource_changes = %s\nresource_drift = %s\noutput_changes = %s\nraw = %s\n",
		jsonapi.Encode(plan.TerraformVersion), jsonapi.Encode(variables), byAddress(plan.ResourceChanges), byAddress(plan.ResourceDrift),
		jsonapi.Encode(outputs), jsonapi.Encode(json.RawMessage(planJSON)))
	return pack(map[string]string{"sentinel.hcl": sentinelConfig, "mock-tfplan-v2.sentinel": mock})
}

func pack(files map[string]string) ([]byte, error) {
	var buffer bytes.Buffer
	zipped := gzip.NewWriter(&buffer)
	entries := tar.NewWriter(zipped)
	for name, content := range files {
		if err := entries.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))}); err != nil {
			return nil, err
		}
		if _, err := io.WriteString(entries, content); err != nil {
			return nil, err
		}
	}
	err := errors.Join(entries.Close(), zipped.Close())
	return buffer.Bytes(), err
}

// byAddress also fills in the members that the CLI leaves out when they are empty.
func byAddress(changes []members) json.RawMessage {
	keyed := map[string]members{}
	for _, change := range changes {
		entry := members{"module_address": jsonapi.Encode(""), "deposed": jsonapi.Encode(""), "index": nil}
		maps.Copy(entry, change)
		key := text(entry["address"])
		if deposed := text(entry["deposed"]); deposed != "" {
			key += ":" + deposed
		}
		keyed[key] = entry
	}
	return jsonapi.Encode(keyed)
}

func text(value json.RawMessage) (decoded string) {
	_ = json.Unmarshal(value, &decoded) // Anything but a string counts as empty.
	return decoded
}
