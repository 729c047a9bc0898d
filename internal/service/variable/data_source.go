package variable

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type variablesDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*variablesDataSource)(nil)

type dataModel struct {
	ID            types.String `tfsdk:"id"`
	WorkspaceID   types.String `tfsdk:"workspace_id"`
	VariableSetID types.String `tfsdk:"variable_set_id"`
	ServerOrder   types.Bool   `tfsdk:"server_order"`
	Variables     []summary    `tfsdk:"variables"`
	Terraform     []summary    `tfsdk:"terraform"`
	Env           []summary    `tfsdk:"env"`
}

type summary struct {
	ID        string `tfsdk:"id"`
	Name      string `tfsdk:"name"`
	Value     string `tfsdk:"value"`
	Category  string `tfsdk:"category"`
	HCL       bool   `tfsdk:"hcl"`
	Sensitive bool   `tfsdk:"sensitive"`
}

func summaries(description string) schema.Attribute {
	return schema.ListNestedAttribute{
		Computed:            true,
		MarkdownDescription: description,
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"id":        tfkit.Result(types.StringType, "ID of the variable."),
			"name":      tfkit.Result(types.StringType, "Its key."),
			"value":     tfkit.Result(types.StringType, "Its value, or `\"\"` if it is sensitive."),
			"category":  tfkit.Result(types.StringType, "`terraform` or `env`."),
			"hcl":       tfkit.Result(types.BoolType, "Whether the value is an HCL expression."),
			"sensitive": tfkit.Result(types.BoolType, "Whether the value is a secret."),
		}},
	}
}

func (*variablesDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	const oneOwner = " Set exactly one of `workspace_id` and `variable_set_id`."
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lists the variables of a workspace or of a variable set. It never holds a sensitive value. " +
			"A workspace's list leaves out what it gets from variable sets.",
		Attributes: map[string]schema.Attribute{
			"id": tfkit.Result(types.StringType, "`variables/`, followed by the ID of the workspace or the variable set."),
			"workspace_id": schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "ID of the workspace." + oneOwner,
				Validators:          []validator.String{tfkit.ID("ws-"), stringvalidator.ExactlyOneOf(path.MatchRoot("variable_set_id"))},
			},
			"variable_set_id": schema.StringAttribute{
				Optional:            true,
				MarkdownDescription: "ID of the variable set." + oneOwner,
				Validators:          []validator.String{tfkit.ID("varset-")},
			},
			"server_order": tfkit.ServerOrderAttribute(),
			"variables":    summaries("All the variables, sorted by name."),
			"terraform":    summaries("The Terraform variables among them."),
			"env":          summaries("The environment variables among them."),
		},
	}
}

func (d *variablesDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	result := dataModel{Variables: []summary{}, Terraform: []summary{}, Env: []summary{}}
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("workspace_id"), &result.WorkspaceID)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("variable_set_id"), &result.VariableSetID)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("server_order"), &result.ServerOrder)...)
	if resp.Diagnostics.HasError() {
		return
	}
	id, owner := result.WorkspaceID.ValueString(), api.InWorkspace
	if id == "" {
		id, owner = result.VariableSetID.ValueString(), api.InVariableSet
	}
	variables, err := d.list(ctx, owner(id), result.ServerOrder)
	if tfkit.Failed(&resp.Diagnostics, "list", "the variables of "+id, err) {
		return
	}

	result.ID = types.StringValue("variables/" + id)
	for _, v := range variables {
		found := summary{ID: v.ID, Name: v.Key, Category: v.Category, HCL: v.HCL, Sensitive: v.Sensitive}
		if !v.Sensitive { // Whatever the server sent.
			found.Value = v.Value
		}
		result.Variables = append(result.Variables, found)
		switch v.Category {
		case "terraform":
			result.Terraform = append(result.Terraform, found)
		case "env":
			result.Env = append(result.Env, found)
		}
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, &result)...)
}

// list takes the server's order from the owner's own list, since shared reads do not keep one.
func (d *variablesDataSource) list(ctx context.Context, owner api.Parent, serverOrder types.Bool) ([]api.Variable, error) {
	if !serverOrder.ValueBool() {
		return d.Client.Variables().Of(ctx, owner)
	}
	variables, err := api.Collect(d.Client.Variables().List(ctx, owner))
	return tfkit.Ordered(variables, serverOrder, func(v api.Variable) string { return v.ID }), err
}
