package api

import (
	"context"
	"net/http"
)

// commentAttributes goes in our own documents: go-tfe reads only the first page of comments.
type commentAttributes struct {
	Body string `json:"body"`
}

// Comments reads the text of a run's comments.
func (ns Runs) Comments(ctx context.Context, runID string) ([]string, error) {
	body := func(data object[commentAttributes]) string { return data.Attributes.Body }
	return Collect(objects(ctx, ns.client, route("runs", runID, "comments"), nil, body))
}

const commentAttempts = 3

// Comment adds a comment. After a lost reply it may add it twice.
func (ns Runs) Comment(ctx context.Context, runID, text string) (err error) {
	for attempt := range commentAttempts {
		err = writeData(WithoutRetry(ctx), ns.client, http.MethodPost, route("runs", runID, "comments"),
			newObject("comments", commentAttributes{text}))
		if !IsUncertain(err) || Sleep(ctx, ns.client.config.Timing.backoff(attempt)) != nil {
			break
		}
	}
	return err
}
