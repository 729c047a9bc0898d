package api

import (
	"context"
	"net/http"
)

// JSONPlan is the addresses and actions of a plan in Terraform's JSON format. The document also
// holds secrets, so no value is ever decoded.
type JSONPlan struct {
	FormatVersion string `json:"format_version"`
	// RedactedFormatVersion takes the place of FormatVersion in a redacted plan.
	RedactedFormatVersion string           `json:"plan_format_version"`
	ResourceChanges       []ResourceChange `json:"resource_changes"`
	ResourceDrift         []ResourceChange `json:"resource_drift"`
	ActionInvocations     []struct {
		Address string `json:"address"`
	} `json:"action_invocations"`
	Checks []struct {
		Check
		Instances []Check `json:"instances"`
	} `json:"checks"`
}

// ResourceChange is what a plan does to one object.
type ResourceChange struct {
	Address         string `json:"address"`
	PreviousAddress string `json:"previous_address"`
	Mode            string `json:"mode"`
	Change          struct {
		Actions   []string  `json:"actions"`
		Importing *struct{} `json:"importing"`
	} `json:"change"`
}

// Check is the result of a check block, or of the conditions of a resource or an output.
type Check struct {
	Address struct {
		Text string `json:"to_display"`
	} `json:"address"`
	Status string `json:"status"`
}

// PlanJSON reads a finished plan. It needs admin access to the workspace.
func (ns Phases) PlanJSON(ctx context.Context, plan Phase) (JSONPlan, error) {
	return ns.client.readJSONPlan(ctx, route("plans", plan.ID, "json-output"))
}

// RedactedPlanJSON reads the form of a finished plan that the CLI prints from. Not every server has it.
func (ns Phases) RedactedPlanJSON(ctx context.Context, plan Phase) (JSONPlan, error) {
	return ns.client.readJSONPlan(ctx, route("plans", plan.ID, "json-output-redacted"))
}

func (c *Client) readJSONPlan(ctx context.Context, path string) (plan JSONPlan, err error) {
	req, err := c.tfe.NewRequest(http.MethodGet, path, nil)
	if err == nil {
		err = req.DoJSON(ctx, &plan)
	}
	if err == nil && plan.FormatVersion == "" && plan.RedactedFormatVersion == "" {
		return plan, errNoData(http.MethodGet, path)
	}
	return plan, cause(err)
}
