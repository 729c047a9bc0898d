package access_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
)

func TestMovedBlockBecomesANestedAttribute(t *testing.T) {
	const stored = `{"id":"tws-1","team_id":"team-1","workspace_id":"ws-1","access":"custom",` +
		`"permissions":[{"runs":"plan","workspace_locking":true}]}`
	stateType := acctest.Schemas(t).ResourceSchemas["hcptf_team_access"].ValueType()

	// Terraform names the source provider in full, and OpenTofu by its last part.
	for _, source := range []string{"registry.terraform.io/hashicorp/tfe", "tfe"} {
		moved, err := providerserver.NewProtocol6(provider.New("test", acctest.QuickTiming))().
			MoveResourceState(t.Context(), &tfprotov6.MoveResourceStateRequest{
				SourceProviderAddress: source, SourceTypeName: "tfe_team_access", SourceSchemaVersion: 1,
				SourceState: &tfprotov6.RawState{JSON: []byte(stored)}, TargetTypeName: "hcptf_team_access",
			})
		if err != nil || len(moved.Diagnostics) > 0 {
			t.Fatalf("moving from %s: %v %s", source, err, acctest.JSON(moved.Diagnostics))
		}
		state, err := moved.TargetState.Unmarshal(stateType)
		acctest.Equal(t, "decoding", err, nil)
		for name, want := range map[string]tftypes.Value{
			"runs": tftypes.NewValue(tftypes.String, "plan"), "workspace_locking": tftypes.NewValue(tftypes.Bool, true),
			"policy_overrides": tftypes.NewValue(tftypes.Bool, false),
		} {
			got, _, _ := tftypes.WalkAttributePath(state, tftypes.NewAttributePath().WithAttributeName("permissions").WithAttributeName(name))
			acctest.Equal(t, name, got.(tftypes.Value).String(), want.String())
		}
	}
}
