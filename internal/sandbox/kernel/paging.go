package kernel

import (
	"maps"
	"strconv"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	defaultPageSize = 20
	maxPageSize     = 100
)

// Paged answers the requested page of a list.
func Paged[T any](c *Call, objects []T, render func(T) jsonapi.Resource) (*jsonapi.Reply, error) {
	page, doc, err := Paginate(c, objects)
	if err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, render)
	return doc.Reply(), nil
}

// PagedOrWhole serves the lists that some dialects return whole.
func PagedOrWhole[T any](c *Call, objects []T, render func(T) jsonapi.Resource) (*jsonapi.Reply, error) {
	if c.Dialect.WholeLists {
		return jsonapi.Unpaged(objects, render), nil
	}
	return Paged(c, objects, render)
}

// Paginate cuts out the requested page and starts its document.
func Paginate[T any](c *Call, objects []T) ([]T, *jsonapi.ListDocument, error) {
	number, numberErr := c.pageParameter("page[number]", 1)
	size, sizeErr := c.pageParameter("page[size]", defaultPageSize)
	if err := jsonapi.FirstError(numberErr, sizeErr); err != nil {
		return nil, nil, err
	}
	if size > maxPageSize && c.Quirks.RefuseOversizePage {
		return nil, nil, jsonapi.BadRequest("page[size] cannot exceed 100")
	}
	size = min(size, maxPageSize)
	total := len(objects)
	pages := max((total+size-1)/size, 1)
	meta := &jsonapi.Pagination{CurrentPage: number, PageSize: size, TotalPages: &pages, TotalCount: &total}
	if number > 1 {
		meta.PrevPage = new(number - 1)
	}
	if number < pages {
		meta.NextPage = new(number + 1)
	}
	doc := &jsonapi.ListDocument{}
	doc.Meta.Pagination = meta
	if !c.Dialect.NoPageLinks {
		doc.Links = map[string]*string{}
		for name, page := range map[string]*int{"self": &number, "first": new(1),
			"prev": meta.PrevPage, "next": meta.NextPage, "last": &pages} {
			doc.Links[name] = c.pageURL(page, size)
		}
	}
	start := min(min(number-1, pages)*size, total)
	return objects[start:min(start+size, total)], doc, nil
}

func (c *Call) pageParameter(name string, fallback int) (int, error) {
	if !c.Query.Has(name) {
		return fallback, nil
	}
	value, err := strconv.Atoi(c.Query.Get(name))
	if err != nil || value < 1 {
		return 0, jsonapi.BadRequest(name + " must be a positive integer")
	}
	return value, nil
}

func (c *Call) pageURL(number *int, size int) *string {
	if number == nil {
		return nil
	}
	query := maps.Clone(c.Query)
	query.Set("page[number]", strconv.Itoa(*number))
	query.Set("page[size]", strconv.Itoa(size))
	return new("https://" + c.Host + c.URL.Path + "?" + query.Encode())
}
