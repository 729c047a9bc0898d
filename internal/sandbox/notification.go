package sandbox

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	maxNotifications = 20
	destinationEmail = "email"
)

var notificationTriggers = strings.Fields(`run:created run:planning run:needs_attention run:applying run:completed run:errored
	assessment:drifted assessment:check_failure assessment:failed workspace:auto_destroy_reminder workspace:auto_destroy_run_results`)

type notification struct {
	record
	workspace                     *workspace
	updatedAt                     timestamp
	name, destination, url, token string
	enabled                       bool
	triggers, addresses           []string
	users                         []*user
}

type notificationInput struct {
	Name        field[string]   `json:"name"`
	Destination string          `json:"destination-type"`
	URL         field[string]   `json:"url"`
	Token       field[string]   `json:"token"`
	Enabled     field[bool]     `json:"enabled"`
	Triggers    field[[]string] `json:"triggers"`
	Addresses   field[[]string] `json:"email-addresses"`
}

func (s *Server) notificationRoutes() {
	find := byID(s.notifications)
	route := func(pattern string, h handler) { s.route(pattern, h, notOrgToken) }
	route("GET workspaces/{id}/notification-configurations", with(s.findWorkspace, func(c *call, w *workspace) (*reply, error) {
		return pagedExceptOnOTF(c, w.notifications, renderNotification)
	}))
	route("POST workspaces/{id}/notification-configurations", with(s.findWorkspace, s.createNotification))
	route("GET notification-configurations/{id}", show(find, renderNotification))
	route("PATCH notification-configurations/{id}", with(find, func(c *call, n *notification) (*reply, error) {
		err := s.changeNotification(c, n)
		return one(renderNotification(n)), err
	}))
	route("DELETE notification-configurations/{id}", with(find, func(_ *call, n *notification) (*reply, error) {
		delete(s.notifications, n.id)
		n.workspace.notifications = without(n.workspace.notifications, n)
		return noContent(), nil
	}))
	route("POST notification-configurations/{id}/actions/verify", with(find, func(c *call, n *notification) (*reply, error) {
		if err := s.throttle(c, "verifications", 10, time.Minute); err != nil {
			return nil, err
		}
		return one(renderNotification(n)), s.verifyNotification(n)
	}))
}

func (s *Server) createNotification(c *call, w *workspace) (*reply, error) {
	n := &notification{record: newRecord("nc"), workspace: w}
	if err := s.changeNotification(c, n); err != nil {
		return nil, err
	}
	if len(w.notifications) >= maxNotifications {
		return nil, unprocessable("A workspace cannot have more than 20 notification configurations")
	}
	s.notifications[n.id] = n
	w.notifications = append(w.notifications, n)
	return created(renderNotification(n)), nil
}

func (s *Server) changeNotification(c *call, n *notification) error {
	// The documentation uses both spellings.
	data, err := decodeOne[notificationInput](c, "notification-configurations", "notification-configuration")
	in, next := data.Attributes, *n
	if next.destination == "" {
		next.destination = in.Destination
	}
	in.Name.update(&next.name)
	in.URL.updateOrClear(&next.url)
	in.Token.updateOrClear(&next.token)
	in.Enabled.update(&next.enabled)
	in.Triggers.updateOrClear(&next.triggers)
	in.Addresses.updateOrClear(&next.addresses)
	if err := firstError(err, next.changeUsers(data.Related), next.check()); err != nil {
		return err
	}
	if next.enabled {
		if err := s.verifyNotification(&next); err != nil {
			return err
		}
	}
	next.updatedAt = now()
	*n = next
	return nil
}

func (n *notification) changeUsers(l linkages) error {
	items, err := linkedMany[struct{}](l, "users", "users")
	if err != nil {
		return err
	}
	n.users = nil // Even when the request leaves them out.
	for _, item := range items {
		m := first(n.workspace.org.memberships, func(m *membership) bool { return m.user.id == item.ID })
		if m == nil {
			return invalid("users", "Users must be members of the organization")
		}
		n.users = append(without(n.users, m.user), m.user)
	}
	return nil
}

func (n *notification) check() error {
	errs := []error{checkPresent("name", n.name), checkOneOf("destination-type", n.destination, "generic", "slack", "microsoft-teams", destinationEmail)}
	for _, trigger := range n.triggers {
		errs = append(errs, checkOneOf("triggers", trigger, notificationTriggers...))
	}
	for _, address := range n.addresses {
		errs = append(errs, checkEmail("email-addresses", address))
	}
	switch {
	case n.destination == destinationEmail && n.url != "":
		errs = append(errs, invalid("url", "Url must be blank for an email destination"))
	case n.destination != destinationEmail && len(n.users)+len(n.addresses) > 0:
		errs = append(errs, invalid("users", "Recipients are only for an email destination"))
	case n.destination != destinationEmail:
		errs = append(errs, checkURL(n.url))
	}
	return firstError(errs...)
}

func (s *Server) verifyNotification(n *notification) error {
	if n.destination == destinationEmail {
		return nil
	}
	hook, status := n.webhook("verification", nil), 0
	s.unlocked(func() { status = s.deliver(hook) })
	switch {
	case s.workspaces[n.workspace.id] == nil:
		return errNotFound
	case status == 0:
		return badRequest("Verification failed: the destination could not be reached")
	case status/100 != 2:
		return badRequest(fmt.Sprintf("Verification failed: the destination answered %d", status))
	}
	return nil
}

// webhook builds the request for an event, which concerns a run unless r is nil.
func (n *notification) webhook(trigger string, r *run) webhook {
	type event struct {
		Message   string  `json:"message"`
		Trigger   string  `json:"trigger"`
		RunStatus *string `json:"run_status"`
	}
	e, runID := event{Message: "Verification of " + n.name, Trigger: trigger}, ""
	if r != nil {
		e.Message, e.RunStatus, runID = "Run "+r.id+" is "+r.status, nullable(r.status), r.id
	}
	if n.destination != "generic" {
		return webhook{url: n.url, body: encode(map[string]string{"text": e.Message})}
	}
	return webhook{url: n.url, signatureHeader: "X-TFE-Notification-Signature", secret: n.token, body: encode(struct {
		Version       int     `json:"payload_version"`
		ID            string  `json:"notification_configuration_id"`
		RunID         *string `json:"run_id"`
		WorkspaceID   string  `json:"workspace_id"`
		WorkspaceName string  `json:"workspace_name"`
		Organization  string  `json:"organization_name"`
		Events        []event `json:"notifications"`
	}{1, n.id, nullable(runID), n.workspace.id, n.workspace.name, n.workspace.org.name, []event{e}})}
}

// notify sends a run's event in the background, so events can arrive out of order.
func (s *Server) notify(r *run, trigger string) {
	if r.planOnly || s.workspaces[r.workspace.id] == nil {
		return
	}
	for _, n := range r.workspace.notifications {
		if n.enabled && n.destination != destinationEmail && slices.Contains(n.triggers, trigger) {
			hook := n.webhook(trigger, r)
			s.spawn(func() { s.deliver(hook) })
		}
	}
}

func renderNotification(n *notification) resource {
	return resource{
		ID: n.id, Type: "notification-configurations", Links: selfLink("/notification-configurations/" + n.id),
		Attributes: encode(struct {
			Name        string    `json:"name"`
			Destination string    `json:"destination-type"`
			URL         *string   `json:"url"`
			Token       *string   `json:"token"`
			Enabled     bool      `json:"enabled"`
			Triggers    []string  `json:"triggers"`
			Addresses   []string  `json:"email-addresses,omitempty"`
			CreatedAt   timestamp `json:"created-at"`
			UpdatedAt   timestamp `json:"updated-at"`
		}{n.name, n.destination, nullable(n.url), nil, n.enabled, orEmpty(n.triggers), n.addresses, n.createdAt, n.updatedAt}),
		Relationships: relationships{"subscribable": toOne("workspaces", n.workspace.id), "users": toMany("users", n.users)},
	}
}
