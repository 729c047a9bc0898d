package conformance

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// amendment mends one gap. It fails if its target is gone, so that a newer document cannot leave it stale in silence.
type amendment func(*openapi3.T) error

func amend(spec *openapi3.T) error {
	var errs []error
	for _, mend := range amendments {
		errs = append(errs, mend(spec))
	}
	return errors.Join(errs...)
}

func onSchema(name string, path []string, change func(*openapi3.Schema)) amendment {
	return func(spec *openapi3.T) error {
		schema := spec.Components.Schemas[name]
		for _, property := range path {
			if schema != nil {
				schema = schema.Value.Properties[property]
			}
		}
		if schema == nil {
			return fmt.Errorf("the document has no schema %s %v to amend", name, path)
		}
		change(schema.Value)
		return nil
	}
}

func onOperation(route string, change func(*openapi3.Operation)) amendment {
	return func(spec *openapi3.T) error {
		method, path, _ := strings.Cut(route, " ")
		item := spec.Paths.Value(path)
		if item == nil || item.GetOperation(method) == nil {
			return fmt.Errorf("the document has no route %s to amend", route)
		}
		change(item.GetOperation(method))
		return nil
	}
}

func allowMembers(schema, group string, names ...string) amendment {
	return onSchema(schema, []string{group}, func(s *openapi3.Schema) {
		for _, name := range names {
			s.WithProperty(name, openapi3.NewSchema().WithNullable())
		}
	})
}

func allowValue(schema, value string, path ...string) amendment {
	return onSchema(schema, path, func(s *openapi3.Schema) { s.Enum = append(s.Enum, value) })
}

// optionalInRequests lets a request of these types leave out its attributes, and a PATCH any one of them.
// It changes copies, so replies are held to the original.
func optionalInRequests(kinds ...string) amendment {
	return func(spec *openapi3.T) error {
		for _, item := range spec.Paths.Map() {
			for _, operation := range []*openapi3.Operation{item.Post, item.Patch} {
				if operation == nil || operation.RequestBody == nil {
					continue
				}
				for _, media := range operation.RequestBody.Value.Content {
					if media.Schema == nil ||
						!slices.ContainsFunc(kinds, func(kind string) bool {
							return strings.HasSuffix(media.Schema.Ref, "/"+kind+"-envelope")
						}) {
						continue
					}
					media.Schema = shallowCopy(media.Schema)
					data := detach(media.Schema.Value, "data")
					data.Required = slices.DeleteFunc(slices.Clone(data.Required), func(name string) bool { return name == "attributes" })
					if operation == item.Patch {
						detach(data, "attributes").Required = nil
					}
				}
			}
		}
		return nil
	}
}

func shallowCopy(ref *openapi3.SchemaRef) *openapi3.SchemaRef {
	schema := *ref.Value
	schema.Properties = maps.Clone(schema.Properties)
	return schema.NewRef()
}

// detach gives parent its own copy of a property's schema.
func detach(parent *openapi3.Schema, property string) *openapi3.Schema {
	if parent.Properties[property] == nil {
		return openapi3.NewSchema()
	}
	parent.Properties[property] = shallowCopy(parent.Properties[property])
	return parent.Properties[property].Value
}

func allowIncludeSpellings(spec *openapi3.T) error {
	for _, item := range spec.Paths.Map() {
		if item.Get == nil {
			continue
		}
		include := item.Get.Parameters.GetByInAndName("query", "include")
		if include == nil || include.Schema.Value.Items == nil {
			continue
		}
		values := include.Schema.Value.Items.Value
		for _, value := range slices.Clone(values.Enum) {
			name := fmt.Sprint(value)
			if other := strings.NewReplacer("-", "_", "_", "-").Replace(name); other != name {
				values.Enum = append(values.Enum, other)
			}
		}
	}
	return nil
}

func skipRequestBody(route string) amendment {
	return onOperation(route, func(o *openapi3.Operation) {
		o.RequestBody = &openapi3.RequestBodyRef{Value: openapi3.NewRequestBody()}
	})
}

func aliasStatus(route string, documented, actual int) amendment {
	return onOperation(route, func(o *openapi3.Operation) { o.Responses.Set(strconv.Itoa(actual), o.Responses.Status(documented)) })
}

// skipReplyBody accepts the status with any body, or none.
func skipReplyBody(route string, status int) amendment {
	return onOperation(route, func(o *openapi3.Operation) { o.AddResponse(status, openapi3.NewResponse()) })
}
