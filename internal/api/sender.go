package api

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-cleanhttp"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// MaxReplyBytes bounds any one reply, since replies are held in memory.
const MaxReplyBytes = 128 << 20

// sender is the one place where requests are paced, timed out, retried and classified.
type sender struct {
	http      *http.Client
	limiter   *limiter
	clock     serverClock
	timing    Timing
	userAgent string
	// down is set from when a request has used up its retries until one succeeds. Meanwhile the
	// others get a single attempt, or an outage would cost every resource the whole wait.
	down atomic.Bool
}

// exchange is a request and how to treat it.
type exchange struct {
	request *http.Request
	// label names the request in logs and errors, in place of a URL that may be a secret.
	label string
	// limited is true for requests that count against the API's rate limit.
	limited bool
	// json is true when a reply that is not JSON is a fault.
	json      bool
	extraTime time.Duration
	secrets   []string
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

func newSender(config Config) (*sender, error) {
	transport := cleanhttp.DefaultPooledTransport()
	transport.MaxIdleConnsPerHost = 32
	transport.TLSClientConfig = &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: *config.SkipVerify}
	if config.CACertFile != "" {
		roots, err := rootsWith(config.CACertFile)
		if err != nil {
			return nil, err
		}
		transport.TLSClientConfig.RootCAs = roots
	}
	return &sender{
		http:      &http.Client{Transport: transport, CheckRedirect: checkRedirect},
		limiter:   newLimiter(config.MaxRequestsPerSecond, config.Timing.Minute),
		timing:    config.Timing,
		userAgent: config.UserAgent,
	}, nil
}

func rootsWith(file string) (*x509.CertPool, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, &SettingError{"ca_cert_file", fmt.Sprintf("%v. Check the argument and TFE_CA_CERT_FILE", err)}
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\uFEFF")))) {
		return nil, &SettingError{"ca_cert_file", file + " holds no PEM certificate"}
	}
	return roots, nil
}

// checkRedirect follows reads over HTTPS only, and never with the token. A redirected write
// would come back as a successful GET.
func checkRedirect(req *http.Request, via []*http.Request) error {
	if via[0].Method != http.MethodGet || req.URL.Scheme != "https" || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	req.Header.Del("Authorization")
	req.Header.Del("Referer")
	return nil
}

// send returns a 2xx reply, the context's error, or an *Error.
func (s *sender) send(ctx context.Context, x exchange) (reply, error) {
	started := time.Now()
	for attempt := 0; ; attempt++ {
		ended := func(bool) {}
		if x.limited {
			queued := time.Now()
			var err error
			if ended, err = s.limiter.wait(ctx, x.request); err != nil {
				return reply{}, err
			}
			if attempt == 0 {
				// A long queue of our own is no fault of the server's.
				started = started.Add(time.Since(queued))
			}
		}
		got, failure := s.attempt(ctx, x)
		ended(failure == nil)
		if failure == nil {
			s.down.Store(false)
			return got, nil
		}
		if ctx.Err() != nil && failure.Status == 0 {
			return reply{}, ctx.Err()
		}

		pause, budget := s.timing.backoff(attempt), s.timing.Retry
		if failure.Kind == ErrRateLimited {
			pause, budget = max(pause, advisedPause(got.header)), s.timing.RateLimited
			if x.limited {
				s.limiter.pause(x.request, pause)
			}
		} else if !mayRetry(x.request.Method, optionsOf(ctx), failure, attempt) {
			return reply{}, failure
		} else if attempt == 0 && s.down.Load() {
			failure.Advice = "Earlier requests failed too, despite retries; try again later."
			return reply{}, failure
		}
		if time.Since(started)+pause > budget {
			s.down.Store(failure.Kind != ErrRateLimited)
			failure.Advice = fmt.Sprintf("Gave up after %d attempts in %s; try again later.", attempt+1, time.Since(started).Round(time.Second))
			return reply{}, failure
		}
		if err := Sleep(ctx, pause); err != nil {
			return reply{}, err
		}
	}
}

// repeatsAfter500 is low because some servers answer 500 to invalid input, which no repeat will mend.
const repeatsAfter500 = 2

func mayRetry(method string, options requestOptions, failure *Error, attempt int) bool {
	transient := failure.Kind == ErrServer || failure.Kind == ErrNetwork || failure.Kind == ErrMalformed
	switch {
	case !transient || failure.lasting || options.noRetry:
		return false
	case method == http.MethodGet || failure.unsent:
		return true
	case method == http.MethodPost && !options.repeatable:
		return false
	default:
		return failure.Status != http.StatusInternalServerError || attempt < repeatsAfter500
	}
}

func (s *sender) attempt(ctx context.Context, x exchange) (reply, *Error) {
	timeout := s.timing.Request + x.extraTime
	bounded, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	sent := time.Now()
	got, err := s.roundTrip(bounded, x)
	tflog.Debug(ctx, fmt.Sprintf("%s: status %d after %s", x.label, got.status, time.Since(sent).Round(time.Millisecond)))

	failure := &Error{Request: x.label, Status: got.status}
	switch {
	case errors.Is(err, ErrTooLarge):
		failure.Kind, failure.Reason = ErrTooLarge, fmt.Sprintf("the reply is over the limit of %d MiB", MaxReplyBytes>>20)
	case err != nil && bounded.Err() != nil:
		failure.Kind, failure.Status, failure.Reason = ErrNetwork, 0, fmt.Sprintf("no reply within %s", timeout)
	case err != nil:
		failure = networkError(x.label, err)
	case got.status >= http.StatusBadRequest:
		failure.Kind, failure.Reason = kindOf(got.status, got.header.Get("Content-Type")), reasonOf(got.body, x.secrets)
		failure.unredacted = reasonOf(got.body, nil)
	case got.status >= http.StatusMultipleChoices:
		failure.Kind, failure.Reason = ErrInvalid, "only reads are redirected, over HTTPS and at most five times"
		failure.Advice = "Set hostname to the server's own address."
	case x.json && len(got.body) > 0 && !json.Valid(got.body):
		failure.Kind, failure.Reason = ErrMalformed, "the reply is not valid JSON"
	default:
		return got, nil
	}
	return got, failure
}

func (s *sender) roundTrip(ctx context.Context, x exchange) (reply, error) {
	req := x.request.Clone(ctx)
	req.Header.Set("User-Agent", s.userAgent)
	if req.GetBody != nil {
		body, err := req.GetBody()
		if err != nil {
			return reply{}, err
		}
		req.Body = body
	}

	sent := time.Now()
	resp, err := s.http.Do(req)
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = resp.Body.Close() }()
	if x.limited {
		s.clock.observe(resp.Header, sent, time.Now())
		s.limiter.observe(req, resp)
	}

	got := reply{status: resp.StatusCode, header: resp.Header}
	if resp.ContentLength > MaxReplyBytes {
		return got, ErrTooLarge
	}
	got.body, err = io.ReadAll(io.LimitReader(resp.Body, MaxReplyBytes+1))
	if len(got.body) > MaxReplyBytes {
		return got, ErrTooLarge
	}
	return got, err
}

func networkError(label string, err error) *Error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // The wrapper quotes the URL.
	}
	failure := &Error{Kind: ErrNetwork, Request: label, Reason: err.Error()}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		failure.unsent = true
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound {
		failure.lasting, failure.Advice = true, "Check the provider's hostname and TFE_HOSTNAME."
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		failure.unsent, failure.lasting = true, true
		failure.Advice = "If the server uses a private certificate authority, name its certificate in ca_cert_file or TFE_CA_CERT_FILE."
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		failure.unsent, failure.lasting, failure.Advice = true, true, "The server must speak HTTPS on this port."
	}
	if strings.Contains(failure.Reason, "Location header") {
		failure.Reason = "the server redirected to an invalid URL" // Which may be a signed one.
	}
	return failure
}
