package jsonapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Field tells an omitted attribute from a null one and from a value.
type Field[T any] struct {
	Sent, Null bool
	Value      T
}

// UnmarshalJSON is called only for an attribute that was sent.
func (f *Field[T]) UnmarshalJSON(data []byte) error {
	f.Sent, f.Null = true, IsNull(data)
	return json.Unmarshal(data, &f.Value)
}

// Given reports whether the attribute was sent with a value.
func (f Field[T]) Given() bool { return f.Sent && !f.Null }

// Update stores a value and ignores null.
func (f Field[T]) Update(target *T) {
	if f.Given() {
		*target = f.Value
	}
}

// UpdateOrClear stores a value, and the zero value for null.
func (f Field[T]) UpdateOrClear(target *T) {
	if f.Sent {
		*target = f.Value
	}
}

// IsNull reports whether a value is omitted or null.
func IsNull(data json.RawMessage) bool { return len(data) == 0 || string(data) == "null" }

// Payload is a resource object in a request.
type Payload[A any] struct {
	ID         string   `json:"id"`
	Type       string   `json:"type"`
	Attributes A        `json:"attributes"`
	Related    Linkages `json:"relationships"`
}

// Linkages are the relationships of a request, decoded on demand.
type Linkages map[string]struct {
	Data json.RawMessage `json:"data"`
}

// Has reports whether the request names a relationship, even as null.
func (l Linkages) Has(name string) bool { return len(l[name].Data) > 0 }

// Malformed describes a decoding error without quoting the body, which may hold a secret.
func Malformed(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return Unprocessable(fmt.Sprintf("The value of %s has the wrong type", mismatch.Field))
	}
	return BadRequest("The request body is not valid JSON")
}

// CheckType refuses a resource type that is not among kinds.
func CheckType(got string, kinds ...string) error {
	if !slices.Contains(kinds, got) {
		return Unprocessable(fmt.Sprintf("The resource type must be %q, not %q", kinds[0], got))
	}
	return nil
}

// CheckTypes refuses a list that has a resource of another type.
func CheckTypes[A any](items []Payload[A], kind string) error {
	for _, item := range items {
		if err := CheckType(item.Type, kind); err != nil {
			return err
		}
	}
	return nil
}

// LinkedMany reads a to-many relationship. New objects carry their attributes inside it.
func LinkedMany[A any](l Linkages, name, kind string) ([]Payload[A], error) {
	var items []Payload[A]
	if l.Has(name) {
		if err := json.Unmarshal(l[name].Data, &items); err != nil {
			return nil, Unprocessable("The " + name + " relationship must be a list of resources")
		}
	}
	return items, CheckTypes(items, kind)
}

// Linked reads a to-one relationship, which is zero when omitted or null.
func (l Linkages) Linked(name string) (identifier, error) {
	var target identifier
	if l.Has(name) && json.Unmarshal(l[name].Data, &target) != nil {
		return target, Unprocessable("The " + name + " relationship must be one resource")
	}
	return target, nil
}
