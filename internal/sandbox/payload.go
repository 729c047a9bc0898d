package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"
)

// field tells an omitted attribute from a null one and from a value.
type field[T any] struct {
	sent, null bool
	value      T
}

func (f *field[T]) UnmarshalJSON(data []byte) error {
	f.sent, f.null = true, isNull(data)
	return json.Unmarshal(data, &f.value)
}

func (f field[T]) given() bool { return f.sent && !f.null }

// update stores a value and ignores null.
func (f field[T]) update(target *T) {
	if f.given() {
		*target = f.value
	}
}

// updateOrClear stores a value, and the zero value for null.
func (f field[T]) updateOrClear(target *T) {
	if f.sent {
		*target = f.value
	}
}

func isNull(data json.RawMessage) bool { return len(data) == 0 || string(data) == "null" }

// payload is a resource object in a request.
type payload[A any] struct {
	ID         string   `json:"id"`
	Type       string   `json:"type"`
	Attributes A        `json:"attributes"`
	Related    linkages `json:"relationships"`
}

// linkages are the relationships of a request, decoded on demand.
type linkages map[string]struct {
	Data json.RawMessage `json:"data"`
}

func (l linkages) has(name string) bool { return len(l[name].Data) > 0 }

func decodeData[D any](c *call) (D, error) {
	var doc struct {
		Data field[D] `json:"data"`
	}
	if mediaType, _, _ := mime.ParseMediaType(c.Header.Get("Content-Type")); mediaType != jsonAPI {
		return doc.Data.value, statusProblem(http.StatusUnsupportedMediaType, "The content type must be "+jsonAPI)
	}
	if err := json.Unmarshal(c.body, &doc); err != nil {
		return doc.Data.value, malformed(err)
	}
	if !doc.Data.given() {
		return doc.Data.value, unprocessable("param is missing or the value is empty: data")
	}
	return doc.Data.value, nil
}

// malformed describes a decoding error without quoting the body, which may hold a secret.
func malformed(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return unprocessable(fmt.Sprintf("The value of %s has the wrong type", mismatch.Field))
	}
	return badRequest("The request body is not valid JSON")
}

func checkType(got string, kinds ...string) error {
	if !slices.Contains(kinds, got) {
		return unprocessable(fmt.Sprintf("The resource type must be %q, not %q", kinds[0], got))
	}
	return nil
}

// decodeOne reads a document that holds one resource of an accepted type.
func decodeOne[A any](c *call, kinds ...string) (payload[A], error) {
	data, err := decodeData[payload[A]](c)
	return data, firstError(err, checkType(data.Type, kinds...))
}

// decodeMany reads a document that holds a list of resources.
func decodeMany[A any](c *call, kind string) ([]payload[A], error) {
	items, err := decodeData[[]payload[A]](c)
	return items, firstError(err, checkTypes(items, kind))
}

func checkTypes[A any](items []payload[A], kind string) error {
	for _, item := range items {
		if err := checkType(item.Type, kind); err != nil {
			return err
		}
	}
	return nil
}

// linkedMany reads a to-many relationship. New objects carry their attributes inside it.
func linkedMany[A any](l linkages, name, kind string) ([]payload[A], error) {
	var items []payload[A]
	if l.has(name) {
		if err := json.Unmarshal(l[name].Data, &items); err != nil {
			return nil, unprocessable("The " + name + " relationship must be a list of resources")
		}
	}
	return items, checkTypes(items, kind)
}

// linked reads a to-one relationship, which is zero when omitted or null.
func (l linkages) linked(name string) (identifier, error) {
	var target identifier
	if l.has(name) && json.Unmarshal(l[name].Data, &target) != nil {
		return target, unprocessable("The " + name + " relationship must be one resource")
	}
	return target, nil
}

// linkedObject resolves a required to-one relationship.
func linkedObject[T any](l linkages, name, kind string, index map[string]*T) (*T, error) {
	target, err := l.linked(name)
	switch {
	case err != nil:
		return nil, err
	case target.ID == "":
		return nil, invalid(name, sentenceName(name)+" can't be blank")
	case target.Type != kind:
		return nil, checkType(target.Type, kind)
	case index[target.ID] == nil:
		return nil, errNotFound
	}
	return index[target.ID], nil
}

// member is an object that belongs to an organization.
type member interface {
	comparable
	organization() *organization
}

// resolve looks up the listed objects within one organization, without repeats.
func resolve[T member](items []payload[struct{}], org *organization, index map[string]T) ([]T, error) {
	var objects []T
	seen := map[T]bool{}
	for _, item := range items {
		object, ok := index[item.ID]
		if !ok || object.organization() != org {
			return nil, unprocessable(fmt.Sprintf("Could not find %s with ID %q", item.Type, item.ID))
		}
		if !seen[object] {
			seen[object] = true
			objects = append(objects, object)
		}
	}
	return objects, nil
}

// replaceLinked overwrites target when the request names the relationship.
func replaceLinked[T member](target *[]T, l linkages, name, kind string, org *organization, index map[string]T) error {
	items, err := linkedMany[struct{}](l, name, kind)
	if err != nil || !l.has(name) {
		return err
	}
	*target, err = resolve(items, org, index)
	return err
}

// editMembers serves a relationship route: POST adds, DELETE removes and PATCH replaces.
func editMembers[T member](c *call, current []T, kind string, org *organization, index map[string]T) ([]T, error) {
	items, err := decodeMany[struct{}](c, kind)
	if err != nil {
		return nil, err
	}
	named, err := resolve(items, org, index)
	if err != nil || c.Method == http.MethodPatch {
		return named, err
	}
	if c.Method == http.MethodDelete {
		return filtered(current, func(o T) bool { return !slices.Contains(named, o) }), nil
	}
	return slices.Concat(current, filtered(named, func(o T) bool { return !slices.Contains(current, o) })), nil
}

// list splits a comma-separated query parameter.
func (c *call) list(name string) []string {
	return strings.FieldsFunc(strings.Join(c.query[name], ","), func(r rune) bool { return r == ',' })
}

// includes returns the requested include paths with their parents, and refuses unknown ones.
func (c *call) includes(allowed ...string) (map[string]bool, error) {
	wanted := map[string]bool{}
	for _, path := range c.list("include") {
		path = strings.ReplaceAll(path, "-", "_")
		if !slices.Contains(allowed, path) {
			if c.quirks.OTF {
				continue
			}
			return nil, invalidInclude(path)
		}
		for i, r := range path + "." {
			if r == '.' {
				wanted[path[:i]] = true
			}
		}
	}
	return wanted, nil
}

func invalidInclude(path string) error {
	return &problem{status: http.StatusBadRequest, title: "Invalid include parameter", detail: fmt.Sprintf("%q is not a valid include parameter", path)}
}
