package api

import (
	"context"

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

// ByName finds the key of exactly that name. The list has no filter.
func (ns SSHKeys) ByName(ctx context.Context, organization, name string) (SSHKey, error) {
	keys := typedPages(
		func(ctx context.Context, page tfe.ListOptions) (*tfe.SSHKeyList, error) {
			return ns.client.tfe.SSHKeys.List(ctx, organization, &tfe.SSHKeyListOptions{ListOptions: page})
		},
		func(list *tfe.SSHKeyList) ([]*tfe.SSHKey, *tfe.Pagination) { return list.Items, list.Pagination },
		newSSHKey)
	key, err := findNamed(ctx, ns.client, nameSearch[SSHKey]{
		noun: "SSH key", organization: organization, name: name, candidates: keys.all(ctx),
		identify: func(k SSHKey) (string, string) { return k.ID, k.Name },
	})
	key.Organization = organization
	return key, err
}
