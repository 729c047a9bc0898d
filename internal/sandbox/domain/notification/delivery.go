package notification

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// delivery is a destination's answer. The service gives its code and its verdict as strings.
type delivery struct {
	URL        string            `json:"url"`
	Code       string            `json:"code"`
	Successful string            `json:"successful"`
	SentAt     jsonapi.Timestamp `json:"sent-at"`
}

// send releases the lock while it waits for the answer.
func (s *notifications) send(n *notification, hook kernel.Webhook) (status int) {
	sentAt := jsonapi.Now()
	s.Unlocked(func() { status = s.Deliver(hook) })
	n.deliveries = []delivery{{hook.URL, strconv.Itoa(status), strconv.FormatBool(status/100 == 2), sentAt}}
	return status
}

func (s *notifications) verifyOnRequest(c *kernel.Call, n *notification) error {
	if err := s.Throttle(c, "verifications", 10, time.Minute); err != nil {
		return err
	}
	return s.verifyNotification(n)
}

func (s *notifications) verifyNotification(n *notification) error {
	if n.destination == destinationEmail {
		return nil
	}
	switch status := s.send(n, n.webhook("verification", nil)); {
	case !n.subject.exists():
		return jsonapi.ErrNotFound
	case status == 0:
		return jsonapi.BadRequest("Verification failed: the destination could not be reached")
	case status/100 != 2:
		return jsonapi.BadRequest(fmt.Sprintf("Verification failed: the destination answered %d", status))
	}
	return nil
}

type event struct {
	Message   string  `json:"message"`
	Trigger   string  `json:"trigger"`
	RunStatus *string `json:"run_status"`
}

// payload is what a generic destination gets. A verification has no run and no workspace.
type payload struct {
	Version       int               `json:"payload_version"`
	ID            string            `json:"notification_configuration_id"`
	RunID         *string           `json:"run_id"`
	RunCreatedAt  jsonapi.Timestamp `json:"run_created_at"`
	WorkspaceID   *string           `json:"workspace_id"`
	WorkspaceName *string           `json:"workspace_name"`
	Organization  *string           `json:"organization_name"`
	Events        []event           `json:"notifications"`
}

// webhook builds the request for an event, which concerns a run unless r is nil.
func (n *notification) webhook(trigger string, r *core.Run) kernel.Webhook {
	body, e := payload{Version: 1, ID: n.ID}, event{Message: "Verification of " + n.name, Trigger: trigger}
	if r != nil {
		w := r.Workspace
		e.Message, e.RunStatus = "Run "+r.ID+" is "+r.Status, &r.Status
		body.RunID, body.RunCreatedAt, body.WorkspaceID, body.WorkspaceName, body.Organization = &r.ID, r.CreatedAt, &w.ID, &w.Name, &w.Org.Name
	}
	if n.destination != "generic" {
		return kernel.Webhook{URL: n.url, Body: jsonapi.Encode(map[string]string{"text": e.Message})}
	}
	body.Events = []event{e}
	return kernel.Webhook{URL: n.url, SignatureHeader: "X-TFE-Notification-Signature", Secret: n.token, Body: jsonapi.Encode(body)}
}

// notify sends a run's event in the background, so events can arrive out of order.
func (s *notifications) notify(r *core.Run, trigger string) {
	if r.PlanOnly || !s.Workspaces.Has(r.Workspace) {
		return
	}
	for _, n := range slices.Concat(s.onSubject.Of(r.Workspace.ID), s.onSubject.Of(r.Workspace.Project.ID)) {
		if n.enabled && n.destination != destinationEmail && slices.Contains(n.triggers, trigger) {
			hook := n.webhook(trigger, r)
			s.Spawn(func() {
				s.Lock()
				defer s.Unlock()
				s.send(n, hook)
			})
		}
	}
}
