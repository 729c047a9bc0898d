package histories

import (
	"fmt"
	"net/http"
	"sync"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

type mishap string

const (
	kill        mishap = "kill"
	lostReply   mishap = "lost reply"
	serverError mishap = "500"
)

// write is a kind of request that is no GET.
type write string

const (
	anyWrite     write = "write"
	runStart     write = "run start"
	confirmation write = "confirmation"
)

var writePaths = map[write]string{anyWrite: "", runStart: "/runs$", confirmation: "/actions/apply$"}

// fault is a mishap at one write of an apply.
type fault struct {
	Mishap mishap `json:"mishap"`
	At     write  `json:"at"`
	// Skip is how many such writes pass first. Terraform works in parallel, so which they are can vary.
	Skip int `json:"skip,omitempty"`
	// Committed lets the server carry the write out.
	Committed bool `json:"committed,omitempty"`
}

func (f fault) String() string {
	return fmt.Sprintf("%s %s %s %d", f.Mishap, map[bool]string{false: "before", true: "after"}[f.Committed], f.At, f.Skip+1)
}

// trap is a fault that waits in the sandbox. The sandbox counts each method apart, so the trap counts for itself.
type trap struct {
	fault
	server *sandbox.Server
	kill   func()

	mu      sync.Mutex
	passed  int
	removes []func()
	struck  string
	over    bool
}

func (f fault) set(server *sandbox.Server, kill func()) *trap {
	t := &trap{fault: f, server: server, kill: kill}
	t.mu.Lock()
	defer t.mu.Unlock()
	if f.Skip > 0 {
		t.replaceFaults(sandbox.Fault{Hook: t.count})
	} else if f.Mishap != "" {
		t.arm()
	}
	return t
}

func (t *trap) count(*http.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.passed++; t.passed == t.Skip && !t.over {
		t.arm()
	}
}

func (t *trap) arm() {
	armed := sandbox.Fault{Times: 1, AfterCommit: t.Committed, Drop: t.Mishap != serverError, Hook: t.strike}
	if t.Mishap == serverError {
		armed.Status = http.StatusInternalServerError
	}
	t.replaceFaults(armed)
}

func (t *trap) strike(r *http.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.over {
		return
	}
	t.struck, t.over = r.Method+" "+r.URL.Path, true
	if t.Mishap == kill {
		t.kill()
	}
	t.replaceFaults()
}

// clear takes the trap away, and returns the request that it struck, if any.
func (t *trap) clear() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.over = true
	t.replaceFaults()
	return t.struck
}

// replaceFaults adds before it removes, so that no write slips through unseen.
func (t *trap) replaceFaults(faults ...sandbox.Fault) {
	earlier := t.removes
	t.removes = nil
	for _, f := range faults {
		for _, method := range []string{http.MethodPost, http.MethodPatch, http.MethodPut, http.MethodDelete} {
			f.Method, f.Path = method, writePaths[t.At]
			t.removes = append(t.removes, t.server.Inject(f))
		}
	}
	for _, remove := range earlier {
		remove()
	}
}
