package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

// Kind classifies a failed request. Test for one with errors.Is.
type Kind string

func (k Kind) Error() string { return string(k) }

// The kinds of failure. ErrNotFound also covers "not permitted"; see Client.ConfirmGone.
const (
	ErrUnauthorized Kind = "unauthorized"
	ErrForbidden    Kind = "forbidden"
	ErrNotFound     Kind = "not found"
	ErrMissingRoute Kind = "not supported by this server"
	ErrConflict     Kind = "conflict"
	ErrInvalid      Kind = "invalid"
	ErrRateLimited  Kind = "rate limited"
	ErrServer       Kind = "server error"
	ErrNetwork      Kind = "network error"
	ErrMalformed    Kind = "malformed reply"
	ErrTooLarge     Kind = "too large"
)

// ErrNoToken means that no source of credentials had a token for the host.
var ErrNoToken = errors.New("no API token was found")

// Error is a failed request, with the server's own status and reason.
type Error struct {
	Kind Kind
	// Request is the method and path. It never holds a query or a storage URL.
	Request string
	// Status is zero when no reply arrived.
	Status int
	Reason string
	Advice string

	// unredacted is Reason for Mentions, since a secret may happen to be one of the server's words. It is never shown.
	unredacted string
	// unsent marks a network error that came before any byte of the request left.
	unsent bool
	// lasting marks a network error that waiting will not cure.
	lasting bool
}

func (e *Error) Error() string {
	text := e.Request
	switch {
	case e.Status != 0:
		text += strings.TrimRight(fmt.Sprintf(" answered %d %s", e.Status, http.StatusText(e.Status)), " ")
	case text != "":
		text += " failed"
	}
	if text != "" && e.Reason != "" {
		text += ": "
	}
	text += strings.TrimRight(e.Reason, ".")
	if e.Advice != "" {
		text += ". " + strings.TrimRight(e.Advice, ".")
	}
	return text
}

func (e *Error) Unwrap() error { return e.Kind }

// StatusOf returns the HTTP status behind err, or zero.
func StatusOf(err error) int {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Status
	}
	return 0
}

// Mentions reports whether the server's reason contains text, whatever its letter case.
func Mentions(err error, text string) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(strings.ToLower(cmp.Or(failure.unredacted, failure.Reason)), strings.ToLower(text))
}

// IsUncertain reports whether a write that failed with err may have taken effect all the same.
func IsUncertain(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	}
	switch failure.Kind {
	case ErrServer, ErrMalformed:
		return true
	case ErrNetwork:
		return !failure.unsent
	default:
		return false
	}
}

// IsUnavailable reports whether err says that the server lacks something, or will not show it to this token.
func IsUnavailable(err error) bool {
	return errors.Is(err, ErrMissingRoute) || errors.Is(err, ErrNotFound) || errors.Is(err, ErrForbidden)
}

// noneNamed is what a finder returns when a search succeeded and had no match.
func noneNamed(noun, name, where string) error {
	return &Error{Kind: ErrNotFound, Reason: fmt.Sprintf("%s has no %s named %q that this token can see", where, noun, name)}
}

// UnknownSettingsError stands in for every request while the provider's configuration is unknown.
type UnknownSettingsError struct{ Settings []string }

func (e *UnknownSettingsError) Error() string {
	return fmt.Sprintf("the provider's %s will not be known until apply, so the server cannot be asked yet. "+
		"Apply the resource that supplies it first (-target), or give the provider a known value", strings.Join(e.Settings, " and "))
}

// Postponed tells a refresh to keep its state.
func (*UnknownSettingsError) Postponed() bool { return true }

// result passes on what go-tfe returned, with its error reduced by cause.
func result[T any](value T, err error) (T, error) { return value, cause(err) }

// cause strips the wrapping that net/http puts around the transport's errors, which names a
// placeholder URL. Any other error is go-tfe refusing a request or failing to decode a reply.
func cause(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return &Error{Kind: ErrMalformed, Reason: "the request or the server's reply is not of the expected form: " + err.Error()}
}

func kindOf(status int, contentType string) Kind {
	switch {
	case status == http.StatusUnauthorized:
		return ErrUnauthorized
	case status == http.StatusForbidden:
		return ErrForbidden
	case status == http.StatusNotFound && strings.Contains(contentType, "json"):
		return ErrNotFound
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status == http.StatusNotImplemented:
		// The API answers in JSON about objects; anything else comes from a router or a proxy.
		return ErrMissingRoute
	case status == http.StatusConflict:
		return ErrConflict
	case status == http.StatusRequestEntityTooLarge:
		return ErrTooLarge
	case status == http.StatusTooManyRequests:
		return ErrRateLimited
	case status >= http.StatusInternalServerError:
		return ErrServer
	default:
		return ErrInvalid
	}
}

const maxReasonLength = 600

// reasonOf extracts the server's explanation from an error reply, less any secret that it echoes.
func reasonOf(body []byte, secrets []string) string {
	var reply struct {
		Errors []json.RawMessage `json:"errors"`
	}
	reason := strings.TrimSpace(string(body))
	if json.Unmarshal(body, &reply) == nil && len(reply.Errors) > 0 {
		reasons := make([]string, len(reply.Errors))
		for i, raw := range reply.Errors {
			reasons[i] = describeErrorObject(raw)
		}
		reason = strings.Join(reasons, "; ")
	} else if strings.HasPrefix(reason, "<") {
		return "the reply was a web page or XML, not an API reply"
	}

	reason = strings.Join(strings.Fields(strings.ToValidUTF8(redact(reason, secrets), "?")), " ")
	if runes := []rune(reason); len(runes) > maxReasonLength {
		reason = string(runes[:maxReasonLength]) + "…"
	}
	return reason
}

func describeErrorObject(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return text
	}
	var object struct{ Status, Title, Detail string }
	_ = json.Unmarshal(raw, &object) // Whatever did decode is still worth showing.
	if status, _ := strconv.Atoi(object.Status); object.Detail != "" && object.Title == http.StatusText(status) {
		return object.Detail // The error names the status already.
	}
	if object.Title == "" || object.Detail == "" || strings.EqualFold(object.Title, object.Detail) {
		return max(object.Title, object.Detail)
	}
	return object.Title + ": " + object.Detail
}
