// Package vcs serves VCS connections: OAuth clients, their tokens, and a GitHub App installation. It contacts no provider.
package vcs

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// account is the name of everything that the sandbox starts with, and of the user behind each token.
const account = "sandbox"

// Connections holds the domain's objects.
type Connections struct {
	*core.Service
	clients      kernel.Table[client]
	tokens       kernel.Table[token]
	orgClients   *kernel.Index[*core.Organization, client]
	orgTokens    *kernel.Index[*core.Organization, token]
	clientTokens *kernel.Index[*client, token]
	installation installation
}

// Register adds the domain.
func Register(base *core.Service) *Connections {
	s := &Connections{Service: base, installation: installation{kernel.NewID("ghain")}}
	s.registerClients()
	s.registerTokens()
	s.registerInstallations()
	s.ProvideConnections(s.findConnection)
	return s
}

func (s *Connections) findConnection(link core.VCSLink) core.Connection {
	if t := s.tokens.Get(link.OAuthTokenID); t != nil {
		return t
	}
	if link.InstallationID == s.installation.id {
		return s.installation
	}
	return nil
}

// checkReader admits those who manage connections, and those who can connect something and so must be able to find one.
func (s *Connections) checkReader(c *kernel.Call, org *core.Organization) error {
	createsIn := func(p *core.Project) bool { return c.May(rights.CreateWorkspaces, p) }
	if s.AdministersAWorkspace(c, org) || slices.ContainsFunc(s.OrgProjects.Of(org), createsIn) {
		return nil
	}
	return c.Demand(rights.ManageVCS|rights.ManagePolicies|rights.ManageModules, org)
}
