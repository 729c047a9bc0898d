package acctest

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

// API looks at the server, and changes it behind the provider's back, over plain HTTP.
// Paths are relative to /api/v2 unless they start with a slash, and any failure ends the test.
type API struct {
	env *Env
	// token stays the first one, whichever a test then gives to the provider.
	token  string
	client *http.Client
}

// Object is decoded JSON.
type Object map[string]any

// At follows a dotted path such as "attributes.vcs-repo.branch" or "list.0". It returns nil if there is none.
func (o Object) At(path string) any {
	var current any = map[string]any(o)
	for step := range strings.SplitSeq(path, ".") {
		switch node := current.(type) {
		case map[string]any:
			current = node[step]
		case []any:
			index, err := strconv.Atoi(step)
			if err != nil || index >= len(node) {
				return nil
			}
			current = node[index]
		default:
			return nil
		}
	}
	return current
}

// Text is At as text: a string as it is, null as blank, and anything else as JSON.
func (o Object) Text(path string) string {
	switch value := o.At(path).(type) {
	case nil:
		return ""
	case string:
		return value
	default:
		return JSON(value)
	}
}

// ID is the object's ID.
func (o Object) ID() string { return o.Text("id") }

// JSON encodes a value, with keys in order.
func JSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

func newAPI(env *Env) *API {
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if content, err := os.ReadFile(env.CACertFile); err == nil {
		roots.AppendCertsFromPEM(content)
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: roots}}
	env.T.Cleanup(transport.CloseIdleConnections)
	return &API{env: env, token: env.Token, client: &http.Client{Transport: transport, Timeout: time.Minute}}
}

// Try sends a request and returns the status and the whole reply, whatever they are.
func (a *API) Try(method, path, body string) (int, Object) {
	a.env.T.Helper()
	if !strings.HasPrefix(path, "/") {
		path = "/api/v2/" + path
	}
	for attempt := 0; ; attempt++ {
		req, err := http.NewRequest(method, "https://"+a.env.Hostname+path, strings.NewReader(body))
		if err != nil {
			a.env.T.Fatal(err)
		}
		req.Header.Set("Authorization", "Bearer "+a.token)
		req.Header.Set("Content-Type", "application/vnd.api+json")
		resp, err := a.client.Do(req)
		if err != nil {
			a.env.T.Fatalf("%s %s: %v", method, path, err)
		}
		content, _ := io.ReadAll(resp.Body)
		_ = resp.Body.Close()
		if resp.StatusCode == http.StatusTooManyRequests && attempt < 200 {
			time.Sleep(500 * time.Millisecond)
			continue
		}
		var reply Object
		_ = json.Unmarshal(content, &reply) // Many replies have no body.
		return resp.StatusCode, reply
	}
}

// Do sends a request that must succeed, and returns the reply's primary object.
func (a *API) Do(method, path, body string) Object {
	a.env.T.Helper()
	status, reply := a.Try(method, path, body)
	a.skipIfNoRoute(method, path, status, reply)
	if status >= http.StatusBadRequest {
		a.env.T.Fatalf("%s %s %s: status %d: %s", method, path, body, status, JSON(reply))
	}
	data, _ := reply["data"].(map[string]any)
	return data
}

// skipIfNoRoute skips a test of a feature that a live server lacks. The API answers in JSON about
// objects, so any other 404 is about the route.
func (a *API) skipIfNoRoute(method, path string, status int, reply Object) {
	a.env.T.Helper()
	if a.env.Sandbox == nil && status == http.StatusNotFound && reply == nil {
		a.env.T.Skipf("this server lacks %s %s", method, path)
	}
}

// Require skips the test on a live server that lacks a collection of the organization, such as "projects".
func (a *API) Require(collection string) {
	a.env.T.Helper()
	if a.env.Sandbox == nil {
		status, reply := a.Try(http.MethodGet, a.In(collection), "")
		a.skipIfNoRoute(http.MethodGet, a.In(collection), status, reply)
	}
}

// Get reads one object.
func (a *API) Get(path string) Object {
	a.env.T.Helper()
	return a.Do(http.MethodGet, path, "")
}

// Exists reports whether path can be read.
func (a *API) Exists(path string) bool {
	a.env.T.Helper()
	status, _ := a.Try(http.MethodGet, path, "")
	return status == http.StatusOK
}

// List reads every page of a list.
func (a *API) List(path string) []Object {
	a.env.T.Helper()
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	var all []Object
	for page := "1"; page != "" && page != "0"; {
		status, reply := a.Try(http.MethodGet, path+separator+"page%5Bsize%5D=100&page%5Bnumber%5D="+page, "")
		if status != http.StatusOK {
			a.env.T.Fatalf("GET %s: status %d: %s", path, status, JSON(reply))
		}
		items, _ := reply["data"].([]any)
		for _, item := range items {
			object, _ := item.(map[string]any)
			all = append(all, object)
		}
		page = reply.Text("meta.pagination.next-page")
	}
	return all
}

// Create posts an object of a JSON:API type, with attributes given as JSON.
func (a *API) Create(path, kind, attributes string) Object {
	a.env.T.Helper()
	return a.Do(http.MethodPost, path, fmt.Sprintf(`{"data":{"type":%q,"attributes":%s}}`, kind, attributes))
}

// Patch changes attributes, given as JSON.
func (a *API) Patch(path, kind, attributes string) Object {
	a.env.T.Helper()
	return a.Do(http.MethodPatch, path, fmt.Sprintf(`{"data":{"type":%q,"attributes":%s}}`, kind, attributes))
}

// Delete deletes an object.
func (a *API) Delete(path string) {
	a.env.T.Helper()
	a.Do(http.MethodDelete, path, "")
}

// In is the path of a collection in the test's organization.
func (a *API) In(collection string) string {
	return "organizations/" + a.env.Organization + "/" + collection
}

// CreateWorkspace makes a workspace with default settings, and returns its ID.
func (a *API) CreateWorkspace(name string) string {
	a.env.T.Helper()
	return a.Create(a.In("workspaces"), "workspaces", fmt.Sprintf(`{"name":%q}`, a.env.Name(name))).ID()
}

// Tags returns the key/value tags that the workspace or project at path has of its own.
func (a *API) Tags(path string) map[string]any {
	a.env.T.Helper()
	tags := map[string]any{}
	for _, binding := range a.List(path + "/tag-bindings") {
		tags[binding.Text("attributes.key")] = binding.Text("attributes.value")
	}
	return tags
}

// AddTag adds a key/value tag to the workspace or project at path.
func (a *API) AddTag(path, key, value string) {
	a.env.T.Helper()
	a.Do(http.MethodPatch, path+"/tag-bindings",
		fmt.Sprintf(`{"data":[{"type":"tag-bindings","attributes":{"key":%q,"value":%q}}]}`, key, value))
}

// Expect fails the test unless each dotted path of the object at path has the given Text.
func (a *API) Expect(path string, want map[string]string) {
	a.env.T.Helper()
	object := a.Get(path)
	for field, value := range want {
		if got := object.Text(field); got != value {
			a.env.T.Errorf("%s: %s is %q, want %q", path, field, got, value)
		}
	}
}

// CreateNamed makes an object that needs only a name, such as a team, and returns its ID.
func (a *API) CreateNamed(collection, name string) string {
	a.env.T.Helper()
	return a.Create(a.In(collection), collection, JSON(Object{"name": a.env.Name(name)})).ID()
}

// Relate adds (POST) or removes (DELETE) one member of the to-many relationship at path.
func (a *API) Relate(method, path, kind, id string) {
	a.env.T.Helper()
	a.Do(method, path, fmt.Sprintf(`{"data":[{"type":%q,"id":%q}]}`, kind, id))
}
