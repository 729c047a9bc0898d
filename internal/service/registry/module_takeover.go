package registry

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var moduleTakeover = tfkit.Takeover{
	TypeName: moduleType,
	ImportForms: []string{
		"mod-ID", "ORGANIZATION/NAME/PROVIDER", "ORGANIZATION/REGISTRY/NAMESPACE/NAME/PROVIDER",
		"ORGANIZATION/REGISTRY/NAMESPACE/NAME/PROVIDER/mod-ID",
	},
	Move: tfkit.Move{
		From: "tfe_registry_module", Version: 0, Blocks: []string{"vcs_repo", "test_config"}, Finish: finishModuleMove,
		Renames: []tfkit.Rename{{From: "no_code", Note: "Use `hcptf_no_code_module`, with `adopt_existing = true` if it is enabled already."}},
	},
}

func (r *moduleResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given := tfkit.ImportID(req)
	parts, known := strings.Split(given, "/"), api.RegistryEntry{}
	if last := len(parts) - 1; tfkit.IsID("mod-", parts[last]) {
		known.ID, parts = parts[last], parts[:last]
	}
	if len(parts) > 0 {
		address, ok := moduleAddressFrom(parts)
		if !ok {
			tfkit.BadImportID(resp, given, moduleTakeover.ImportForms...)
			return
		}
		module, err := r.Client.RegistryModules().Find(ctx, address)
		if err == nil && known.ID != "" && known.ID != module.ID {
			err = fmt.Errorf("the module of that name is %s, not %s", module.ID, known.ID)
		}
		if tfkit.ImportFailed(resp, given, err, moduleTakeover.ImportForms...) {
			return
		}
		known = module.RegistryEntry
	}
	attributes := importedAttributes(known)
	attributes["module_provider"] = known.Provider
	tfkit.Imported(ctx, resp, attributes)
}

func (*moduleResource) MoveState(context.Context) []resource.StateMover {
	return moduleTakeover.Move.Movers()
}

type movedRepository struct {
	Identifier        string `json:"identifier"`
	DisplayIdentifier string `json:"display_identifier"`
	OAuthTokenID      string `json:"oauth_token_id"`
	InstallationID    string `json:"github_app_installation_id"`
	Branch            string `json:"branch"`
	SourceDirectory   string `json:"source_directory"`
	TagPrefix         string `json:"tag_prefix"`
}

type movedTests struct {
	Enabled       bool   `json:"tests_enabled"`
	ExecutionMode string `json:"agent_execution_mode"`
	AgentPoolID   string `json:"agent_pool_id"`
}

// finishModuleMove does not leave the blocks to Read: with -refresh=false, a vcs_repo that state lacks would replace the module.
func finishModuleMove(ctx context.Context, source tfkit.MovedState, resp *resource.MoveStateResponse) {
	var module api.RegistryModule
	for _, r := range tfkit.MovedValue[[]movedRepository](source, "vcs_repo") {
		module.Repository = &api.ModuleRepository{
			Identifier: r.Identifier, DisplayIdentifier: r.DisplayIdentifier,
			OAuthTokenID: r.OAuthTokenID, GitHubAppInstallationID: r.InstallationID,
			Branch: r.Branch, SourceDirectory: r.SourceDirectory, TagPrefix: r.TagPrefix,
		}
	}
	for _, tests := range tfkit.MovedValue[[]movedTests](source, "test_config") {
		module.Tests = new(api.ModuleTests(tests))
	}
	if moved, ok := tfkit.Load[moduleModel](ctx, resp.TargetState, &resp.Diagnostics); ok {
		tfkit.Save(ctx, &resp.TargetState, nil, moved.withSettings(module.Settings()), &resp.Diagnostics)
	}
}
