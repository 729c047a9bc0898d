package kernel

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// notEmulated reports a request that no route takes. A bare 404 would pass for a missing object.
func (k *Kernel) notEmulated(c *Call) error {
	problem := jsonapi.NotEmulated(c.Method + " " + loggedPath(c.Request))
	k.report(problem.Detail)
	return problem
}

func (k *Kernel) logExchange(r *http.Request, status int) {
	if k.Config.Log {
		k.report(fmt.Sprintf("%s %s %d", r.Method, loggedPath(r), status))
	}
}

func (k *Kernel) report(line string) {
	k.traffic.mu.Lock()
	defer k.traffic.mu.Unlock()
	_, _ = fmt.Fprintln(k.Config.Messages, "sandbox:", line)
}

// loggedPath is escaped, so that it stays on one line. It leaves out the query, and the secret of a storage URL.
func loggedPath(r *http.Request) string {
	path := r.URL.EscapedPath()
	if rest, ok := strings.CutPrefix(path, StoragePrefix); ok {
		kind, _, _ := strings.Cut(rest, "/")
		return StoragePrefix + kind + "/..."
	}
	return path
}
