package api

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

const notificationKind = "notification-configurations"

// Notification is a workspace's notification configuration. The server never shows its token.
type Notification struct {
	ID              string    `json:"-"`
	WorkspaceID     string    `json:"-"`
	Name            string    `json:"name"`
	DestinationType string    `json:"destination-type"`
	Enabled         bool      `json:"enabled"`
	URL             string    `json:"url"`
	Triggers        []string  `json:"triggers"`
	EmailAddresses  []string  `json:"email-addresses"`
	EmailUserIDs    []string  `json:"-"`
	CreatedAt       time.Time `json:"created-at"`
}

// NotificationChange is the body of a create or an update. A list that is not nil replaces the stored one.
type NotificationChange struct {
	Name            *string  `json:"name,omitzero"`
	DestinationType *string  `json:"destination-type,omitzero"`
	Enabled         *bool    `json:"enabled,omitzero"`
	URL             *string  `json:"url,omitzero"`
	Token           *string  `json:"token,omitzero"`
	Triggers        []string `json:"triggers,omitzero"`
	EmailAddresses  []string `json:"email-addresses,omitzero"`
	EmailUserIDs    []string `json:"-"`
}

func newNotification(data object[Notification]) Notification {
	n := data.Attributes
	n.ID, n.EmailUserIDs = data.ID, data.Relationships["users"].ids()
	if owner := data.Relationships["subscribable"].one(); owner.Type == "workspaces" {
		n.WorkspaceID = owner.ID
	}
	return n
}

func (c *Client) notificationSibling(ctx context.Context, workspaceID, id string) sibling[Notification] {
	return sibling[Notification]{
		id: id, parent: InWorkspace(workspaceID), kind: "notifications",
		page: objectPages(ctx, c, route("workspaces", workspaceID, notificationKind), nil, newNotification),
		idOf: func(n Notification) string { return n.ID },
		read: func() (Notification, error) { return c.Notification(ctx, id) },
	}.restricted(ctx, c)
}

// Notification reads a configuration afresh. That of a team or a project has no WorkspaceID.
func (c *Client) Notification(ctx context.Context, id string) (Notification, error) {
	got, err := getObject[Notification](ctx, c, route(notificationKind, id), nil)
	return newNotification(got.Data), err
}

// RefreshNotification reads a managed configuration. The error is a *GoneError if it is deleted.
func (c *Client) RefreshNotification(ctx context.Context, workspaceID, id string) (Notification, error) {
	return refreshSibling(ctx, c, c.notificationSibling(ctx, workspaceID, id))
}

func (c *Client) writeNotification(ctx context.Context, method, path string, change NotificationChange) (Notification, error) {
	body := newObject(notificationKind, &change)
	if change.EmailUserIDs != nil {
		body.Relationships = map[string]relationship{"users": toMany("users", change.EmailUserIDs)}
	}
	got, err := writeObject[Notification](ctx, c, method, path, body)
	if StatusOf(err) == http.StatusBadRequest {
		err = fmt.Errorf("%w.\n\nBefore it saves an enabled webhook, the server posts a test message to the URL and needs a 2xx answer. "+
			"Check the URL and the receiver, or set enabled = false until the receiver is up", err)
	}
	return newNotification(got.Data), err
}

// NotificationsNamed reads afresh a workspace's configurations of one name and type.
func (c *Client) NotificationsNamed(ctx context.Context, workspaceID, name, destinationType string) ([]Notification, error) {
	return Collect(where(pages(c.notificationSibling(ctx, workspaceID, "").page), func(n Notification) bool {
		return n.Name == name && n.DestinationType == destinationType
	}))
}

// CreateNotification makes a configuration once. Names need not be unique.
func (c *Client) CreateNotification(ctx context.Context, workspaceID string, change NotificationChange) (Notification, error) {
	return createOnce(ctx, c, creation[Notification]{
		key:      "notification " + workspaceID + "/" + *change.Name,
		twins:    true,
		parentID: workspaceID,
		create: func(ctx context.Context) (Notification, error) {
			return c.writeNotification(ctx, http.MethodPost, route("workspaces", workspaceID, notificationKind), change)
		},
		find: func(ctx context.Context) ([]Notification, error) {
			return c.NotificationsNamed(ctx, workspaceID, *change.Name, *change.DestinationType)
		},
		identify: func(n Notification) (string, time.Time) { return n.ID, n.CreatedAt },
	})
}

// UpdateNotification sends change and returns the result.
func (c *Client) UpdateNotification(ctx context.Context, id string, change NotificationChange) (Notification, error) {
	return c.writeNotification(ctx, http.MethodPatch, route(notificationKind, id), change)
}

// DeleteNotification deletes a configuration.
func (c *Client) DeleteNotification(ctx context.Context, workspaceID, id string) error {
	return deleteSibling(ctx, c, route(notificationKind, id), c.notificationSibling(ctx, workspaceID, id))
}
