package api

import "context"

// SSHKey is all that the server shows of an SSH key.
type SSHKey struct {
	ID   string `json:"-"`
	Name string `json:"name"`
	// Organization is known only for a key that was found by name.
	Organization string `json:"-"`
}

func newSSHKey(data object[SSHKey]) SSHKey { return SSHKey{ID: data.ID, Name: data.Attributes.Name} }

// SSHKeys holds the calls for SSH keys.
type SSHKeys struct{ client *Client }

// SSHKeys returns those calls.
func (c *Client) SSHKeys() SSHKeys { return SSHKeys{c} }

// Get reads a key afresh.
func (ns SSHKeys) Get(ctx context.Context, id string) (SSHKey, error) {
	got, err := getObject[SSHKey](ctx, ns.client, route("ssh-keys", id), nil)
	return newSSHKey(got.Data), err
}

// ByName finds the key of exactly that name. The list has no filter.
func (ns SSHKeys) ByName(ctx context.Context, organization, name string) (SSHKey, error) {
	key, err := findNamed(ctx, ns.client, nameSearch[SSHKey]{
		noun: "SSH key", organization: organization, name: name,
		candidates: objects(ctx, ns.client, route("organizations", organization, "ssh-keys"), nil, newSSHKey),
		identify:   func(k SSHKey) (string, string) { return k.ID, k.Name },
	})
	key.Organization = organization
	return key, err
}
