// Package notification serves notification configurations and sends their events.
package notification

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/team"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	maxNotifications = 20
	destinationEmail = "email"
)

var notificationTriggers = strings.Fields(`run:created run:planning run:needs_attention run:applying run:completed run:errored
	assessment:drifted assessment:check_failure assessment:failed workspace:auto_destroy_reminder workspace:auto_destroy_run_results`)

type notification struct {
	kernel.Record
	workspace                     *core.Workspace
	updatedAt                     jsonapi.Timestamp
	name, destination, url, token string
	enabled                       bool
	triggers, addresses           []string
	users                         []*kernel.User
}

func (n *notification) Scope() rights.Scope { return n.workspace.Scope() }

type notificationInput struct {
	Name        jsonapi.Field[string]   `json:"name"`
	Destination string                  `json:"destination-type"`
	URL         jsonapi.Field[string]   `json:"url"`
	Token       jsonapi.Field[string]   `json:"token"`
	Enabled     jsonapi.Field[bool]     `json:"enabled"`
	Triggers    jsonapi.Field[[]string] `json:"triggers"`
	Addresses   jsonapi.Field[[]string] `json:"email-addresses"`
}

type notifications struct {
	*core.Service
	teams       *team.Teams
	table       kernel.Table[notification]
	onWorkspace *kernel.Index[*core.Workspace, notification]
}

// Register adds the notification configurations of workspaces.
func Register(base *core.Service, teams *team.Teams) {
	s := &notifications{Service: base, teams: teams}
	s.onWorkspace = kernel.Children(&s.Workspaces, &s.table, func(n *notification) *core.Workspace { return n.workspace })
	s.OnRunEvent(s.notify)
	teams.OnMemberLeft(func(u *kernel.User) {
		for _, n := range s.table.All() {
			n.users = lists.Without(n.users, u)
		}
	})

	find := kernel.ByID(&s.table)
	route := func(pattern string, h kernel.Handler) { s.Route(pattern, rights.AdminWorkspace, h, kernel.NotOrgToken) }
	route("GET workspaces/{id}/notification-configurations",
		kernel.With(s.FindWorkspace, func(c *kernel.Call, w *core.Workspace) (*jsonapi.Reply, error) {
			return kernel.PagedOrWhole(c, s.onWorkspace.Of(w), renderNotification)
		}))
	route("POST workspaces/{id}/notification-configurations", kernel.With(s.FindWorkspace, s.createNotification))
	route("GET notification-configurations/{id}", kernel.Show(find, renderNotification))
	route("PATCH notification-configurations/{id}", kernel.With(find, func(c *kernel.Call, n *notification) (*jsonapi.Reply, error) {
		err := s.changeNotification(c, n)
		return jsonapi.One(renderNotification(n)), err
	}))
	route("DELETE notification-configurations/{id}", kernel.With(find, s.table.ServeDelete))
	route("POST notification-configurations/{id}/actions/verify",
		kernel.With(find, func(c *kernel.Call, n *notification) (*jsonapi.Reply, error) {
			if err := s.Throttle(c, "verifications", 10, time.Minute); err != nil {
				return nil, err
			}
			return jsonapi.One(renderNotification(n)), s.verifyNotification(n)
		}))
}

func (s *notifications) createNotification(c *kernel.Call, w *core.Workspace) (*jsonapi.Reply, error) {
	n := &notification{Record: kernel.NewRecord("nc"), workspace: w}
	if err := s.changeNotification(c, n); err != nil {
		return nil, err
	}
	if len(s.onWorkspace.Of(w)) >= maxNotifications {
		return nil, jsonapi.Unprocessable("A workspace cannot have more than 20 notification configurations")
	}
	s.table.Add(n)
	return jsonapi.Created(renderNotification(n)), nil
}

func (s *notifications) changeNotification(c *kernel.Call, n *notification) error {
	// The documentation uses both spellings.
	data, err := kernel.DecodeOne[notificationInput](c, "notification-configurations", "notification-configuration")
	in, next := data.Attributes, *n
	if next.destination == "" {
		next.destination = in.Destination
	}
	in.Name.Update(&next.name)
	in.URL.UpdateOrClear(&next.url)
	in.Token.UpdateOrClear(&next.token)
	in.Enabled.Update(&next.enabled)
	in.Triggers.UpdateOrClear(&next.triggers)
	in.Addresses.UpdateOrClear(&next.addresses)
	if err := jsonapi.FirstError(err, s.changeUsers(&next, data.Related), next.check()); err != nil {
		return err
	}
	if next.enabled {
		if err := s.verifyNotification(&next); err != nil {
			return err
		}
	}
	next.updatedAt = jsonapi.Now()
	*n = next
	return nil
}

func (s *notifications) changeUsers(n *notification, l jsonapi.Linkages) error {
	items, err := jsonapi.LinkedMany[struct{}](l, "users", "users")
	if err != nil {
		return err
	}
	n.users = nil // Even when the request leaves them out.
	for _, item := range items {
		u := s.teams.Member(n.workspace.Org, item.ID)
		if u == nil {
			return jsonapi.Invalid("users", "Users must be members of the organization")
		}
		n.users = append(lists.Without(n.users, u), u)
	}
	return nil
}

func (n *notification) check() error {
	errs := []error{
		jsonapi.CheckPresent("name", n.name),
		jsonapi.CheckOneOf("destination-type", n.destination, "generic", "slack", "microsoft-teams", destinationEmail),
	}
	for _, trigger := range n.triggers {
		errs = append(errs, jsonapi.CheckOneOf("triggers", trigger, notificationTriggers...))
	}
	for _, address := range n.addresses {
		errs = append(errs, jsonapi.CheckEmail("email-addresses", address))
	}
	switch {
	case n.destination == destinationEmail && n.url != "":
		errs = append(errs, jsonapi.Invalid("url", "Url must be blank for an email destination"))
	case n.destination != destinationEmail && len(n.users)+len(n.addresses) > 0:
		errs = append(errs, jsonapi.Invalid("users", "Recipients are only for an email destination"))
	case n.destination != destinationEmail:
		errs = append(errs, jsonapi.CheckURL(n.url))
	}
	return jsonapi.FirstError(errs...)
}

func (s *notifications) verifyNotification(n *notification) error {
	if n.destination == destinationEmail {
		return nil
	}
	hook, status := n.webhook("verification", nil), 0
	s.Unlocked(func() { status = s.Deliver(hook) })
	switch {
	case !s.Workspaces.Has(n.workspace):
		return jsonapi.ErrNotFound
	case status == 0:
		return jsonapi.BadRequest("Verification failed: the destination could not be reached")
	case status/100 != 2:
		return jsonapi.BadRequest(fmt.Sprintf("Verification failed: the destination answered %d", status))
	}
	return nil
}

// webhook builds the request for an event, which concerns a run unless r is nil.
func (n *notification) webhook(trigger string, r *core.Run) kernel.Webhook {
	type event struct {
		Message   string  `json:"message"`
		Trigger   string  `json:"trigger"`
		RunStatus *string `json:"run_status"`
	}
	e, runID := event{Message: "Verification of " + n.name, Trigger: trigger}, ""
	if r != nil {
		e.Message, e.RunStatus, runID = "Run "+r.ID+" is "+r.Status, jsonapi.Nullable(r.Status), r.ID
	}
	if n.destination != "generic" {
		return kernel.Webhook{URL: n.url, Body: jsonapi.Encode(map[string]string{"text": e.Message})}
	}
	return kernel.Webhook{URL: n.url, SignatureHeader: "X-TFE-Notification-Signature", Secret: n.token, Body: jsonapi.Encode(struct {
		Version       int     `json:"payload_version"`
		ID            string  `json:"notification_configuration_id"`
		RunID         *string `json:"run_id"`
		WorkspaceID   string  `json:"workspace_id"`
		WorkspaceName string  `json:"workspace_name"`
		Organization  string  `json:"organization_name"`
		Events        []event `json:"notifications"`
	}{1, n.ID, jsonapi.Nullable(runID), n.workspace.ID, n.workspace.Name, n.workspace.Org.Name, []event{e}})}
}

// notify sends a run's event in the background, so events can arrive out of order.
func (s *notifications) notify(r *core.Run, trigger string) {
	if r.PlanOnly || !s.Workspaces.Has(r.Workspace) {
		return
	}
	for _, n := range s.onWorkspace.Of(r.Workspace) {
		if n.enabled && n.destination != destinationEmail && slices.Contains(n.triggers, trigger) {
			hook := n.webhook(trigger, r)
			s.Spawn(func() { s.Deliver(hook) })
		}
	}
}

func renderNotification(n *notification) jsonapi.Resource {
	return jsonapi.Resource{
		ID: n.ID, Type: "notification-configurations", Links: jsonapi.SelfLink("/notification-configurations/" + n.ID),
		Attributes: jsonapi.Encode(struct {
			Name        string            `json:"name"`
			Destination string            `json:"destination-type"`
			URL         *string           `json:"url"`
			Token       *string           `json:"token"`
			Enabled     bool              `json:"enabled"`
			Triggers    []string          `json:"triggers"`
			Addresses   []string          `json:"email-addresses,omitempty"`
			CreatedAt   jsonapi.Timestamp `json:"created-at"`
			UpdatedAt   jsonapi.Timestamp `json:"updated-at"`
		}{
			n.name, n.destination, jsonapi.Nullable(n.url), nil, n.enabled,
			lists.OrEmpty(n.triggers), n.addresses, n.CreatedAt, n.updatedAt,
		}),
		Relationships: jsonapi.Relationships{
			"subscribable": jsonapi.ToOne("workspaces", n.workspace.ID), "users": jsonapi.ToMany("users", n.users),
		},
	}
}
