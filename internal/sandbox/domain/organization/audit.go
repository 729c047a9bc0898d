package organization

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const auditFeature = "audit-logging"

// The audit trail is plain JSON, with names of its own.
type (
	auditEntry struct {
		ID        string            `json:"id"`
		Version   string            `json:"version"`
		Type      string            `json:"type"`
		Timestamp jsonapi.Timestamp `json:"timestamp"`
		Auth      struct {
			AccessorID     string `json:"accessor_id"`
			Description    string `json:"description"`
			Type           string `json:"type"`
			OrganizationID string `json:"organization_id"`
		} `json:"auth"`
		Request struct {
			ID string `json:"id"`
		} `json:"request"`
		Resource struct {
			ID     string `json:"id"`
			Type   string `json:"type"`
			Action string `json:"action"`
		} `json:"resource"`
	}
	auditPagination struct {
		CurrentPage int  `json:"current_page"`
		PageSize    int  `json:"page_size"`
		PrevPage    *int `json:"prev_page"`
		NextPage    *int `json:"next_page"`
		TotalPages  *int `json:"total_pages"`
		TotalCount  *int `json:"total_count"`
	}
)

func (s routes) registerAuditTrail() {
	s.Route("GET organization/audit-trail", rights.AnyToken, s.listAuditEvents)
}

func (s routes) listAuditEvents(c *kernel.Call) (*jsonapi.Reply, error) {
	org := s.Organizations.Get(c.Caller.OrganizationID)
	if org == nil {
		return nil, jsonapi.ErrDenied
	}
	var since time.Time
	if text := c.Query.Get("since"); text != "" && since.UnmarshalText([]byte(text)) != nil {
		return nil, jsonapi.BadRequest("since must be a date and time in ISO 8601 format")
	}
	events := lists.Filter(s.AuditTrail(org), func(e *core.AuditEvent) bool { return time.Time(e.CreatedAt).After(since) })
	page, doc, err := kernel.Paginate(c, lists.Reversed(events))
	if err = jsonapi.FirstError(org.Require(auditFeature), err); err != nil {
		return nil, err
	}
	return jsonapi.RawReply(http.StatusOK, jsonapi.PlainJSON, jsonapi.Encode(struct {
		Data       []auditEntry    `json:"data"`
		Pagination auditPagination `json:"pagination"`
	}{lists.Map(page, newAuditEntry), auditPagination(*doc.Meta.Pagination)})), nil
}

func newAuditEntry(e *core.AuditEvent) auditEntry {
	entry := auditEntry{ID: uuidOf(e.ID), Version: "0", Type: "Resource", Timestamp: e.CreatedAt}
	entry.Auth.Type, entry.Auth.OrganizationID = "System", e.Org.ID
	if e.Actor != nil {
		entry.Auth.Type, entry.Auth.AccessorID, entry.Auth.Description = "Client", e.Actor.ID, e.Actor.Name
		entry.Request.ID = uuidOf("request of " + e.ID)
	}
	entry.Resource.ID, entry.Resource.Type, entry.Resource.Action = e.ResourceID, e.ResourceType, e.Action
	return entry
}

// uuidOf gives the same text the same UUID.
func uuidOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
