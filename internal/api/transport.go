package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	placeholderHost = "api.invalid"
	placeholderPath = "/api/v2/"
	// keysPath is the one part of the API that lies outside its base path.
	keysPath = "/api/registry/private/v2/gpg-keys"
)

// transport sits beneath go-tfe. It returns every failure as an error, so go-tfe's own retries,
// limiter and lossy error mapping never come into play.
type transport struct{ client *Client }

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	relative, ok := strings.CutPrefix(req.URL.EscapedPath(), placeholderPath)
	if !ok && !isAboutKeys(relative) || req.URL.Host != placeholderHost {
		return nil, errors.New("refusing to send the API token outside the API; check the IDs and names in the configuration")
	}
	if relative == "ping" {
		// go-tfe pings on construction, with no context, for headers that every reply carries.
		return respond(req, reply{status: http.StatusNoContent, header: http.Header{}}), nil
	}

	ctx := req.Context()
	conn, err := t.client.connect(ctx)
	if err != nil {
		return nil, err
	}
	outgoing, err := conn.address(req, relative)
	if err != nil {
		return nil, err
	}
	if req.Method != http.MethodGet && !optionsOf(ctx).speculative {
		t.client.Variables().noteWrite(relative)
		t.client.writes.Add(1)
		defer t.client.writes.Add(1)
	}
	got, err := conn.sender.send(ctx, exchange{
		request: outgoing,
		label:   req.Method + " " + outgoing.URL.EscapedPath(),
		limited: true,
		// Actions answer 202 with nothing of interest, and not always in JSON.
		json:    !strings.Contains(relative, "/actions/") && !strings.HasSuffix(relative, "/download"),
		secrets: append([]string{conn.credential.token}, optionsOf(ctx).secrets...),
	})
	if err != nil {
		return nil, conn.advise(err)
	}
	return respond(req, got), nil
}

// address turns go-tfe's request into one for the real server, with a body that can be sent again.
func (conn *connection) address(req *http.Request, relative string) (*http.Request, error) {
	var body []byte
	if req.Body != nil {
		defer func() { _ = req.Body.Close() }()
		var err error
		if body, err = io.ReadAll(req.Body); err != nil {
			return nil, err
		}
	}
	target := conn.locate(relative)
	target.RawQuery = req.URL.RawQuery
	outgoing, err := http.NewRequestWithContext(req.Context(), req.Method, target.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	outgoing.Header = req.Header.Clone()
	outgoing.Header.Set("Authorization", "Bearer "+conn.credential.token)
	return outgoing, nil
}

func isAboutKeys(path string) bool { return strings.HasPrefix(path+"/", keysPath+"/") }

// locate keeps every path on the API's host. Discovery does not name the keys, which lie beside the API behind any proxy's prefix.
func (conn *connection) locate(path string) *url.URL {
	if !isAboutKeys(path) {
		return conn.base.JoinPath(path)
	}
	root := url.URL{Scheme: conn.base.Scheme, Host: conn.base.Host, Path: "/"}
	if prefix, ok := strings.CutSuffix(conn.base.JoinPath("/").Path, placeholderPath); ok {
		root.Path = prefix + "/"
	}
	return root.JoinPath(path)
}

func (conn *connection) advise(err error) error {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	switch failure.Kind {
	case ErrUnauthorized:
		failure.Advice = "The token is invalid, expired or meant for another host. " + conn.credential.origin()
	case ErrForbidden:
		failure.Advice = "The token lacks permission for this. " + conn.credential.origin()
	case ErrNotFound:
		failure.Advice = "The API answers so when an object does not exist, when the token may not use it, " +
			"and when the organization's plan lacks the feature. " + conn.credential.origin()
	case ErrMissingRoute:
		failure.Advice = "This server does not offer that part of the API, or a proxy in front of it answered instead."
	}
	if failure.Kind == ErrForbidden || failure.Kind == ErrNotFound {
		failure.Advice = knownLimit(failure.Request) + failure.Advice
	}
	return failure
}

// knownLimit names the usual reason why a request is denied although the token seems strong enough.
func knownLimit(request string) string {
	segments := strings.Split(request, "/")
	switch {
	case slices.Contains(segments, notificationKind):
		return "An organization token cannot use notifications; that needs a user or team token. "
	case slices.Contains(segments, "ssh-keys"), slices.Contains(segments, "ssh-key"):
		return "An organization token cannot use SSH keys; that needs a user or team token. "
	case !strings.HasPrefix(request, http.MethodGet) && (slices.Contains(segments, moduleKind) || slices.Contains(segments, noCodeKind)):
		return "An organization token cannot change registry modules; that needs a user or team token. "
	case slices.Contains(segments, "teams"):
		return "HCP Europe has groups in place of teams; there, give a group's ID as team_id. "
	default:
		return ""
	}
}

func respond(req *http.Request, got reply) *http.Response {
	return &http.Response{
		Request:       req,
		StatusCode:    got.status,
		Header:        got.header,
		ContentLength: int64(len(got.body)),
		Body:          io.NopCloser(bytes.NewReader(got.body)),
	}
}
