package core

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// Owned is embedded by whatever belongs to an organization.
type Owned struct{ Org *Organization }

// Organization returns the owner.
func (o Owned) Organization() *Organization { return o.Org }

// Member is an object that belongs to an organization.
type Member interface {
	jsonapi.Keyed
	Organization() *Organization
}

// resolveLinked looks up the listed objects within one organization, without repeats.
func resolveLinked[T Member](items []jsonapi.Payload[struct{}], org *Organization, t *kernel.Table[T]) ([]*T, error) {
	var objects []*T
	seen := map[*T]bool{}
	for _, item := range items {
		object := t.Get(item.ID)
		if object == nil || (*object).Organization() != org {
			return nil, jsonapi.Unprocessable(fmt.Sprintf("Could not find %s with ID %q", item.Type, item.ID))
		}
		if !seen[object] {
			seen[object] = true
			objects = append(objects, object)
		}
	}
	return objects, nil
}

// ReplaceLinked overwrites target when the request names the relationship.
func ReplaceLinked[T Member](target *[]*T, l jsonapi.Linkages, name, kind string, org *Organization, t *kernel.Table[T]) error {
	items, err := jsonapi.LinkedMany[struct{}](l, name, kind)
	if err != nil || !l.Has(name) {
		return err
	}
	*target, err = resolveLinked(items, org, t)
	return err
}

// EditMembers serves a relationship route: POST adds, DELETE removes and PATCH replaces.
func EditMembers[T Member](c *kernel.Call, current []*T, kind string, org *Organization, t *kernel.Table[T]) ([]*T, error) {
	items, err := kernel.DecodeMany[struct{}](c, kind)
	if err != nil {
		return nil, err
	}
	named, err := resolveLinked(items, org, t)
	if err != nil || c.Method == http.MethodPatch {
		return named, err
	}
	if c.Method == http.MethodDelete {
		return lists.Filter(current, func(o *T) bool { return !slices.Contains(named, o) }), nil
	}
	return slices.Concat(current, lists.Filter(named, func(o *T) bool { return !slices.Contains(current, o) })), nil
}

// Orders holds a comparison for each value that a list's sort parameter takes.
type Orders[T any] map[string]func(a, b *T) int

// SortAsAsked sorts in place by the request's sort parameter, which a leading hyphen reverses. An unknown one changes nothing.
func SortAsAsked[T any](c *kernel.Call, objects []*T, orders Orders[T]) {
	name, descending := strings.CutPrefix(c.Query.Get("sort"), "-")
	if compare := orders[name]; compare != nil {
		slices.SortStableFunc(objects, compare)
		if descending {
			slices.Reverse(objects)
		}
	}
}
