package kernel

import (
	"encoding/json"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

func decodeData[D any](c *Call) (D, error) {
	var doc struct {
		Data jsonapi.Field[D] `json:"data"`
	}
	if mediaType, _, _ := mime.ParseMediaType(c.Header.Get("Content-Type")); mediaType != jsonapi.MediaType {
		return doc.Data.Value, jsonapi.StatusProblem(http.StatusUnsupportedMediaType, "The content type must be "+jsonapi.MediaType)
	}
	if err := json.Unmarshal(c.Content, &doc); err != nil {
		return doc.Data.Value, jsonapi.Malformed(err)
	}
	if !doc.Data.Given() {
		return doc.Data.Value, jsonapi.Unprocessable("param is missing or the value is empty: data")
	}
	return doc.Data.Value, nil
}

// DecodeOne reads a document that holds one resource of an accepted type.
func DecodeOne[A any](c *Call, kinds ...string) (jsonapi.Payload[A], error) {
	data, err := decodeData[jsonapi.Payload[A]](c)
	return data, jsonapi.FirstError(err, jsonapi.CheckType(data.Type, kinds...))
}

// DecodeMany reads a document that holds a list of resources.
func DecodeMany[A any](c *Call, kind string) ([]jsonapi.Payload[A], error) {
	items, err := decodeData[[]jsonapi.Payload[A]](c)
	return items, jsonapi.FirstError(err, jsonapi.CheckTypes(items, kind))
}

// LinkedObject resolves a required to-one relationship.
func LinkedObject[T jsonapi.Keyed](l jsonapi.Linkages, name, kind string, t *Table[T]) (*T, error) {
	target, err := l.Linked(name)
	switch {
	case err != nil:
		return nil, err
	case target.ID == "":
		return nil, jsonapi.Invalid(name, jsonapi.SentenceName(name)+" can't be blank")
	case target.Type != kind:
		return nil, jsonapi.CheckType(target.Type, kind)
	case t.Get(target.ID) == nil:
		return nil, jsonapi.ErrNotFound
	}
	return t.Get(target.ID), nil
}

// QueryList splits a comma-separated query parameter.
func (c *Call) QueryList(name string) []string {
	return strings.FieldsFunc(strings.Join(c.Query[name], ","), func(r rune) bool { return r == ',' })
}

// Includes returns the requested include paths with their parents, and refuses unknown ones.
func (c *Call) Includes(allowed ...string) (map[string]bool, error) {
	wanted := map[string]bool{}
	for _, path := range c.QueryList("include") {
		path = strings.ReplaceAll(path, "-", "_")
		if !slices.Contains(allowed, path) {
			if c.Dialect.IgnoresUnknownIncludes {
				continue
			}
			return nil, jsonapi.InvalidInclude(path)
		}
		for i, r := range path + "." {
			if r == '.' {
				wanted[path[:i]] = true
			}
		}
	}
	return wanted, nil
}

// ContainsFold is strings.Contains in any letter case.
func ContainsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// MatchesName applies the filters that lists of named objects share. An exact list wins over a search.
func (c *Call) MatchesName(name string) bool {
	if names := c.QueryList("filter[names]"); len(names) > 0 {
		return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(strings.TrimSpace(n), name) })
	}
	return ContainsFold(name, c.Query.Get("q"))
}
