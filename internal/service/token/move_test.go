package token_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// storeMoved gives each token without a description the ID that a move from hashicorp/tfe leaves.
func (tr trio) storeMoved() {
	tr.cli.WriteFile("terraform.tfstate", strings.NewReplacer(
		tr.cli.ID("hcptf_team_token.legacy"), tr.team, tr.cli.ID("hcptf_organization_token.sole"), tr.env.Organization,
	).Replace(tr.cli.ReadFile("terraform.tfstate")))
}

func TestMovedSecretThatNoLongerWorksIsReported(t *testing.T) {
	tr := newTrio(acctest.NewSandbox(t))
	tr.cli.Write(tr.config("", "")).TryApply().OK()
	tr.storeMoved()
	regenerated := tr.env.API.CreateOrganizationToken().ID()

	tr.cli.Destroy("-refresh=false", "-target=hcptf_organization_token.sole").Fails("without -refresh=false")
	const warning = "refuses the stored secret of the "
	expectSilence(t, tr.cli.TryApply().OK().Says(warning+"token of organization"), warning+"legacy")
	acctest.Equal(t, "the ID", tr.cli.ID("hcptf_organization_token.sole"), regenerated)
	tr.cli.TryApply("-replace=hcptf_organization_token.sole").OK().Says(warning)
	tr.expectHeld("replaced", nil)
}
