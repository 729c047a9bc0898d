package api

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	tfe "github.com/hashicorp/go-tfe"
)

const moduleKind = "registry-modules"

// RegistryModule is a module for one provider.
type RegistryModule struct {
	RegistryEntry
	moduleDetails
	NoCodeModuleIDs []string
}

type moduleDetails struct {
	Status              string            `json:"status"`
	PublishingMechanism string            `json:"publishing-mechanism"`
	NoCode              bool              `json:"no-code"`
	Repository          *ModuleRepository `json:"vcs-repo"`
	Tests               *ModuleTests      `json:"test-config"`
	Versions            []ModuleVersion   `json:"version-statuses"`
	Permissions         struct {
		CanDelete bool `json:"can-delete"`
		CanResync bool `json:"can-resync"`
		CanRetry  bool `json:"can-retry"`
	} `json:"permissions"`
}

// ModuleRepository is where a module's versions come from: its tags, unless it has a Branch.
type ModuleRepository struct {
	Identifier              string `json:"identifier"`
	DisplayIdentifier       string `json:"display-identifier"`
	OAuthTokenID            string `json:"oauth-token-id"`
	GitHubAppInstallationID string `json:"github-app-installation-id"`
	Branch                  string `json:"branch"`
	SourceDirectory         string `json:"source-directory"`
	TagPrefix               string `json:"tag-prefix"`

	// The rest cannot be set.
	IngressSubmodules bool   `json:"ingress-submodules"`
	HTTPURL           string `json:"repository-http-url"`
	ServiceProvider   string `json:"service-provider"`
	TagsRegex         string `json:"tags-regex"`
	WebhookURL        string `json:"webhook-url"`
}

// ModuleTests is whether and where a module's tests run.
type ModuleTests struct {
	Enabled       bool   `json:"tests-enabled"`
	ExecutionMode string `json:"agent-execution-mode,omitempty"`
	AgentPoolID   string `json:"agent-pool-id,omitempty"`
}

// ModuleVersion is one version, and how far the registry has got with it.
type ModuleVersion struct {
	Version string `json:"version"`
	Status  string `json:"status"`
	Error   string `json:"error"`
}

func (v ModuleVersion) usable() bool { return v.Status == string(tfe.RegistryModuleVersionStatusOk) }

func (v ModuleVersion) failed() bool { return strings.HasSuffix(v.Status, "_failed") }

// UsableVersions lists the versions that can be installed.
func (m RegistryModule) UsableVersions() (numbers []string) {
	for _, version := range m.Versions {
		if version.usable() {
			numbers = append(numbers, version.Version)
		}
	}
	return numbers
}

type moduleAttributes struct {
	entryAttributes
	moduleDetails
}

func newRegistryModule(data object[moduleAttributes]) RegistryModule {
	module := RegistryModule{
		data.Attributes.toEntry(data.ID, data.Relationships), data.Attributes.moduleDetails, data.Relationships[noCodeKind].ids(),
	}
	switch repository := module.Repository; {
	case repository == nil:
	case repository.Identifier == "":
		module.Repository = nil
	case module.PublishingMechanism == string(tfe.PublishingMechanismTag):
		repository.Branch = "" // Whatever the server remembers of an earlier one.
	}
	return module
}

// ModuleSource is what a module block gives as its source.
func (c *Client) ModuleSource(address RegistryAddress) string {
	source := address.Namespace + "/" + address.Name + "/" + address.Provider
	if address.Registry == PrivateRegistry {
		return c.Hostname() + "/" + source
	}
	return source
}

// RegistryModules holds the calls for modules. They are our own documents, because go-tfe cannot change
// a module's connection, sends tag bindings with each update, and publishes from tags on a deprecated path.
type RegistryModules struct {
	catalog[moduleAttributes, RegistryModule]
}

// RegistryModules returns those calls.
func (c *Client) RegistryModules() RegistryModules {
	ns := RegistryModules{catalog[moduleAttributes, RegistryModule]{
		client: c, kind: moduleKind, plural: "registry modules", convert: newRegistryModule,
	}}
	ns.remove = ns.removeOneProvider
	return ns
}

// removeOneProvider leaves the modules of the same name for other providers alone.
func (ns RegistryModules) removeOneProvider(ctx context.Context, address RegistryAddress) error {
	calls, id := ns.client.tfe.RegistryModules, tfe.RegistryModuleID{
		Organization: address.Organization, RegistryName: tfe.RegistryName(address.Registry),
		Namespace: address.Namespace, Name: address.Name, Provider: address.Provider,
	}
	err := calls.DeleteProvider(ctx, id)
	if address.Registry != PublicRegistry || !errors.Is(err, ErrNotFound) {
		return err
	}

	// By the documentation, a public module can be deleted only for all its providers at once.
	others, listErr := ns.of(RegistryEntry{RegistryAddress: address}).matching(ctx, func(m RegistryModule) bool {
		sibling := address
		sibling.Provider = m.Provider
		return m.Key() == sibling.Key() && m.Key() != address.Key()
	})
	switch {
	case listErr != nil:
		return err
	case len(others) > 0:
		// A *url.Error, so that cause passes it on as it is.
		return &url.Error{Err: fmt.Errorf("the server refused to delete it for the provider %s alone, and deleting it by name would take "+
			"the one for %s with it. Remove it in the web interface. The attempt ended with: %s",
			address.Provider, others[0].Provider, cause(err).Error())}
	}
	return calls.DeleteByName(ctx, id)
}
