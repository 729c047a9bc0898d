package api

import (
	"context"
	"net/http"
)

type commentAttributes struct {
	Body string `json:"body"`
}

// RunComments reads the text of a run's comments.
func (c *Client) RunComments(ctx context.Context, runID string) ([]string, error) {
	body := func(data object[commentAttributes]) string { return data.Attributes.Body }
	return Collect(objects(ctx, c, route("runs", runID, "comments"), nil, body))
}

const commentAttempts = 3

// CommentOnRun adds a comment. After a lost reply it may add it twice.
func (c *Client) CommentOnRun(ctx context.Context, runID, text string) (err error) {
	for attempt := range commentAttempts {
		err = writeData(WithoutRetry(ctx), c, http.MethodPost, route("runs", runID, "comments"), newObject("comments", commentAttributes{text}))
		if !IsUncertain(err) || Sleep(ctx, c.config.Timing.backoff(attempt)) != nil {
			break
		}
	}
	return err
}
