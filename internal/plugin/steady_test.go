package plugin_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/plugin"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
)

// Each steady resource has a configuration in testdata, whose variable "text" changes something that Read sees.
func TestShortcutsAnswerAsTheFrameworkDoes(t *testing.T) {
	t.Parallel()
	for typeName := range plugin.SteadySchemas(t.Context()) {
		t.Run(typeName, func(t *testing.T) {
			env := acctest.NewSandbox(t)
			cli, server := env.CLI(), newCompared(t, typeName)
			cli.Attach(provider.Address, func() tfprotov6.ProviderServer { return server })
			cli.Write(acctest.ReadFile(t, "testdata/"+typeName+".tf")).TryApply().OK()
			applied := cli.ReadFile("terraform.tfstate")
			planFromApplied := func(situation string) acctest.Result {
				cli.WriteFile("terraform.tfstate", applied)
				before := server.reads.Load()
				result := cli.Plan()
				if server.reads.Load() == before {
					t.Errorf("no read took the shortcut while the object was %s", situation)
				}
				return result
			}

			planFromApplied("unchanged").OK()
			if server.validations.Load() == 0 || server.upgrades.Load() == 0 || server.plans.Load() == 0 {
				t.Error("an empty plan did not take the shortcuts")
			}
			cli.TryApply("-var=text=changed").OK()
			planFromApplied("changed").OK()
			cli.Destroy().OK()
			planFromApplied("deleted").OK()
		})
	}
}

func TestShortcutsTreatStoredStateAsTheFrameworkDoes(t *testing.T) {
	t.Parallel()
	for typeName, declared := range plugin.SteadySchemas(t.Context()) {
		t.Run(typeName, func(t *testing.T) {
			server := newCompared(t, typeName)
			configure(t, server, acctest.NewSandbox(t))
			var instances []struct{ Attributes json.RawMessage }
			file := fmt.Sprintf("../acctest/compatibility/testdata/state/%s.v%d.json", typeName, declared.Version)
			acctest.Must(t, json.Unmarshal([]byte(acctest.ReadFile(t, file)), &instances))

			upgradeEachVariant(t, server, declared.Version, withEveryAttribute(t, declared, instances[0].Attributes))
			for _, instance := range instances {
				req := &tfprotov6.UpgradeResourceStateRequest{
					TypeName: typeName, Version: declared.Version, RawState: &tfprotov6.RawState{JSON: instance.Attributes},
				}
				complete := withEveryAttribute(t, declared, instance.Attributes)
				acctest.Equal(t, "a shortcut for complete state", upgradesByShortcut(t, server, declared.Version, complete), true)
				// The real server also fills in the attributes that are newer than the state.
				opened, err := server.Server.UpgradeResourceState(t.Context(), req)
				acctest.Must(t, err)
				planEachVariant(t, server, declared, opened.UpgradedState)
			}
			if int(server.plans.Load()) < len(instances) {
				t.Error("a configuration that matches its state did not take the shortcut")
			}
		})
	}
}

func withEveryAttribute(t *testing.T, declared schema.Schema, recorded json.RawMessage) map[string]json.RawMessage {
	complete := map[string]json.RawMessage{}
	for name := range declared.Attributes {
		complete[name] = json.RawMessage("null")
	}
	acctest.Must(t, json.Unmarshal(recorded, &complete))
	return complete
}

func upgradesByShortcut(t *testing.T, server *compared, version int64, stored map[string]json.RawMessage) bool {
	before := server.upgrades.Load()
	_, err := server.UpgradeResourceState(t.Context(), &tfprotov6.UpgradeResourceStateRequest{
		TypeName: server.typeName, Version: version, RawState: &tfprotov6.RawState{JSON: []byte(acctest.JSON(stored))},
	})
	acctest.Must(t, err)
	return server.upgrades.Load() > before
}

// upgradeEachVariant opens state with each attribute in turn holding JSON of every kind, missing, and renamed.
func upgradeEachVariant(t *testing.T, server *compared, version int64, complete map[string]json.RawMessage) {
	acctest.Equal(t, "a shortcut for another version", upgradesByShortcut(t, server, version+1, complete), false)
	for name := range complete {
		stored := maps.Clone(complete)
		for _, value := range []string{`null`, `true`, `7`, `"false"`, `"é"`, `"a\"\n\u003c"`, "\"\xff\"", `["a"]`, `{"branch":"b"}`} {
			stored[name] = json.RawMessage(value)
			upgradesByShortcut(t, server, version, stored)
		}
		delete(stored, name)
		acctest.Equal(t, "a shortcut without "+name, upgradesByShortcut(t, server, version, stored), false)
		stored["former_"+name] = complete[name]
		acctest.Equal(t, "a shortcut with "+name+" renamed", upgradesByShortcut(t, server, version, stored), false)
	}
}

// planEachVariant plans the configuration that matches state, and then with each argument unset and unknown.
func planEachVariant(t *testing.T, server *compared, declared schema.Schema, prior *tfprotov6.DynamicValue) {
	state, err := prior.Unmarshal(server.valueType)
	acctest.Must(t, err)
	var stored map[string]tftypes.Value
	acctest.Must(t, state.As(&stored))

	matching, variants := maps.Clone(stored), []map[string]tftypes.Value{nil}
	for name, attribute := range declared.Attributes {
		null, unknown := tftypes.NewValue(stored[name].Type(), nil), tftypes.NewValue(stored[name].Type(), tftypes.UnknownValue)
		if attribute.IsOptional() || attribute.IsRequired() {
			variants = append(variants, map[string]tftypes.Value{name: null}, map[string]tftypes.Value{name: unknown})
		} else {
			matching[name] = null
		}
	}
	for _, variant := range variants {
		config := maps.Clone(matching)
		maps.Copy(config, variant)
		// The CLI proposes the stored value of whatever is computed and not configured.
		proposed := maps.Clone(config)
		for name, attribute := range declared.Attributes {
			if attribute.IsWriteOnly() || attribute.IsComputed() && config[name].IsNull() {
				proposed[name] = stored[name]
			}
		}
		_, err := server.PlanResourceChange(t.Context(), &tfprotov6.PlanResourceChangeRequest{
			TypeName: server.typeName, PriorState: prior, PriorIdentity: identityOf(t, server, stored),
			Config: encode(t, server.valueType, config), ProposedNewState: encode(t, server.valueType, proposed),
		})
		acctest.Must(t, err)
	}
}

func identityOf(t *testing.T, server *compared, stored map[string]tftypes.Value) *tfprotov6.ResourceIdentityData {
	identity := map[string]tftypes.Value{}
	for name := range server.identityType.(tftypes.Object).AttributeTypes {
		identity[name] = stored[name]
	}
	return &tfprotov6.ResourceIdentityData{IdentityData: encode(t, server.identityType, identity)}
}

func encode(t *testing.T, kind tftypes.Type, attributes map[string]tftypes.Value) *tfprotov6.DynamicValue {
	encoded, err := tfprotov6.NewDynamicValue(kind, tftypes.NewValue(kind, attributes))
	acctest.Must(t, err)
	return &encoded
}

func configure(t *testing.T, server *compared, env *acctest.Env) {
	config := acctest.JSON(map[string]string{
		"hostname": env.Hostname, "token": env.Token, "organization": env.Organization, "ca_cert_file": env.CACertFile,
	})
	resp, err := server.ConfigureProvider(t.Context(), &tfprotov6.ConfigureProviderRequest{
		Config: &tfprotov6.DynamicValue{JSON: []byte(config)},
	})
	acctest.Must(t, err)
	if len(resp.Diagnostics) > 0 {
		t.Fatal(acctest.JSON(resp.Diagnostics))
	}
}
