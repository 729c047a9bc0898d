package organization

import (
	"net/http"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// registerIPRanges publishes loopback, which is where the sandbox listens and calls from.
func (s routes) registerIPRanges() {
	published, loopback := time.Now().Truncate(time.Second), []string{"127.0.0.1/32"}
	ranges := jsonapi.Encode(map[string][]string{"api": loopback, "notifications": loopback, "sentinel": loopback, "vcs": loopback})
	s.Route("GET /api/meta/ip-ranges", rights.Public, func(c *kernel.Call) (*jsonapi.Reply, error) {
		if since, err := http.ParseTime(c.Header.Get("If-Modified-Since")); err == nil && !published.After(since) {
			return &jsonapi.Reply{Status: http.StatusNotModified}, nil
		}
		return jsonapi.RawReply(http.StatusOK, jsonapi.PlainJSON, ranges), nil
	})
}
