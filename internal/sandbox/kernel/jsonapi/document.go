// Package jsonapi reads and writes the documents and the errors of the API.
package jsonapi

import (
	"encoding/json"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// APIPrefix starts the path of every API route.
const APIPrefix = "/api/v2"

// The links and the relationships of a resource, by name.
type (
	Links         map[string]string
	Relationships map[string]Relationship
)

// Resource is a resource object in a reply.
type Resource struct {
	ID            string          `json:"id"`
	Type          string          `json:"type"`
	Attributes    json.RawMessage `json:"attributes"`
	Relationships Relationships   `json:"relationships,omitempty"`
	Links         Links           `json:"links,omitempty"`
}

// Relationship leads from a resource to others, by their identifiers or by a link.
type Relationship struct {
	Data  json.RawMessage `json:"data,omitempty"`
	Links Links           `json:"links,omitempty"`
}

type identifier struct {
	ID   string `json:"id"`
	Type string `json:"type"`
}

// Keyed is an object with an ID.
type Keyed interface{ Key() string }

// Encode marshals a value of the sandbox's own making, which cannot fail.
func Encode[T any](value T) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// ToOne is a relationship to one object, or to none when id is empty.
func ToOne(kind, id string) Relationship {
	if id == "" {
		return Relationship{Data: json.RawMessage("null")}
	}
	return Relationship{Data: Encode(identifier{id, kind})}
}

// ToMany is a relationship to a list of objects.
func ToMany[T Keyed](kind string, objects []T) Relationship {
	return Relationship{Data: Encode(lists.Map(objects, func(o T) identifier { return identifier{o.Key(), kind} }))}
}

// Related is a relationship that has only a link, to a path under the API prefix.
func Related(path string) Relationship {
	return Relationship{Links: Links{"related": APIPrefix + path}}
}

// SelfLink links a resource to its path under the API prefix.
func SelfLink(path string) Links { return Links{"self": APIPrefix + path} }

// Timestamp renders in the API's own format, and as null when zero.
type Timestamp time.Time

// Now returns the current time.
func Now() Timestamp { return Timestamp(time.Now()) }

// IsZero reports whether the time is unset.
func (t Timestamp) IsZero() bool { return time.Time(t).IsZero() }

// MarshalJSON renders UTC with milliseconds.
func (t Timestamp) MarshalJSON() ([]byte, error) {
	if t.IsZero() {
		return []byte("null"), nil
	}
	return []byte(time.Time(t).UTC().Format(`"2006-01-02T15:04:05.000Z"`)), nil
}

// Nullable renders an empty string as null.
func Nullable(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}

// IDOf returns an empty ID for a missing object.
func IDOf[T Keyed](object *T) string {
	if object == nil {
		return ""
	}
	return (*object).Key()
}
