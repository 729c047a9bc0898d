package outputs

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type ephemeralResource struct{ tfkit.Ephemeral[*api.Client] }

var _ ephemeral.EphemeralResourceWithConfigure = (*ephemeralResource)(nil)

type ephemeralModel struct {
	Source

	Values types.Dynamic `tfsdk:"values"`
}

func (*ephemeralResource) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Reads all the outputs of a workspace's newest state, sensitive ones too, and keeps none in a plan or in state." +
			waitsText,
		Attributes: map[string]schema.Attribute{
			"workspace_id": schema.StringAttribute{
				Optional: true, Computed: true, MarkdownDescription: workspaceIDText, Validators: workspaceIDValidators,
			},
			"workspace": schema.StringAttribute{Optional: true, Computed: true, MarkdownDescription: workspaceText, Validators: nameValidators},
			"organization": schema.StringAttribute{
				Optional: true, Computed: true, MarkdownDescription: organizationText, Validators: nameValidators,
			},
			"values": schema.DynamicAttribute{
				Computed: true, Sensitive: true, MarkdownDescription: "Object of all the outputs, with their types.",
			},
		},
	}
}

func (e *ephemeralResource) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	config, ok := tfkit.Load[ephemeralModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	if outputs, ok := config.read(ctx, e.Client, runner.RevealAll, &resp.Diagnostics); ok {
		maps.Copy(outputs.Plain, outputs.Sensitive)
		config.Values = config.object(ctx, outputs.Plain, &resp.Diagnostics)
		resp.Diagnostics.Append(resp.Result.Set(ctx, &config)...)
	}
}
