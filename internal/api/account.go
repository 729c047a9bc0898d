package api

import "context"

// Account is who the provider's token stands for.
type Account struct {
	// ID is that of a user, who for a team's or an organization's token is a service account.
	ID             string `json:"-"`
	Username       string `json:"username"`
	Email          string `json:"email"`
	AvatarURL      string `json:"avatar-url"`
	ServiceAccount bool   `json:"is-service-account"`
	TwoFactor      struct {
		Enabled bool `json:"enabled"`
	} `json:"two-factor"`
	// Principal is the user, team or organization whose token it is. It is blank where the server does not say.
	Principal Reference `json:"-"`
}

// Account reads the token's own account, once for each operation.
// It uses our own document: go-tfe drops the principal.
func (c *Client) Account(ctx context.Context) (Account, error) {
	return readOnce(ctx, c, "account", func() (Account, error) {
		got, err := getObject[Account](ctx, c, route("account", "details"), nil)
		account := got.Data.Attributes
		account.ID, account.Principal = got.Data.ID, got.Data.Relationships["authenticated-resource"].one()
		return account, err
	})
}
