package outputs

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// everyOutput cannot be the name of an output.
const everyOutput = "*"

type dataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*dataSource)(nil)

type dataSourceModel struct {
	Source

	SensitiveNames  types.Set     `tfsdk:"sensitive_names"`
	Values          types.Dynamic `tfsdk:"values"`
	SensitiveValues types.Dynamic `tfsdk:"sensitive_values"`
}

func (*dataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Reads the outputs of a workspace's newest state, with their types." + waitsText,
		Attributes: map[string]schema.Attribute{
			"workspace_id": schema.StringAttribute{
				Optional: true, Computed: true, MarkdownDescription: workspaceIDText, Validators: workspaceIDValidators,
			},
			"workspace": schema.StringAttribute{Optional: true, Computed: true, MarkdownDescription: workspaceText, Validators: nameValidators},
			"organization": schema.StringAttribute{
				Optional: true, Computed: true, MarkdownDescription: organizationText, Validators: nameValidators,
			},
			"sensitive_names": schema.SetAttribute{
				Optional: true, ElementType: types.StringType, Validators: tfkit.SetOf(),
				MarkdownDescription: "Outputs to put in `sensitive_values`, and so in state. Each must exist, and `*` means all. " +
					"Defaults to none. The ephemeral resource of the same name stores nothing.",
			},
			"values": schema.DynamicAttribute{Computed: true, MarkdownDescription: "Object of the non-sensitive outputs."},
			"sensitive_values": schema.DynamicAttribute{
				Computed: true, Sensitive: true, MarkdownDescription: "Object of the outputs named in `sensitive_names`.",
			},
		},
	}
}

func (d *dataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	config, ok := tfkit.Load[dataSourceModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	names := tfkit.Strings(config.SensitiveNames)
	all := slices.Contains(names, everyOutput)
	outputs, ok := config.read(ctx, d.Client, func(name string) bool { return all || slices.Contains(names, name) }, &resp.Diagnostics)
	if !ok {
		return
	}
	if all {
		names = slices.AppendSeq(slices.DeleteFunc(names, func(name string) bool { return name == everyOutput }), maps.Keys(outputs.Plain))
	}
	for _, name := range names {
		if value, plain := outputs.Plain[name]; plain {
			outputs.Sensitive[name] = value
		} else if _, found := outputs.Sensitive[name]; !found {
			resp.Diagnostics.AddAttributeError(path.Root("sensitive_names"), "No such output", fmt.Sprintf(
				"Workspace %s has no output named %q. If a run in this apply creates it, make this data source depend on that run.", config.Workspace,
				name))
		}
	}
	config.Values = config.object(ctx, outputs.Plain, &resp.Diagnostics)
	config.SensitiveValues = config.object(ctx, outputs.Sensitive, &resp.Diagnostics)
	tfkit.Save(ctx, &resp.State, nil, config, &resp.Diagnostics)
}
