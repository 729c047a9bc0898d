package compatibility_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// instance is one resource instance as a state file holds it.
type instance struct {
	SchemaVersion   int64           `json:"schema_version"`
	Attributes      json.RawMessage `json:"attributes"`
	IdentityVersion int64           `json:"identity_schema_version"`
	Identity        json.RawMessage `json:"identity,omitempty"`
}

func fixtureFile(typeName string, version int64) string {
	return fmt.Sprintf("testdata/state/%s.v%d.json", typeName, version)
}

func TestEveryResourceHasStoredState(t *testing.T) {
	missing := map[string]string{}
	for typeName, schema := range acctest.Schemas(t).ResourceSchemas {
		if _, err := os.Stat(fixtureFile(typeName, schema.Version)); err != nil {
			missing[typeName] = fixtureFile(typeName, schema.Version)
		}
	}
	if *update && len(missing) > 0 {
		addFixtures(t, missing)
	} else if len(missing) > 0 {
		t.Errorf("there is no stored state for %v; add them to testdata/resources and run this package's tests with -update", missing)
	}
}

func addFixtures(t *testing.T, fileByType map[string]string) {
	if !acctest.HasTerraform(t, "1.12") {
		t.Fatal("only Terraform 1.12 or later stores identities; name one in TF_ACC_TERRAFORM_PATH")
	}
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	for _, s := range seeds {
		if s.Prepare != nil {
			s.Prepare(env, cli)
		}
	}
	cli.Apply(acctest.ReadFiles(t, "testdata/resources/*.tf"))

	var state struct {
		Resources []struct {
			Mode, Type string
			Instances  []instance
		}
	}
	stored := cli.ReadFile("terraform.tfstate")
	for _, s := range seeds {
		for address, attribute := range s.Secrets {
			stored = strings.ReplaceAll(stored, cli.Attribute(address, attribute), "example")
		}
	}
	acctest.Must(t, json.Unmarshal([]byte(stored), &state))
	for typeName, file := range fileByType {
		var instances []instance
		for _, r := range state.Resources {
			if r.Mode == "managed" && r.Type == typeName {
				instances = append(instances, r.Instances...)
			}
		}
		if instances == nil {
			t.Errorf("testdata/resources has no %s", typeName)
			continue
		}
		content, err := json.MarshalIndent(instances, "", "  ")
		acctest.Must(t, err)
		acctest.Must(t, os.WriteFile(file, append(content, '\n'), 0o644))
	}
}

func TestStoredStateOpensWhole(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("testdata/state/*.json")
	acctest.Must(t, err)
	open := opener(t)
	for _, file := range files {
		var instances []instance
		acctest.Must(t, json.Unmarshal([]byte(acctest.ReadFile(t, file)), &instances))
		typeName, _, _ := strings.Cut(filepath.Base(file), ".")
		for _, stored := range instances {
			if err := open(typeName, stored); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}

func TestTheGuardNoticesStateThatIsLost(t *testing.T) {
	t.Parallel()
	open := opener(t)
	for problem, stored := range map[string]instance{
		"a dropped attribute":      {Attributes: []byte(`{"id":"ws-1","dropped":true}`)},
		"a dropped nested one":     {Attributes: []byte(`{"id":"ws-1","vcs_repo":{"dropped":true}}`)},
		"another type":             {Attributes: []byte(`{"id":"ws-1","tags":["a"]}`)},
		"a version with no reader": {Attributes: []byte(`{"id":"ws-1"}`), SchemaVersion: 99},
		"another identity":         {Attributes: []byte(`{"id":"ws-1"}`), Identity: []byte(`{"dropped":"ws-1"}`)},
	} {
		if open("hcptf_workspace", stored) == nil {
			t.Errorf("%s went unnoticed", problem)
		}
	}
}

// opener returns a function that opens an instance as a CLI would, and reports what was lost.
func opener(t *testing.T) func(typeName string, stored instance) error {
	server, schemas, identities := acctest.Protocol(), acctest.Schemas(t).ResourceSchemas, acctest.IdentitySchemas(t)
	return func(typeName string, stored instance) error {
		state, err := server.UpgradeResourceState(t.Context(), &tfprotov6.UpgradeResourceStateRequest{
			TypeName: typeName, Version: stored.SchemaVersion, RawState: &tfprotov6.RawState{JSON: stored.Attributes},
		})
		acctest.Must(t, err)
		if state.UpgradedState == nil || len(state.Diagnostics) > 0 {
			return fmt.Errorf("the state was refused: %s", acctest.JSON(state.Diagnostics))
		}
		if err := compare(stored.Attributes, state.UpgradedState, schemas[typeName].ValueType()); err != nil || stored.Identity == nil {
			return err
		}
		// A CLI decodes an identity of the current version by itself.
		if current := identities[typeName]; current != nil && current.Version == stored.IdentityVersion {
			_, err := tfprotov6.RawState{JSON: stored.Identity}.Unmarshal(current.ValueType())
			return err
		}
		identity, err := server.UpgradeResourceIdentity(t.Context(), &tfprotov6.UpgradeResourceIdentityRequest{
			TypeName: typeName, Version: stored.IdentityVersion, RawIdentity: &tfprotov6.RawState{JSON: stored.Identity},
		})
		acctest.Must(t, err)
		if identity.UpgradedIdentity == nil || len(identity.Diagnostics) > 0 {
			return fmt.Errorf("the identity was refused: %s", acctest.JSON(identity.Diagnostics))
		}
		return compare(stored.Identity, identity.UpgradedIdentity.IdentityData, identities[typeName].ValueType())
	}
}

// compare decodes strictly, where the framework would silently drop an attribute that it does not know.
func compare(stored json.RawMessage, opened *tfprotov6.DynamicValue, valueType tftypes.Type) error {
	want, err := tfprotov6.RawState{JSON: stored}.Unmarshal(valueType)
	if err != nil {
		return fmt.Errorf("the schema has no place for what was stored: %w", err)
	}
	got, err := opened.Unmarshal(valueType)
	if err != nil {
		return err
	}
	differences, err := want.Diff(got)
	// An upgrade may fill in what was null.
	differences = slices.DeleteFunc(differences, func(d tftypes.ValueDiff) bool { return d.Value1 == nil || d.Value1.IsNull() })
	if len(differences) > 0 {
		return fmt.Errorf("opening the state altered it: %v", differences)
	}
	return err
}
