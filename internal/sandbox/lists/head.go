package lists

// Head returns the first item, or nil if there is none.
func Head[T any](items []*T) *T {
	if len(items) == 0 {
		return nil
	}
	return items[0]
}
