package review

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type healthDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*healthDataSource)(nil)

type healthModel struct {
	Target

	ID               types.String `tfsdk:"id"`
	Status           types.String `tfsdk:"status"`
	CreatedAt        types.String `tfsdk:"created_at"`
	ResourcesDrifted types.Int64  `tfsdk:"resources_drifted"`
	ChecksFailed     types.Int64  `tfsdk:"checks_failed"`
	Drifted          types.List   `tfsdk:"drifted"`
	FailedChecks     types.List   `tfsdk:"failed_checks"`
}

func (*healthDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	const (
		ifAssessed = " Null unless `status` is `healthy` or `unhealthy`."
		needsAdmin = " To name any, the token needs admin access to the workspace; otherwise this is null, with a warning."
	)
	attributes := map[string]schema.Attribute{
		"id": tfkit.Result(types.StringType, "ID of the assessment. Null if there is none."),
		"status": tfkit.Result(types.StringType, "`healthy`; `unhealthy` if a resource has drifted or a check has failed; "+
			"`failed` if the assessment itself failed; or `not_assessed`."),
		"created_at":        tfkit.Result(types.StringType, "When the assessment was made, in RFC 3339 format. Null if there is none."),
		"resources_drifted": tfkit.Result(types.Int64Type, "How many resources have drifted."+ifAssessed),
		"checks_failed":     tfkit.Result(types.Int64Type, "How many checks failed or could not be evaluated."+ifAssessed),
		"drifted":           tfkit.Result(tfkit.StringListType, "Addresses of the resources that have drifted."+ifAssessed+needsAdmin),
		"failed_checks":     tfkit.Result(tfkit.StringListType, "Addresses of those checks."+ifAssessed+needsAdmin),
	}
	maps.Copy(attributes, targetAttributes(""))
	resp.Schema = schema.Schema{
		MarkdownDescription: "Reads a workspace's latest health assessment. The workspace needs `assessments_enabled`, " +
			"which is a paid feature; without it, `hcptf_plan` with `always` finds drift.",
		Attributes: attributes,
	}
}

func (d *healthDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	diags := &resp.Diagnostics
	health, ok := tfkit.Load[healthModel](ctx, req.Config, diags)
	if !ok {
		return
	}
	w, err := health.find(ctx, d.Client, diags)
	if diags.HasError() || tfkit.Failed(diags, "find", "workspace "+health.name(), err) {
		return
	}
	result, err := d.Client.Assessments().Current(ctx, w)
	if tfkit.Failed(diags, "read the health of", "workspace "+w.Name, err) {
		return
	}
	health.Status = types.StringValue(statusOf(result))
	if result.ID != "" {
		health.ID, health.CreatedAt = types.StringValue(result.ID), types.StringValue(result.CreatedAt.UTC().Format(time.RFC3339))
	}
	if result.Succeeded {
		health.ResourcesDrifted = types.Int64Value(result.ResourcesDrifted)
		health.ChecksFailed = types.Int64Value(result.ChecksFailed + result.ChecksErrored)
		d.nameFindings(ctx, w, result, &health, diags)
	}
	diags.Append(resp.State.Set(ctx, &health)...)
}

const statusHealthy = "healthy"

func statusOf(result api.Assessment) string {
	switch {
	case result.ID == "":
		return "not_assessed"
	case !result.Succeeded:
		return "failed"
	case result.Drifted || result.ChecksFailed+result.ChecksErrored > 0:
		return "unhealthy"
	default:
		return statusHealthy
	}
}

func (d *healthDataSource) nameFindings(
	ctx context.Context, w api.Workspace, result api.Assessment, health *healthModel, diags *diag.Diagnostics,
) {
	var (
		document api.JSONPlan
		err      error
	)
	if statusOf(result) != statusHealthy {
		if err = d.Client.CheckRight(w, api.Administer); err == nil {
			document, err = d.Client.Assessments().PlanJSON(ctx, result.ID)
		}
	}
	if api.IsUnavailable(err) {
		diags.AddWarning("Cannot name what is unhealthy in "+w.Name, "The counts are set, but drifted and failed_checks are null. "+
			"They come from the assessment's plan, which needs a user or team token with admin access to the workspace.")
		return
	}
	if !tfkit.Failed(diags, "read the health of", "workspace "+w.Name, err) {
		health.Drifted, health.FailedChecks = tfkit.StringList(driftedIn(document, result)), tfkit.StringList(failedChecksIn(document))
	}
}

// driftedIn takes what an apply would put right, or for a plan that only refreshed, what it noticed.
func driftedIn(document api.JSONPlan, result api.Assessment) (addresses []string) {
	if !result.Drifted {
		return nil
	}
	plan := runner.PlanOfJSON(document)
	if len(plan.Changes) == 0 || result.FromRun {
		return plan.Drifted
	}
	for _, change := range plan.Changes {
		addresses = append(addresses, change.Address)
	}
	return slices.Compact(slices.Sorted(slices.Values(addresses)))
}

func failedChecksIn(document api.JSONPlan) (addresses []string) {
	for _, check := range document.Checks {
		instances := check.Instances
		if len(instances) == 0 {
			instances = []api.Check{check.Check}
		}
		for _, instance := range instances {
			if instance.Status == "fail" || instance.Status == "error" {
				addresses = append(addresses, instance.Address.Text)
			}
		}
	}
	return slices.Sorted(slices.Values(addresses))
}
