// Package conformance checks recorded sandbox traffic against HCP Terraform's OpenAPI document. Only tests use it.
package conformance

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const apiPrefix = "/api/v2"

// Document is the OpenAPI document with its known gaps mended. It is safe for concurrent use.
type Document struct {
	spec *openapi3.T
	// templates has the paths with the fewest parameters first, so that the most literal match wins.
	templates []string
}

// Load reads the document. It goes beyond the document in one way: an attribute, relationship
// or query parameter that the document does not name is an error, which is how a misspelling shows.
func Load(path string) (*Document, error) {
	spec, err := openapi3.NewLoader().LoadFromFile(path)
	if err != nil {
		return nil, fmt.Errorf("loading the OpenAPI document: %w", err)
	}
	if spec.Components == nil {
		return nil, errors.New("the OpenAPI document has no schemas")
	}
	closeResourceSchemas(spec)
	if err := amend(spec); err != nil {
		return nil, err
	}
	return &Document{spec: spec, templates: spec.Paths.InMatchingOrder()}, nil
}

func closeResourceSchemas(spec *openapi3.T) {
	for _, schema := range spec.Components.Schemas {
		for _, name := range []string{"attributes", "relationships"} {
			if members := schema.Value.Properties[name]; members != nil && len(members.Value.Properties) > 0 {
				members.Value.WithoutAdditionalProperties()
			}
		}
	}
}

// Check validates the request and the reply of one exchange. It passes over discovery and storage URLs,
// and over a reply that a fault withheld or altered. Replies under Quirks.OTF do not conform, by design.
func (d *Document) Check(r sandbox.Request) error {
	path, isAPI := strings.CutPrefix(r.Path, apiPrefix)
	if !isAPI {
		return nil
	}
	route, parameters := d.find(r.Method, path)
	if route == nil {
		if slices.ContainsFunc(undocumentedRoutes, func(template string) bool { return match(template, r.Method+" "+path) != nil }) {
			return nil
		}
		return fmt.Errorf("%s %s is not in the document", r.Method, path)
	}
	options := &openapi3filter.Options{
		AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true, MultiError: true,
		// The document marks as read-only several fields that requests are documented to send.
		ExcludeReadOnlyValidations: true, ExcludeWriteOnlyValidations: true,
	}
	// The default message dumps the value, which may be a secret.
	options.WithCustomSchemaErrorFunc(func(err *openapi3.SchemaError) string {
		message := "/" + strings.Join(err.JSONPointer(), "/") + ": " + err.Reason
		if err.SchemaField == "allOf" && err.Origin != nil {
			message += ": " + err.Origin.Error()
		}
		return message
	})
	input := &openapi3filter.RequestValidationInput{Route: route, PathParams: parameters, Options: options, Request: &http.Request{
		Method: r.Method, URL: &url.URL{Path: path, RawQuery: r.Query}, Header: r.Header,
		Body: io.NopCloser(bytes.NewReader(r.Body)), ContentLength: int64(len(r.Body)),
	}}
	if err := errors.Join(checkRequest(input), checkReply(input, r)); err != nil {
		return fmt.Errorf("%s %s: %w", r.Method, route.Path, err)
	}
	return nil
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

func checkRequest(input *openapi3filter.RequestValidationInput) error {
	var errs []error
	for name := range input.Request.URL.Query() {
		name = listIndex.ReplaceAllString(name, "[]")
		known := input.Route.Operation.Parameters.GetByInAndName("query", name) != nil ||
			input.Route.PathItem.Parameters.GetByInAndName("query", name) != nil || slices.Contains(undocumentedParameters, name)
		if !known {
			errs = append(errs, fmt.Errorf("the query parameter %q is not in the document", name))
		}
	}
	return errors.Join(append(errs, openapi3filter.ValidateRequest(context.Background(), input))...)
}

func checkReply(input *openapi3filter.RequestValidationInput, r sandbox.Request) error {
	if r.Faulted || r.Status == 0 || r.Status == http.StatusTooManyRequests {
		// The error schema wants a string status, but the documented 429 has a number.
		return nil
	}
	if r.Status < http.StatusBadRequest && input.Route.Operation.Responses.Status(r.Status) == nil {
		return fmt.Errorf("the document has no reply with status %d", r.Status)
	}
	return openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Options: input.Options,
		Status: r.Status, Header: r.ResponseHeader, Body: io.NopCloser(bytes.NewReader(r.Response)),
	})
}

func (d *Document) find(method, path string) (*routers.Route, map[string]string) {
	for _, template := range d.templates {
		item := d.spec.Paths.Value(template)
		if parameters := match(template, path); parameters != nil && item.Operations()[method] != nil {
			return &routers.Route{
				Spec: d.spec, Path: template, PathItem: item, Method: method, Operation: item.Operations()[method],
			}, parameters
		}
	}
	return nil, nil
}

// match returns the values of the template's {parameters}, or nil if the path has another form.
func match(template, path string) map[string]string {
	if strings.Count(template, "/") != strings.Count(path, "/") {
		return nil
	}
	parameters, segments := map[string]string{}, strings.Split(path, "/")
	for i, part := range strings.Split(template, "/") {
		if strings.HasPrefix(part, "{") {
			parameters[strings.Trim(part, "{}")] = segments[i]
		} else if part != segments[i] {
			return nil
		}
	}
	return parameters
}
