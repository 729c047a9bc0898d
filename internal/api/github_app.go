package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	tfe "github.com/hashicorp/go-tfe"
)

// GitHubAppInstallation is the GitHub App as it is installed in one GitHub account.
type GitHubAppInstallation struct {
	ID, Name string
	// Number is the ID by which GitHub knows it.
	Number int64
}

func newGitHubAppInstallation(reply *tfe.GHAInstallation) (installation GitHubAppInstallation) {
	if reply.ID != nil {
		installation.ID = *reply.ID
	}
	if reply.Name != nil {
		installation.Name = *reply.Name
	}
	if reply.InstallationID != nil {
		installation.Number = int64(*reply.InstallationID)
	}
	return installation
}

// FindGitHubAppInstallation matches a name in any letter case, as GitHub does. A blank name or a zero number matches any.
func (c *Client) FindGitHubAppInstallation(ctx context.Context, name string, number int64) (GitHubAppInstallation, error) {
	all, err := readOnceIfBulk(ctx, c, "GitHub App installations", func() ([]GitHubAppInstallation, error) {
		return Collect(c.GitHubAppInstallations(ctx))
	})
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrForbidden) || errors.Is(err, ErrInvalid) {
		err = fmt.Errorf("%w.\n\nOnly a user's token can list installations, and that user must have authorized the GitHub App "+
			"in their account settings. With the token of a team or an organization, use a VCS connection (hcptf_oauth_client)", err)
	}
	if err != nil {
		return GitHubAppInstallation{}, err
	}
	var seen []string
	for _, installation := range all {
		if (name == "" || strings.EqualFold(name, installation.Name)) && (number == 0 || number == installation.Number) {
			return installation, nil
		}
		seen = append(seen, fmt.Sprintf("%q (%d)", installation.Name, installation.Number))
	}
	return GitHubAppInstallation{}, &Error{
		Kind: ErrNotFound, Reason: "no installation matches. The token's user can see " + cmp.Or(abridgeNames(seen), "none"),
	}
}
