package sandbox

import (
	"net/http"
	"time"
)

const storageURLLifetime = 25 * time.Hour

// storageEntry is what a secret URL does. The secret is in the path, since clients replace the query.
type storageEntry struct {
	method  string
	expires time.Time
	handle  handler
}

func (s *Server) storageRoutes() {
	serve := func(c *call) (*reply, error) {
		entry, ok := s.storage[c.URL.Path]
		if !ok || entry.method != c.Method || time.Now().After(entry.expires) {
			return nil, errNotFound
		}
		return entry.handle(c)
	}
	s.route("GET "+storagePrefix+"{kind}/{secret}", serve, public)
	s.route("PUT "+storagePrefix+"{kind}/{secret}", serve, public)
}

// storagePath makes a path that needs no token and lasts no longer than its workspace.
func (s *Server) storagePath(w *workspace, method, kind string, lifetime time.Duration, h handler) string {
	path := storagePrefix + kind + "/" + randomText(48)
	s.storage[path] = storageEntry{method, time.Now().Add(lifetime), h}
	w.storagePaths = append(w.storagePaths, path)
	return path
}

// download redirects to a short-lived URL for the content. OTF serves it directly.
func (s *Server) download(w *workspace, kind string, status int, contentType string, content []byte) *reply {
	if s.quirks.OTF {
		if contentType == plainJSON {
			contentType = plainText
		}
		return rawReply(http.StatusOK, contentType, content)
	}
	path := s.storagePath(w, http.MethodGet, kind, time.Minute, func(*call) (*reply, error) {
		return rawReply(http.StatusOK, contentType, content), nil
	})
	return &reply{status: status, header: http.Header{"Location": {s.url(path)}}}
}
