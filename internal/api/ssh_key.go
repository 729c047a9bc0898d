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

// SSHKey reads a key afresh.
func (c *Client) SSHKey(ctx context.Context, id string) (SSHKey, error) {
	got, err := getObject[SSHKey](ctx, c, route("ssh-keys", id), nil)
	return newSSHKey(got.Data), err
}

// SSHKeyByName finds the key of exactly that name. The list has no filter.
func (c *Client) SSHKeyByName(ctx context.Context, organization, name string) (SSHKey, error) {
	key, err := findNamed(ctx, c, nameSearch[SSHKey]{
		noun: "SSH key", organization: organization, name: name,
		candidates: objects(ctx, c, route("organizations", organization, "ssh-keys"), nil, newSSHKey),
		identify:   func(k SSHKey) (string, string) { return k.ID, k.Name },
	})
	key.Organization = organization
	return key, err
}
