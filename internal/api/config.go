package api

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	svchost "github.com/hashicorp/terraform-svchost"
)

const defaultHostname = "app.terraform.io"

// Config says where and how to connect. Blank fields fall back to the environment.
type Config struct {
	Hostname     string
	Token        string
	Organization string
	CACertFile   string
	SkipVerify   *bool

	// MaxRequestsPerSecond lowers the rate below the server's limit; zero leaves it there.
	MaxRequestsPerSecond float64
	BulkRefresh          bool
	AdoptExisting        bool
	UserAgent            string
	// DataDir is the CLI's data directory.
	DataDir string

	// UnknownSettings names the connection settings that are not known yet. While there are
	// any, nothing is sent anywhere and no setting falls back to the environment.
	UnknownSettings      []string
	OrganizationUnknown  bool
	AdoptExistingUnknown bool

	Timing Timing
}

// Timing holds every bound on waiting. Zero fields take the defaults; tests shorten them.
type Timing struct {
	// Request bounds one attempt, reply included.
	Request time.Duration
	// Retry bounds the repeats of one request after server and network errors.
	Retry time.Duration
	// RateLimited bounds the repeats of one request after 429.
	RateLimited time.Duration
	// Backoff is the first pause between attempts; it doubles up to 16 times that.
	Backoff time.Duration
	// Poll is the pause between two looks at something that is in progress.
	Poll time.Duration
	// Grace is how long work already sent may go on after an interrupt, so that its result is saved.
	Grace time.Duration
	// Quiet is how long the CLI may take to make its next call, or to save what the last one returned.
	Quiet time.Duration
	// Settle bounds the wait for a passing refusal, such as state that is still being processed.
	Settle time.Duration
	// Minute is the window of the routes that are limited per minute.
	Minute time.Duration
	// Snapshot is how long a refresh may reuse what it has read.
	Snapshot time.Duration
}

func (t Timing) withDefaults() Timing {
	return Timing{
		Request:     cmp.Or(t.Request, 30*time.Second),
		Retry:       cmp.Or(t.Retry, 40*time.Second),
		RateLimited: cmp.Or(t.RateLimited, 2*time.Minute),
		Backoff:     cmp.Or(t.Backoff, 250*time.Millisecond),
		Poll:        cmp.Or(t.Poll, 500*time.Millisecond),
		Grace:       cmp.Or(t.Grace, 5*time.Second),
		Quiet:       cmp.Or(t.Quiet, 500*time.Millisecond),
		Settle:      cmp.Or(t.Settle, 5*time.Minute),
		Minute:      cmp.Or(t.Minute, time.Minute),
		Snapshot:    cmp.Or(t.Snapshot, 5*time.Minute),
	}
}

// SettingError reports a setting that cannot be used, by the name of its provider argument.
type SettingError struct {
	Setting string
	Problem string
}

func (e *SettingError) Error() string { return e.Setting + ": " + e.Problem }

func (c Config) withFallbacks() (Config, error) {
	c.Timing = c.Timing.withDefaults()
	c.DataDir = cmp.Or(c.DataDir, os.Getenv("TF_DATA_DIR"), ".terraform")
	if !c.OrganizationUnknown {
		c.Organization = orEnv(c.Organization, "TFE_ORGANIZATION")
	}
	if len(c.UnknownSettings) > 0 {
		return c, nil
	}

	hostname, err := NormalizeHostname(cmp.Or(orEnv(c.Hostname, "TFE_HOSTNAME"), defaultHostname))
	if err != nil {
		problem := err.Error()
		if strings.TrimSpace(c.Hostname) == "" {
			problem = "TFE_HOSTNAME is not usable: " + problem
		}
		return c, &SettingError{"hostname", problem}
	}
	c.Hostname = hostname
	c.CACertFile = orEnv(c.CACertFile, "TFE_CA_CERT_FILE")

	if c.SkipVerify == nil {
		text := cmp.Or(orEnv("", "TFE_SSL_SKIP_VERIFY"), "false")
		skip, err := strconv.ParseBool(text)
		if err != nil {
			return c, &SettingError{"ssl_skip_verify", fmt.Sprintf("TFE_SSL_SKIP_VERIFY is %q; set it to true or false", text)}
		}
		c.SkipVerify = &skip
	}
	return c, nil
}

func orEnv(value, variable string) string {
	return cmp.Or(strings.TrimSpace(value), strings.TrimSpace(os.Getenv(variable)))
}

// NormalizeHostname reduces what users type for a host to the form that the CLI compares.
func NormalizeHostname(given string) (string, error) {
	host := strings.ToLower(strings.TrimSpace(given))
	host = strings.TrimRight(strings.TrimPrefix(host, "https://"), "/")
	switch {
	case strings.Contains(host, "@"):
		// Not quoted: what precedes the @ may be a password.
		return "", fmt.Errorf("a hostname cannot hold credentials; give the host alone, such as %s", defaultHostname)
	case strings.HasPrefix(host, "http://"):
		return "", fmt.Errorf("%q asks for plain HTTP, which would expose the token; use the server's HTTPS address", given)
	case strings.ContainsAny(host, "/?#"):
		return "", fmt.Errorf("%q has a path; give the host alone, such as %s", given, defaultHostname)
	}
	normal, err := svchost.ForComparison(host)
	if err != nil {
		return "", fmt.Errorf("%q is not a hostname with an optional port: %w", given, err)
	}
	return normal.String(), nil
}
