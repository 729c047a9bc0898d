package api

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

const notificationKind = "notification-configurations"

// Notification is the notification configuration of a workspace, a project or a team. The server never shows its token.
type Notification struct {
	ID              string    `json:"-"`
	Owner           Reference `json:"-"`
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
	n.Owner = data.Relationships["subscribable"].one()
	return n
}

// Notifications holds the calls for notification configurations.
// They use our own documents: go-tfe cannot empty a list, and refuses triggers that it does not know.
type Notifications struct{ client *Client }

// Notifications returns those calls.
func (c *Client) Notifications() Notifications { return Notifications{c} }

func notificationsIn(ns Notifications, owner Reference) collection[Notification] {
	return collection[Notification]{
		client: ns.client, kind: notificationKind, plural: "notifications",
		parent: Parent{owner.Type, owner.ID}, needsOwnPermission: true,
		get: ns.Get, remove: ns.client.tfe.NotificationConfigurations.Delete,
		page: objectPages(ns.client, route(owner.Type, owner.ID, notificationKind), nil, newNotification),
		idOf: func(n Notification) string { return n.ID },
	}
}

// Get reads a configuration afresh.
func (ns Notifications) Get(ctx context.Context, id string) (Notification, error) {
	got, err := getObject[Notification](ctx, ns.client, route(notificationKind, id), nil)
	return newNotification(got.Data), err
}

// Refresh reads a managed configuration. The error is a *GoneError if it is deleted.
func (ns Notifications) Refresh(ctx context.Context, owner Reference, id string) (Notification, error) {
	return notificationsIn(ns, owner).refresh(ctx, id)
}

func (ns Notifications) write(ctx context.Context, method, path string, change NotificationChange) (Notification, error) {
	body := newObject(notificationKind, &change)
	if change.EmailUserIDs != nil {
		body.Relationships = map[string]relationship{"users": toMany("users", change.EmailUserIDs)}
	}
	got, err := writeObject[Notification](ctx, ns.client, method, path, body)
	if StatusOf(err) == http.StatusBadRequest {
		err = fmt.Errorf("%w.\n\nBefore it saves an enabled webhook, the server posts a test message to the URL and needs a 2xx answer. "+
			"Check the URL and the receiver, or set enabled = false until the receiver is up", err)
	}
	return newNotification(got.Data), err
}

// Named reads afresh an owner's configurations of one name and type.
func (ns Notifications) Named(ctx context.Context, owner Reference, name, destinationType string) ([]Notification, error) {
	return notificationsIn(ns, owner).matching(ctx, func(n Notification) bool {
		return n.Name == name && n.DestinationType == destinationType
	})
}

// ByName finds the one configuration of that name, whatever its type.
func (ns Notifications) ByName(ctx context.Context, owner Reference, name string) (Notification, error) {
	found, err := notificationsIn(ns, owner).matching(ctx, func(n Notification) bool { return n.Name == name })
	switch {
	case err != nil:
		return Notification{}, err
	case len(found) == 0:
		return Notification{}, noneNamed("notification configuration", name, owner.ID)
	case len(found) > 1:
		return Notification{}, fmt.Errorf("%s and %s are both named %q; give one of those IDs", found[0].ID, found[1].ID, name)
	}
	found[0].Owner = owner
	return found[0], nil
}

// Create makes a configuration once. Names need not be unique.
func (ns Notifications) Create(ctx context.Context, owner Reference, change NotificationChange) (Notification, error) {
	return createOnce(ctx, ns.client, creation[Notification]{
		key:              "notification " + owner.ID + "/" + *change.Name,
		allowsDuplicates: true,
		parentID:         owner.ID,
		create: func(ctx context.Context) (Notification, error) {
			return ns.write(ctx, http.MethodPost, route(owner.Type, owner.ID, notificationKind), change)
		},
		find: func(ctx context.Context) ([]Notification, error) {
			return ns.Named(ctx, owner, *change.Name, *change.DestinationType)
		},
		identify: func(n Notification) (string, time.Time) { return n.ID, n.CreatedAt },
	})
}

// Update sends change and returns the result.
func (ns Notifications) Update(ctx context.Context, id string, change NotificationChange) (Notification, error) {
	return ns.write(ctx, http.MethodPatch, route(notificationKind, id), change)
}

// Delete deletes a configuration.
func (ns Notifications) Delete(ctx context.Context, owner Reference, id string) error {
	return notificationsIn(ns, owner).delete(ctx, id)
}
