// Package api talks to HCP Terraform and Terraform Enterprise. It holds credentials, transport,
// paging, finders and error kinds, and knows nothing of the plugin framework.
package api

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/ledger"
)

// Client serves one operation of one provider configuration. It is safe for concurrent use, and
// reads no credentials and sends nothing until the first request.
type Client struct {
	config Config
	tfe    *tfe.Client
	locks  keyedLocks
	ledger *ledger.Ledger
	later  afterwork

	connected atomic.Pointer[connection]
	// writes counts the writes begun and ended, so that anything read before one can be dropped.
	writes atomic.Int64

	// created holds the IDs that this process made.
	created sync.Map
	gone    goneSet
	// writtenVariables holds the IDs of the variables and variable sets that this process has changed.
	writtenVariables sync.Map
	// earlierPlans holds, by organization, the plan-only runs that other processes left unfinished.
	earlierPlans sync.Map
	// runWatches holds a *RunWatch for each organization.
	runWatches sync.Map

	snapshot    snapshot
	features    features
	projectTags projectTagCache
}

// New checks config and applies its fallbacks.
func New(config Config) (*Client, error) {
	config, err := config.withFallbacks()
	if err != nil {
		return nil, err
	}
	c := &Client{config: config, ledger: ledger.New(ledger.Options{
		Quiet: config.Timing.Quiet, PlanPatience: config.Timing.Grace, ApplyPatience: config.Timing.Settle, Dir: config.DataDir,
	})}
	// go-tfe gets placeholders; the transport fills in the real address and token.
	c.tfe, err = tfe.NewClient(&tfe.Config{
		Address:    "https://" + placeholderHost,
		BasePath:   placeholderPath,
		Token:      "placeholder",
		HTTPClient: &http.Client{Transport: transport{c}},
	})
	if err != nil {
		return nil, fmt.Errorf("building the API client: %w", err)
	}
	return c, nil
}

// Hostname is the server's host, with its port if it has one.
func (c *Client) Hostname() string { return c.config.Hostname }

// DefaultOrganization returns the provider's organization, which may be blank or not known yet.
func (c *Client) DefaultOrganization() (name string, known bool) {
	return c.config.Organization, !c.config.OrganizationUnknown
}

// AdoptsExisting returns the provider's adopt_existing, which may not be known yet.
func (c *Client) AdoptsExisting() (adopts, known bool) {
	return c.config.AdoptExisting, !c.config.AdoptExistingUnknown
}

// Ledger returns what the resources of this operation know of each other.
func (c *Client) Ledger() *ledger.Ledger { return c.ledger }

// Timing returns the bounds on waiting that are in force.
func (c *Client) Timing() Timing { return c.config.Timing }

func (c *Client) page(segments ...string) string {
	return "https://" + c.config.Hostname + "/app/" + route(segments...)
}

// connection is what the first request finds out, or why it could not.
type connection struct {
	sender     *sender
	credential credential
	base       *url.URL
	err        error
	triedAt    time.Time
}

func (c *Client) connect(ctx context.Context) (*connection, error) {
	if len(c.config.UnknownSettings) > 0 {
		return nil, &UnknownSettingsError{c.config.UnknownSettings}
	}
	unlock, err := c.locks.lock(ctx, "connect")
	if err != nil {
		return nil, err
	}
	defer unlock()
	// A failure stands for a while, or each resource in turn would wait out the same retries.
	if conn := c.connected.Load(); conn != nil && (conn.err == nil || time.Since(conn.triedAt) < c.config.Timing.Retry) {
		return conn, conn.err
	}

	conn := &connection{}
	conn.err = conn.open(ctx, c.config)
	if conn.triedAt = time.Now(); conn.err == nil || ctx.Err() == nil {
		c.connected.Store(conn)
	}
	return conn, conn.err
}

func (conn *connection) open(ctx context.Context, config Config) (err error) {
	if conn.sender, err = newSender(config); err != nil {
		return err
	}
	lookup, cancel := context.WithTimeout(ctx, 4*config.Timing.Request)
	defer cancel()
	if conn.credential, err = findCredential(lookup, config.Hostname, config.Token); err != nil {
		return err
	}
	if conn.base, err = discover(ctx, conn.sender, config.Hostname); err != nil && ctx.Err() == nil {
		// Flattened, so that a 404 here can never pass for a missing object.
		return fmt.Errorf("cannot find the API of %s: %s", config.Hostname, err.Error())
	}
	return err
}
