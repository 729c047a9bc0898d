package api

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
)

// The types here go through go-tfe's NewRequest where its typed calls fall short; see typed.go.

// object is a JSON:API resource object with attributes of type A.
type object[A any] struct {
	ID            string                     `json:"id,omitempty"`
	Type          string                     `json:"type"`
	Attributes    A                          `json:"attributes,omitzero"`
	Relationships map[string]relationship    `json:"relationships,omitempty"`
	Links         map[string]json.RawMessage `json:"links,omitempty"`
}

// document is a reply or a request whose primary data is D.
type document[D any] struct {
	Data     D                         `json:"data"`
	Included []object[json.RawMessage] `json:"included,omitempty"`
	Meta     struct {
		Pagination struct {
			NextPage   int `json:"next-page"`
			TotalPages int `json:"total-pages"`
		} `json:"pagination"`
	} `json:"meta,omitzero"`
}

// Reference points to another object. Its ID is blank when there is none.
type Reference struct {
	Type string `json:"type"`
	ID   string `json:"id"`
}

type relationship struct {
	Data json.RawMessage `json:"data,omitempty"`
}

func (r relationship) one() Reference {
	var target Reference
	_ = json.Unmarshal(r.Data, &target) // Absent and null both mean none.
	return target
}

// many returns nil when the server listed nothing, not even an empty array.
func (r relationship) many() []Reference {
	var targets []Reference
	_ = json.Unmarshal(r.Data, &targets)
	return targets
}

// ids is never nil.
func (r relationship) ids() []string {
	ids := []string{}
	for _, target := range r.many() {
		ids = append(ids, target.ID)
	}
	return ids
}

func relate[D any](data D) relationship {
	encoded, _ := json.Marshal(data) // Only plain structs and slices of them come here.
	return relationship{Data: encoded}
}

func toOne(kind, id string) relationship { return relate(Reference{kind, id}) }

func toMany(kind string, ids []string) relationship { return relate(references(kind, ids)) }

func references(kind string, ids []string) []Reference {
	targets := make([]Reference, len(ids))
	for i, id := range ids {
		targets[i] = Reference{kind, id}
	}
	return targets
}

// Nullable is an attribute of a write that can be left out (the zero value), set, or cleared.
type Nullable[T any] struct {
	value *T
	given bool
}

// Value returns what is set, or else nil.
func (n Nullable[T]) Value() *T { return n.value }

// SetOrClear sends value, or null when it is nil.
func SetOrClear[T any](value *T) Nullable[T] { return Nullable[T]{value, true} }

// IsZero lets omitzero leave the attribute out.
func (n Nullable[T]) IsZero() bool { return !n.given }

// MarshalJSON writes the value or null.
func (n Nullable[T]) MarshalJSON() ([]byte, error) { return json.Marshal(n.value) }

// route joins path segments, so that an ID or a name stays one segment whatever it holds.
func route(segments ...string) string {
	escaped := make([]string, len(segments))
	for i, segment := range segments {
		escaped[i] = url.PathEscape(segment)
		if strings.Trim(segment, ".") == "" {
			// A blank or dotted segment would address the parent collection.
			escaped[i] = "%20" + segment
		}
	}
	return strings.Join(escaped, "/")
}

func getDocument[D any](ctx context.Context, c *Client, path string, query url.Values) (document[D], error) {
	var got document[D]
	req, err := c.tfe.NewRequestWithAdditionalQueryParams(http.MethodGet, path, nil, query)
	if err == nil {
		err = req.DoJSON(ctx, &got)
	}
	return got, cause(err)
}

// getObject reads one object.
func getObject[A any](ctx context.Context, c *Client, path string, query url.Values) (document[object[A]], error) {
	got, err := getDocument[object[A]](ctx, c, path, query)
	if err == nil && got.Data.ID == "" {
		err = errNoData(http.MethodGet, path)
	}
	return got, err
}

// getPage reads one page of a list.
func getPage[A any](ctx context.Context, c *Client, path string, query url.Values, page int) (document[[]object[A]], error) {
	got, err := getDocument[[]object[A]](ctx, c, path, pageQuery(query, page))
	if err == nil && got.Data == nil {
		err = errNoData(http.MethodGet, path)
	}
	return got, err
}

// writeObject sends body and decodes the object that comes back, with attributes of type A.
func writeObject[A, B any](ctx context.Context, c *Client, method, path string, body object[B]) (document[object[A]], error) {
	var got document[object[A]]
	req, err := c.tfe.NewRequest(method, path, &document[object[B]]{Data: body})
	if err == nil {
		err = req.DoJSON(ctx, &got)
	}
	if err == nil && got.Data.ID == "" {
		return got, errNoData(method, path)
	}
	return got, cause(err)
}

// writeData sends data and ignores the reply's body.
func writeData[D any](ctx context.Context, c *Client, method, path string, data D) error {
	req, err := c.tfe.NewRequest(method, path, &document[D]{Data: data})
	if err == nil {
		err = req.DoJSON(ctx, nil)
	}
	return cause(err)
}

func errNoData(method, path string) error {
	return &Error{Kind: ErrMalformed, Request: method + " " + path, Reason: "the reply holds no data"}
}

func newObject[A any](kind string, attributes A) object[A] {
	return object[A]{Type: kind, Attributes: attributes}
}
