package core

import (
	"net/http"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// StorageURLLifetime is how long the service honours a URL that it puts in a document.
const StorageURLLifetime = 25 * time.Hour

const storageURLLifetime = StorageURLLifetime

// storageEntry is what a secret URL does. The secret is in the path, since clients replace the query.
type storageEntry struct {
	path    string
	owner   jsonapi.Keyed
	method  string
	expires time.Time
	handle  kernel.Handler
}

func (e storageEntry) Key() string { return e.path }

type keyedPointer[T any] interface {
	*T
	jsonapi.Keyed
}

// OwnsStorage ends the secret URLs of a table's objects when they are deleted. A domain calls it once for each such table.
func OwnsStorage[T jsonapi.Keyed, P keyedPointer[T]](s *Service, owners *kernel.Table[T]) {
	byOwner := kernel.IndexBy(&s.storage, func(e *storageEntry) *T {
		owner, _ := e.owner.(P)
		return owner
	})
	owners.OnDelete(byOwner.DeleteAll)
}

func (s *Service) registerStorage() {
	OwnsStorage(s, &s.Workspaces)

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

// StoragePath makes a path that needs no token, and lasts no longer than its owner: a pointer into a table given to OwnsStorage.
func (s *Service) StoragePath(owner jsonapi.Keyed, method, kind string, lifetime time.Duration, h kernel.Handler) string {
	path := kernel.StoragePrefix + kind + "/" + kernel.RandomText(48)
	s.storage.Add(&storageEntry{path, owner, method, time.Now().Add(lifetime), h})
	return path
}

func (s *Service) storagePath(w *Workspace, method, kind string, lifetime time.Duration, h kernel.Handler) string {
	return s.StoragePath(w, method, kind, lifetime, h)
}

// DownloadURL returns a short-lived address of the content.
func (s *Service) DownloadURL(owner jsonapi.Keyed, kind, contentType string, content []byte) string {
	return s.URL(s.StoragePath(owner, http.MethodGet, kind, time.Minute, func(*kernel.Call) (*jsonapi.Reply, error) {
		return jsonapi.RawReply(http.StatusOK, contentType, content), nil
	}))
}

// download redirects to a short-lived URL for the content, unless the dialect serves it directly.
func (s *Service) download(w *Workspace, kind string, status int, contentType string, content []byte) *jsonapi.Reply {
	if s.Dialect.DirectDownloads {
		if contentType == jsonapi.PlainJSON {
			contentType = jsonapi.PlainText
		}
		return jsonapi.RawReply(http.StatusOK, contentType, content)
	}
	return &jsonapi.Reply{Status: status, Header: http.Header{"Location": {s.DownloadURL(w, kind, contentType, content)}}}
}
