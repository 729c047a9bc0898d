package kernel

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// PaginateOnRequest is Paginate for the lists that come whole, with no paging data, unless the query names a page or a size.
func PaginateOnRequest[T any](c *Call, objects []T) ([]T, *jsonapi.ListDocument, error) {
	if !c.Query.Has("page[number]") && !c.Query.Has("page[size]") {
		return objects, &jsonapi.ListDocument{}, nil
	}
	return Paginate(c, objects)
}

// PagedOnRequest answers such a list.
func PagedOnRequest[T any](c *Call, objects []T, render func(T) jsonapi.Resource) (*jsonapi.Reply, error) {
	page, doc, err := PaginateOnRequest(c, objects)
	if err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, render)
	return doc.Reply(), nil
}
