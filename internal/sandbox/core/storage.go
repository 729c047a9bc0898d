package core

import (
	"net/http"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

const storageURLLifetime = 25 * time.Hour

// storageEntry is what a secret URL does. The secret is in the path, since clients replace the query.
type storageEntry struct {
	path      string
	workspace *Workspace
	method    string
	expires   time.Time
	handle    kernel.Handler
}

func (e storageEntry) Key() string { return e.path }

func (s *Service) registerStorage() {
	kernel.Children(&s.Workspaces, &s.storage, func(e *storageEntry) *Workspace { return e.workspace })

	serve := func(c *kernel.Call) (*jsonapi.Reply, error) {
		entry := s.storage.Get(c.URL.Path)
		if entry == nil || entry.method != c.Method || time.Now().After(entry.expires) {
			return nil, jsonapi.ErrNotFound
		}
		return entry.handle(c)
	}
	s.Route("GET "+kernel.StoragePrefix+"{kind}/{secret}", rights.Public, serve)
	s.Route("PUT "+kernel.StoragePrefix+"{kind}/{secret}", rights.Public, serve)
}

// storagePath makes a path that needs no token and lasts no longer than its workspace.
func (s *Service) storagePath(w *Workspace, method, kind string, lifetime time.Duration, h kernel.Handler) string {
	path := kernel.StoragePrefix + kind + "/" + kernel.RandomText(48)
	s.storage.Add(&storageEntry{path, w, method, time.Now().Add(lifetime), h})
	return path
}

// download redirects to a short-lived URL for the content, unless the dialect serves it directly.
func (s *Service) download(w *Workspace, kind string, status int, contentType string, content []byte) *jsonapi.Reply {
	if s.Dialect.DirectDownloads {
		if contentType == jsonapi.PlainJSON {
			contentType = jsonapi.PlainText
		}
		return jsonapi.RawReply(http.StatusOK, contentType, content)
	}
	path := s.storagePath(w, http.MethodGet, kind, time.Minute, func(*kernel.Call) (*jsonapi.Reply, error) {
		return jsonapi.RawReply(http.StatusOK, contentType, content), nil
	})
	return &jsonapi.Reply{Status: status, Header: http.Header{"Location": {s.URL(path)}}}
}
