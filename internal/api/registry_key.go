package api

import (
	"context"
	"strings"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// GPGKey is a public key that verifies the releases of private providers.
type GPGKey struct {
	Organization, KeyID, Armor string
	CreatedAt, UpdatedAt       time.Time
}

func newGPGKey(reply *tfe.GPGKey) GPGKey {
	return GPGKey{reply.Namespace, reply.KeyID, reply.AsciiArmor, reply.CreatedAt, reply.UpdatedAt}
}

// uniqueKeyID tells apart the copies of one key in several organizations. Errors give it as the key's ID.
func uniqueKeyID(organization, keyID string) string {
	return strings.ToLower(organization) + "/" + keyID
}

// GPGKeys holds the calls for the keys of an organization's registry.
type GPGKeys struct{ client *Client }

// GPGKeys returns those calls.
func (c *Client) GPGKeys() GPGKeys { return GPGKeys{c} }

func gpgKeyID(organization, keyID string) tfe.GPGKeyID {
	return tfe.GPGKeyID{RegistryName: tfe.PrivateRegistry, Namespace: organization, KeyID: keyID}
}

func gpgKeysAround(ns GPGKeys, organization, keyID string) collection[GPGKey] {
	calls := ns.client.tfe.GPGKeys
	return collection[GPGKey]{
		client: ns.client, kind: "gpg-keys", plural: "GPG keys", parent: InOrganization(organization), needsOwnPermission: true,
		get:    func(ctx context.Context, _ string) (GPGKey, error) { return ns.Get(ctx, organization, keyID) },
		remove: func(ctx context.Context, _ string) error { return calls.Delete(ctx, gpgKeyID(organization, keyID)) },
		page: typedPages(
			func(ctx context.Context, page tfe.ListOptions) (*tfe.GPGKeyList, error) {
				return calls.ListPrivate(ctx, tfe.GPGKeyListOptions{ListOptions: page, Namespaces: []string{organization}})
			},
			func(list *tfe.GPGKeyList) ([]*tfe.GPGKey, *tfe.Pagination) { return list.Items, list.Pagination },
			newGPGKey),
		idOf: func(key GPGKey) string { return uniqueKeyID(key.Organization, key.KeyID) },
	}
}

// Get reads a key afresh.
func (ns GPGKeys) Get(ctx context.Context, organization, keyID string) (GPGKey, error) {
	reply, err := ns.client.tfe.GPGKeys.Read(ctx, gpgKeyID(organization, keyID))
	return typed(reply, err, newGPGKey)
}

// Refresh reads a managed key. The error is a *GoneError if it is deleted.
func (ns GPGKeys) Refresh(ctx context.Context, organization, keyID string) (GPGKey, error) {
	return gpgKeysAround(ns, organization, keyID).refresh(ctx, uniqueKeyID(organization, keyID))
}

// Create adds the key in armor, whose ID is keyID, once. The error is an *ExistsError if the organization has it.
func (ns GPGKeys) Create(ctx context.Context, organization, keyID, armor string) (GPGKey, error) {
	made, err := createOnce(ctx, ns.client, creation[GPGKey]{
		// A key's age is given in whole seconds, which cannot tell whose it is.
		key: "key " + uniqueKeyID(organization, keyID), lookFirst: true,
		create: func(ctx context.Context) (GPGKey, error) {
			reply, err := ns.client.tfe.GPGKeys.Create(ctx, tfe.PrivateRegistry, tfe.GPGKeyCreateOptions{Namespace: organization, AsciiArmor: armor})
			return typed(reply, err, newGPGKey)
		},
		find: func(ctx context.Context) ([]GPGKey, error) { return asList(ns.Get(ctx, organization, keyID)) },
		identify: func(key GPGKey) (string, time.Time) {
			if key.KeyID == "" {
				return "", time.Time{}
			}
			return uniqueKeyID(organization, key.KeyID), time.Time{}
		},
	})
	return made, ns.client.ExplainPlan(ctx, err, organization, registryFeature)
}

// Delete deletes a key.
func (ns GPGKeys) Delete(ctx context.Context, organization, keyID string) error {
	return gpgKeysAround(ns, organization, keyID).delete(ctx, uniqueKeyID(organization, keyID))
}
