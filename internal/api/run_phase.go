package api

import (
	"context"
	"net/url"
	"slices"
	"strconv"
)

// Phase is a run's plan or its apply.
type Phase struct {
	ID     string `json:"-"`
	Status string `json:"status"`
	// LogURL is a secret.
	LogURL string `json:"log-read-url"`
	// The counts are nil until the phase ends, and always on some servers.
	Additions    *int64 `json:"resource-additions"`
	Changes      *int64 `json:"resource-changes"`
	Destructions *int64 `json:"resource-destructions"`

	collection string
}

// Counts is how many resources a plan adds, changes and destroys.
type Counts struct{ Additions, Changes, Destructions int64 }

// Phases holds the calls for the plans and applies of runs.
// They use our own documents: go-tfe gives a missing count as zero.
type Phases struct{ client *Client }

// Phases returns those calls.
func (c *Client) Phases() Phases { return Phases{c} }

// Complete reads a phase that the server did not include with its run.
func (ns Phases) Complete(ctx context.Context, phase Phase) (Phase, error) {
	if phase.Status != "" || phase.ID == "" {
		return phase, nil
	}
	got, err := getObject[Phase](ctx, ns.client, route(phase.collection, phase.ID), nil)
	read := got.Data.Attributes
	read.ID, read.collection = phase.ID, phase.collection
	return read, err
}

// PlanCounts counts a finished plan. Where the server gives no counts, they come from the JSON
// plan; they are never taken as zero.
func (ns Phases) PlanCounts(ctx context.Context, plan Phase) (Counts, error) {
	plan, err := ns.Complete(ctx, plan)
	if err != nil {
		return Counts{}, err
	}
	if plan.Additions != nil && plan.Changes != nil && plan.Destructions != nil {
		return Counts{*plan.Additions, *plan.Changes, *plan.Destructions}, nil
	}

	jsonPlan, err := ns.PlanJSON(ctx, plan)
	if err != nil {
		return Counts{}, err
	}
	var counts Counts
	for _, resource := range jsonPlan.ResourceChanges {
		for action, count := range map[string]*int64{"create": &counts.Additions, "update": &counts.Changes, "delete": &counts.Destructions} {
			if resource.Mode != "data" && slices.Contains(resource.Change.Actions, action) {
				*count++
			}
		}
	}
	return counts, nil
}

const logChunk = 1 << 20

// ReadLog returns a part of a phase's log from offset on. It is empty when there is nothing more yet.
func (ns Phases) ReadLog(ctx context.Context, logURL string, offset int) ([]byte, error) {
	return ns.client.Storage().Download(ctx, logURL, url.Values{"offset": {strconv.Itoa(offset)}, "limit": {strconv.Itoa(logChunk)}})
}
