package api

import (
	"context"
	"iter"
	"maps"
	"net/url"
	"strconv"
)

const pageSize = 100

// pages yields every item of a list, fetching each page only when it is reached. fetch returns
// a page's items and the number of the next page, zero after the last.
func pages[T any](fetch func(page int) (items []T, next int, err error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for page := 1; page != 0; {
			items, next, err := fetch(page)
			if err == nil && next != 0 && next <= page {
				err = &Error{Kind: ErrMalformed, Reason: "the server's list pages run in a circle"}
			}
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			if len(items) == 0 {
				return
			}
			page = next
		}
	}
}

// pageReader fetches one page of a list, and the number of the next, which is zero after the last.
type pageReader[T any] func(ctx context.Context, page int) (items []T, next int, err error)

func (read pageReader[T]) all(ctx context.Context) iter.Seq2[T, error] {
	return pages(func(page int) ([]T, int, error) { return read(ctx, page) })
}

// objects yields every object at path, converted by convert.
func objects[A, T any](ctx context.Context, c *Client, path string, query url.Values, convert func(object[A]) T) iter.Seq2[T, error] {
	return objectPages(c, path, query, convert).all(ctx)
}

// objectPages reads the list at path.
func objectPages[A, T any](c *Client, path string, query url.Values, convert func(object[A]) T) pageReader[T] {
	return func(ctx context.Context, page int) ([]T, int, error) {
		got, err := getPage[A](ctx, c, path, query, page)
		items := make([]T, len(got.Data))
		for i, data := range got.Data {
			items[i] = convert(data)
		}
		return items, got.Meta.Pagination.NextPage, err
	}
}

// where keeps the items that match. Servers search fuzzily, and some ignore filters.
func where[T any](items iter.Seq2[T, error], matches func(T) bool) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for item, err := range items {
			if (err != nil || matches(item)) && !yield(item, err) {
				return
			}
		}
	}
}

// Collect reads a whole list.
func Collect[T any](items iter.Seq2[T, error]) ([]T, error) {
	var all []T
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

// first returns the first item, or the error none when there is no item.
func first[T any](items iter.Seq2[T, error], none error) (T, error) {
	for item, err := range items {
		return item, err
	}
	var zero T
	return zero, none
}

func pageQuery(query url.Values, page int) url.Values {
	paged := url.Values{"page[number]": {strconv.Itoa(page)}, "page[size]": {strconv.Itoa(pageSize)}}
	maps.Copy(paged, query)
	return paged
}

// flatten yields the children of each parent in turn.
func flatten[P, T any](parents iter.Seq2[P, error], children func(P) ([]T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for parent, err := range parents {
			var items []T
			if err == nil {
				items, err = children(parent)
			}
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
		}
	}
}
