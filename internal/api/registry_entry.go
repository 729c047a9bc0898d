package api

import (
	"cmp"
	"context"
	"strings"
	"time"
)

// The registries that an entry can belong to. A public entry only points to the public registry.
const (
	PrivateRegistry = "private"
	PublicRegistry  = "public"
)

// RegistryAddress names a module, or a provider if Provider is blank.
type RegistryAddress struct{ Organization, Registry, Namespace, Name, Provider string }

// Key is equal for the addresses that the server takes for the same.
func (a RegistryAddress) Key() string { return strings.ToLower(a.path("")) }

func (a RegistryAddress) path(kind string) string {
	segments := []string{"organizations", a.Organization, kind, a.Registry, a.Namespace, a.Name}
	if a.Provider != "" {
		segments = append(segments, a.Provider)
	}
	return route(segments...)
}

// RegistryEntry is what a module and a provider have in common. To name one in a call, give its ID, and its address if that is known.
type RegistryEntry struct {
	ID string
	RegistryAddress
	CreatedAt, UpdatedAt string
}

func (e RegistryEntry) entry() RegistryEntry { return e }

type entryAttributes struct {
	Registry  string `json:"registry-name,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	Provider  string `json:"provider,omitempty"`
	CreatedAt string `json:"created-at,omitempty"`
	UpdatedAt string `json:"updated-at,omitempty"`
}

func (a entryAttributes) toEntry(id string, related map[string]relationship) RegistryEntry {
	organization := related["organization"].one().ID
	return RegistryEntry{id, RegistryAddress{
		organization, cmp.Or(a.Registry, PrivateRegistry), cmp.Or(a.Namespace, organization), a.Name, a.Provider,
	}, a.CreatedAt, a.UpdatedAt}
}

// catalog holds the calls that modules and providers share. The API addresses both by name, so it is up
// to the client to notice that a name now belongs to another object. A is the attributes of a reply.
type catalog[A any, T interface{ entry() RegistryEntry }] struct {
	client       *Client
	kind, plural string
	convert      func(object[A]) T
	remove       func(context.Context, RegistryAddress) error
}

func (cat catalog[A, T]) read(ctx context.Context, path string) (T, error) {
	got, err := getObject[A](ctx, cat.client, path, nil)
	return cat.convert(got.Data), err
}

func (cat catalog[A, T]) of(known RegistryEntry) collection[T] {
	return collection[T]{
		client: cat.client, kind: cat.kind, plural: cat.plural, parent: InOrganization(known.Organization), needsOwnPermission: true,
		get:    func(ctx context.Context, _ string) (T, error) { return cat.Get(ctx, known) },
		remove: func(ctx context.Context, _ string) error { return cat.remove(ctx, known.RegistryAddress) },
		page:   objectPages(cat.client, route("organizations", known.Organization, cat.kind), nil, cat.convert),
		idOf:   func(item T) string { return item.entry().ID },
	}
}

// Get reads an entry afresh. It prefers the address, since only that way is documented.
func (cat catalog[A, T]) Get(ctx context.Context, known RegistryEntry) (none T, _ error) {
	if known.Name == "" {
		return cat.read(ctx, route(cat.kind, known.ID))
	}
	item, err := cat.read(ctx, known.path(cat.kind))
	if id := item.entry().ID; err == nil && id != known.ID {
		return none, &Error{Kind: ErrNotFound, Reason: "the name of " + known.ID + " now belongs to " + id}
	}
	return item, err
}

// Find returns the entry at an address. Lookups share the organization's list.
func (cat catalog[A, T]) Find(ctx context.Context, address RegistryAddress) (T, error) {
	if cat.client.config.BulkRefresh {
		byAddress := cat.of(RegistryEntry{RegistryAddress: address})
		byAddress.plural += " by address"
		byAddress.idOf = func(item T) string { return item.entry().Key() }
		if item, ok := byAddress.fromSharedList(ctx, address.Key()); ok {
			return item, nil
		}
	}
	return cat.read(ctx, address.path(cat.kind))
}

// Refresh reads a managed entry. The error is a *GoneError if it is deleted.
func (cat catalog[A, T]) Refresh(ctx context.Context, known RegistryEntry) (T, error) {
	return cat.of(known).refresh(ctx, known.ID)
}

// Delete deletes an entry with all its versions, and never a successor of the same name.
func (cat catalog[A, T]) Delete(ctx context.Context, known RegistryEntry) error {
	entries := cat.of(known)
	if _, err := entries.getOrGone(ctx, known.ID); IsGone(err) {
		return nil
	} else if err != nil {
		return err
	}
	return entries.delete(ctx, known.ID)
}

var registryFeature = PaidFeature{"private-module-registry", "modules and providers in a private registry"}

func (cat catalog[A, T]) create(ctx context.Context, address RegistryAddress, post func(context.Context) (T, error)) (T, error) {
	made, err := createOnce(ctx, cat.client, creation[T]{
		key: cat.kind + " " + address.Key(), create: post,
		find: func(ctx context.Context) ([]T, error) { return asList(cat.read(ctx, address.path(cat.kind))) },
		identify: func(item T) (string, time.Time) {
			createdAt, _ := time.Parse(time.RFC3339, item.entry().CreatedAt) // Zero stands for an unknown age.
			return item.entry().ID, createdAt
		},
	})
	return made, cat.client.ExplainPlan(ctx, err, address.Organization, registryFeature)
}
