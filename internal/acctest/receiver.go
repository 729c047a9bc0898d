package acctest

import (
	"net/http"
	"net/http/httptest"
)

// Receiver serves webhooks on loopback until the test ends, and returns its URL. Without a handler it answers 200.
func (e *Env) Receiver(handler http.HandlerFunc) string {
	if handler == nil {
		handler = func(http.ResponseWriter, *http.Request) {}
	}
	server := httptest.NewServer(handler)
	e.T.Cleanup(server.Close)
	return server.URL
}
