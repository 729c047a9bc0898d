package api

import (
	"context"
	"net/http"

	tfe "github.com/hashicorp/go-tfe"
)

const providerKind = "registry-providers"

// RegistryProviders holds the calls for providers. Their documents are our own, so that they share the code of modules.
type RegistryProviders struct {
	catalog[entryAttributes, RegistryEntry]
}

// RegistryProviders returns those calls.
func (c *Client) RegistryProviders() RegistryProviders {
	return RegistryProviders{catalog[entryAttributes, RegistryEntry]{
		client: c, kind: providerKind, plural: "registry providers",
		convert: func(data object[entryAttributes]) RegistryEntry {
			return data.Attributes.toEntry(data.ID, data.Relationships)
		},
		remove: func(ctx context.Context, address RegistryAddress) error {
			return c.tfe.RegistryProviders.Delete(ctx, registryProviderID(address))
		},
	}}
}

func registryProviderID(a RegistryAddress) tfe.RegistryProviderID {
	return tfe.RegistryProviderID{
		OrganizationName: a.Organization, RegistryName: tfe.RegistryName(a.Registry), Namespace: a.Namespace, Name: a.Name,
	}
}

// Create adds a provider once. The error is an *ExistsError if the address is taken.
func (ns RegistryProviders) Create(ctx context.Context, address RegistryAddress) (RegistryEntry, error) {
	path := route("organizations", address.Organization, providerKind)
	body := newObject(providerKind, entryAttributes{Registry: address.Registry, Namespace: address.Namespace, Name: address.Name})
	return ns.create(ctx, address, func(ctx context.Context) (RegistryEntry, error) {
		got, err := writeObject[entryAttributes](ctx, ns.client, http.MethodPost, path, body)
		return ns.convert(got.Data), err
	})
}

// Versions lists the version numbers of a private provider.
func (ns RegistryProviders) Versions(ctx context.Context, address RegistryAddress) ([]string, error) {
	return Collect(typedPages(
		func(ctx context.Context, page tfe.ListOptions) (*tfe.RegistryProviderVersionList, error) {
			return ns.client.tfe.RegistryProviderVersions.List(ctx, registryProviderID(address),
				&tfe.RegistryProviderVersionListOptions{ListOptions: page})
		},
		func(list *tfe.RegistryProviderVersionList) ([]*tfe.RegistryProviderVersion, *tfe.Pagination) {
			return list.Items, list.Pagination
		},
		func(version *tfe.RegistryProviderVersion) string { return version.Version },
	).all(ctx))
}
