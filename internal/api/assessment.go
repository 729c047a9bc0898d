package api

import (
	"context"
	"time"
)

// Assessment is the result of a workspace's health assessment.
type Assessment struct {
	ID               string    `json:"-"`
	CreatedAt        time.Time `json:"created-at"`
	Succeeded        bool      `json:"succeeded"`
	Drifted          bool      `json:"drifted"`
	ResourcesDrifted int64     `json:"resources-drifted"`
	ChecksFailed     int64     `json:"checks-failed"`
	ChecksErrored    int64     `json:"checks-errored"`
	// FromRun is true for a result that the server took from a run's own plan.
	FromRun bool `json:"-"`
}

func newAssessment(data object[Assessment]) Assessment {
	result := data.Attributes
	result.ID, result.FromRun = data.ID, data.Relationships["source"].one().Type == "plans"
	return result
}

// Assessments holds the calls for health assessments.
// They use our own documents: go-tfe has no call for them.
type Assessments struct{ client *Client }

// Assessments returns those calls.
func (c *Client) Assessments() Assessments { return Assessments{c} }

// Current returns a workspace's newest result, from the workspace's own reply if that
// held it. Its ID is blank if there is none.
func (ns Assessments) Current(ctx context.Context, w Workspace) (Assessment, error) {
	switch {
	case w.assessment != nil:
		return *w.assessment, nil
	case w.assessmentID == "":
		return Assessment{}, nil
	}
	return readOnceIfBulk(ctx, ns.client, "assessment "+w.assessmentID, func() (Assessment, error) {
		got, err := getObject[Assessment](ctx, ns.client, route("assessment-results", w.assessmentID), nil)
		return newAssessment(got.Data), err
	})
}

// PlanJSON reads the plan of an assessment that succeeded. It needs admin access to the workspace.
func (ns Assessments) PlanJSON(ctx context.Context, id string) (JSONPlan, error) {
	return ns.client.readJSONPlan(ctx, route("assessment-results", id, "json-output"))
}
