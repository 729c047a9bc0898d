package sshkey

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var takeover = tfkit.Takeover{
	TypeName:    typeName,
	ImportForms: []string{"sshkey-ID", "ORGANIZATION/sshkey-ID", "ORGANIZATION/NAME"},
	Move:        tfkit.Move{From: "tfe_ssh_key", Version: 0},
}

func (r *keyResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given := tfkit.ImportID(req)
	var (
		organization, id string
		err              error
	)
	if parts, ok := tfkit.SplitImportID(given, 2); ok {
		organization = parts[0]
		id, err = r.find(ctx, organization, parts[1])
	} else if tfkit.IsID("sshkey-", given) {
		organization, _ = r.Client.DefaultOrganization()
		id, err = given, r.checkOwner(ctx, organization, given)
	} else {
		tfkit.BadImportID(resp, given, takeover.ImportForms...)
		return
	}
	if !tfkit.ImportFailed(resp, given, err, takeover.ImportForms...) {
		tfkit.Imported(ctx, resp, map[string]string{"id": id, "organization": organization})
	}
}

func (r *keyResource) find(ctx context.Context, organization, nameOrID string) (id string, _ error) {
	if isID, err := r.Client.SSHKeys().IsIn(ctx, organization, nameOrID); isID || err != nil {
		return nameOrID, err
	}
	key, err := r.Client.SSHKeys().ByName(ctx, organization, nameOrID)
	return key.ID, err
}

func (r *keyResource) checkOwner(ctx context.Context, organization, id string) error {
	if organization == "" {
		return errors.New("the server does not say which organization a key is in, and the provider has none. Put it before the ID")
	}
	if found, err := r.Client.SSHKeys().IsIn(ctx, organization, id); found || err != nil {
		return err
	}
	return fmt.Errorf("the provider's organization, %s, has no such key. If another has it, put that before the ID", organization)
}

func (*keyResource) MoveState(context.Context) []resource.StateMover { return takeover.Move.Movers() }
