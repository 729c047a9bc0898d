package api

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// SSHKey is all that the server shows of an SSH key.
type SSHKey struct {
	ID, Name string
	// Organization is known only for a key that was found by name.
	Organization string
}

func newSSHKey(reply *tfe.SSHKey) SSHKey { return SSHKey{ID: reply.ID, Name: reply.Name} }

// SSHKeys holds the calls for SSH keys.
type SSHKeys struct{ client *Client }

// SSHKeys returns those calls.
func (c *Client) SSHKeys() SSHKeys { return SSHKeys{c} }

// Get reads a key afresh.
func (ns SSHKeys) Get(ctx context.Context, id string) (SSHKey, error) {
	reply, err := ns.client.tfe.SSHKeys.Read(ctx, id)
	return typed(reply, err, newSSHKey)
}

func sshKeysIn(ns SSHKeys, organization string) collection[SSHKey] {
	calls := ns.client.tfe.SSHKeys
	return collection[SSHKey]{
		client: ns.client, kind: "ssh-keys", plural: "SSH keys", parent: InOrganization(organization), needsOwnPermission: true,
		get: ns.Get, remove: calls.Delete,
		page: typedPages(
			func(ctx context.Context, page tfe.ListOptions) (*tfe.SSHKeyList, error) {
				return calls.List(ctx, organization, &tfe.SSHKeyListOptions{ListOptions: page})
			},
			func(list *tfe.SSHKeyList) ([]*tfe.SSHKey, *tfe.Pagination) { return list.Items, list.Pagination },
			newSSHKey),
		idOf: func(k SSHKey) string { return k.ID },
	}
}

// explainSSHKeyRefusal names the usual cause, which the server's 404 does not.
func explainSSHKeyRefusal(err error) error {
	if StatusOf(err) != http.StatusNotFound {
		return err
	}
	return fmt.Errorf("%w.\n\nSSH keys need the token of a user or a team that may manage VCS settings. "+
		"An organization's token is refused", err)
}

// ByName finds the key of exactly that name. The list has no filter.
func (ns SSHKeys) ByName(ctx context.Context, organization, name string) (SSHKey, error) {
	key, err := findNamed(ctx, ns.client, nameSearch[SSHKey]{
		noun: "SSH key", organization: organization, name: name, candidates: sshKeysIn(ns, organization).list(ctx),
		identify: func(k SSHKey) (string, string) { return k.ID, k.Name },
	})
	key.Organization = organization
	return key, explainSSHKeyRefusal(err)
}

// Named lists afresh the keys of a name, which the server does not keep unique.
func (ns SSHKeys) Named(ctx context.Context, organization, name string) ([]SSHKey, error) {
	keys, err := sshKeysIn(ns, organization).matching(ctx, func(k SSHKey) bool { return k.Name == name })
	return keys, explainSSHKeyRefusal(err)
}

// IsIn reports whether the organization has the key. A key does not say whose it is.
func (ns SSHKeys) IsIn(ctx context.Context, organization, id string) (bool, error) {
	keys, err := readOnceIfBulk(ctx, ns.client, "all SSH keys in "+organization, func() ([]SSHKey, error) {
		return Collect(sshKeysIn(ns, organization).list(ctx))
	})
	return slices.ContainsFunc(keys, func(k SSHKey) bool { return k.ID == id }), explainSSHKeyRefusal(err)
}

// Refresh reads a managed key. The error is a *GoneError if it is deleted.
func (ns SSHKeys) Refresh(ctx context.Context, organization, id string) (SSHKey, error) {
	return sshKeysIn(ns, organization).refresh(ctx, id)
}

// Create stores a key once, beside any others of its name.
func (ns SSHKeys) Create(ctx context.Context, organization, name, text string) (SSHKey, error) {
	return createOnce(WithSecrets(ctx, text), ns.client, creation[SSHKey]{
		key: strings.ToLower("SSH key " + organization + "/" + name), lookFirst: true, allowsDuplicates: true,
		create: func(ctx context.Context) (SSHKey, error) {
			reply, err := ns.client.tfe.SSHKeys.Create(ctx, organization, tfe.SSHKeyCreateOptions{Name: &name, Value: &text})
			key, err := typed(reply, err, newSSHKey)
			return key, explainSSHKeyRefusal(err)
		},
		find:     func(ctx context.Context) ([]SSHKey, error) { return ns.Named(ctx, organization, name) },
		identify: func(k SSHKey) (string, time.Time) { return k.ID, time.Time{} },
	})
}

// Rename makes the only change that the server allows.
func (ns SSHKeys) Rename(ctx context.Context, id, name string) (SSHKey, error) {
	reply, err := ns.client.tfe.SSHKeys.Update(ctx, id, tfe.SSHKeyUpdateOptions{Name: &name})
	key, err := typed(reply, err, newSSHKey)
	return key, explainSSHKeyRefusal(err)
}

// Dependents finds the workspaces that fetch modules with the key.
func (ns SSHKeys) Dependents(ctx context.Context, organization, id string) Dependents {
	return ns.client.findDependents(ctx, organization, func(d dependent) bool { return d.sshKeyID == id }, "workspaces")
}

// Delete deletes a key, which takes it from the workspaces that use it.
func (ns SSHKeys) Delete(ctx context.Context, organization, id string) error {
	return sshKeysIn(ns, organization).delete(ctx, id)
}
