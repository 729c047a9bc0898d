package api

import (
	"context"

	tfe "github.com/hashicorp/go-tfe"
)

// go-tfe's typed calls are proven on the real service, so they are used wherever they can express
// the request and keep what is needed of the reply. Each type that uses document.go instead says why.

// typed converts the result of a typed call.
func typed[S, T any](reply *S, err error, convert func(*S) T) (converted T, _ error) {
	if err != nil {
		return converted, cause(err)
	}
	return convert(reply), nil
}

// typedPages makes a pageReader of a typed list call. open returns the reply's two fields.
func typedPages[L, S, T any](
	list func(context.Context, tfe.ListOptions) (*L, error), open func(*L) ([]*S, *tfe.Pagination), convert func(*S) T,
) pageReader[T] {
	return func(ctx context.Context, page int) (items []T, next int, err error) {
		reply, err := list(ctx, tfe.ListOptions{PageNumber: page, PageSize: pageSize})
		if err != nil {
			return nil, 0, cause(err)
		}
		listed, pagination := open(reply)
		for _, item := range listed {
			items = append(items, convert(item))
		}
		if pagination != nil { // Some lists come without paging.
			next = pagination.NextPage
		}
		return items, next, nil
	}
}
