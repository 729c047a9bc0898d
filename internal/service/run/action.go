package run

import (
	"context"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/action"
	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type runAction struct{ tfkit.Action[*api.Client] }

var (
	_ action.ActionWithConfigure      = (*runAction)(nil)
	_ action.ActionWithModifyPlan     = (*runAction)(nil)
	_ action.ActionWithValidateConfig = (*runAction)(nil)
)

type actionModel struct {
	Work
	runkit.RunSettings
}

func (*runAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	attributes := runkit.SettingsAttributes("invoke")
	delete(attributes, "rerun_after")
	delete(attributes, "on_drift")
	maps.Copy(attributes, workAttributes(""))
	resp.Schema = actionschema.Schema{
		MarkdownDescription: "Starts a one-off run, and streams its status and log. Nothing is recorded in state. Needs Terraform 1.14 or later.",
		Attributes:          forAction(attributes),
	}
}

// forAction restates a resource's arguments. Actions have no defaults; the model reads null as the default.
func forAction(attributes map[string]schema.Attribute) map[string]actionschema.Attribute {
	restated := map[string]actionschema.Attribute{}
	for name, attribute := range attributes {
		required, text := attribute.IsRequired(), attribute.GetMarkdownDescription()
		switch a := attribute.(type) {
		case schema.StringAttribute:
			restated[name] = actionschema.StringAttribute{
				Required: required, Optional: !required, MarkdownDescription: text, Validators: a.Validators,
			}
		case schema.BoolAttribute:
			restated[name] = actionschema.BoolAttribute{Optional: true, MarkdownDescription: text}
		case schema.Int64Attribute:
			restated[name] = actionschema.Int64Attribute{Optional: true, MarkdownDescription: text, Validators: a.Validators}
		case schema.ListAttribute:
			restated[name] = actionschema.ListAttribute{
				Optional: true, MarkdownDescription: text, Validators: a.Validators, ElementType: a.ElementType,
			}
		case schema.DynamicAttribute:
			restated[name] = actionschema.DynamicAttribute{Optional: true, MarkdownDescription: text, Validators: a.Validators}
		case schema.SingleNestedAttribute:
			restated[name] = actionschema.SingleNestedAttribute{Optional: true, MarkdownDescription: text, Attributes: forAction(a.Attributes)}
		default:
			panic(fmt.Sprintf("%s: an action cannot take a %T yet", name, attribute))
		}
	}
	return restated
}

func (*runAction) ValidateConfig(ctx context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	if config, ok := tfkit.Load[actionModel](ctx, req.Config, &resp.Diagnostics); ok {
		config.validate(config.RunSettings, &resp.Diagnostics)
	}
}

func (a *runAction) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	if config, ok := tfkit.Load[actionModel](ctx, req.Config, &resp.Diagnostics); ok && !config.onlyPlans() {
		config.WarnOfPerson(ctx, a.Client, config.WorkspaceID, &resp.Diagnostics)
	}
}

func (a *runAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	config, _ := tfkit.Load[actionModel](ctx, req.Config, &resp.Diagnostics)
	// Values that were unknown have not been checked yet.
	config.validate(config.RunSettings, &resp.Diagnostics)
	request, ok := config.request(ctx, config.RunSettings, &resp.Diagnostics)
	if !ok {
		return
	}
	request.Progress = func(line string) { resp.SendProgress(action.InvokeProgressEvent{Message: line}) }
	ctx, cancel := config.WithTimeout(ctx, "invoke")
	defer cancel()
	runkit.Run(ctx, a.Client, request, nil, &resp.Diagnostics)
}
