package core

import (
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// AuditEvent is one entry of an organization's audit trail.
type AuditEvent struct {
	kernel.Record
	Owned
	// Actor is nil for what the server did by itself.
	Actor                            *kernel.User
	ResourceType, ResourceID, Action string
}

// Audit records what the caller who is being answered did, if the organization's plan keeps a trail.
func (s *Service) Audit(org *Organization, resourceType, id, action string) {
	if org == nil || !s.Organizations.Has(org) || !org.Entitled("audit-logging") {
		return
	}
	e := &AuditEvent{Record: kernel.NewRecord("event"), Owned: Owned{Org: org}, ResourceType: resourceType, ResourceID: id, Action: action}
	// The service stamps events to the second.
	e.CreatedAt = jsonapi.Timestamp(time.Now().Truncate(time.Second))
	if caller := s.Viewer(); caller != nil {
		e.Actor = caller.User
	}
	s.accounts.auditEvents.Add(e)
}

// AuditTable records each creation and deletion in a table.
func AuditTable[T jsonapi.Keyed](s *Service, t *kernel.Table[T], resourceType string, orgOf func(*T) *Organization) {
	t.OnAdd(func(object *T) { s.Audit(orgOf(object), resourceType, (*object).Key(), "create") })
	t.OnDelete(func(object *T) { s.Audit(orgOf(object), resourceType, (*object).Key(), "destroy") })
}

// AuditTrail returns an organization's events, oldest first.
func (s *Service) AuditTrail(org *Organization) []*AuditEvent { return s.accounts.auditTrails.Of(org) }

func (s *Service) registerAudit() {
	s.accounts.auditTrails = kernel.Children(&s.Organizations, &s.accounts.auditEvents, (*AuditEvent).Organization)
	AuditTable(s, &s.accounts.tokens, "authentication_token", func(t *Token) *Organization { return t.Owner.Org })
	AuditTable(s, &s.Projects, "project", (*Project).Organization)
	AuditTable(s, &s.Workspaces, "workspace", (*Workspace).Organization)
	s.Runs.OnAdd(func(r *Run) { s.Audit(r.Workspace.Org, "run", r.ID, "create") })
}
