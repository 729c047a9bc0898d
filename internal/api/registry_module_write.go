package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// ModuleSettings is all that can be changed about a module.
type ModuleSettings struct {
	// Repository is nil for none. A blank DisplayIdentifier is left to the server.
	Repository *ModuleRepository
	Tests      ModuleTests
}

// Settings fills in what the server leaves out while it is at its default.
func (m RegistryModule) Settings() ModuleSettings {
	tests := *cmp.Or(m.Tests, &ModuleTests{})
	if tests.ExecutionMode != "agent" {
		tests.ExecutionMode, tests.AgentPoolID = "remote", ""
	}
	return ModuleSettings{m.Repository, tests}
}

type moduleChange struct {
	entryAttributes
	InitialVersion string                 `json:"initial-version,omitempty"`
	Repository     moduleRepositoryChange `json:"vcs-repo,omitzero"`
	Tests          *ModuleTests           `json:"test-config,omitempty"`
}

type moduleRepositoryChange struct {
	Identifier              string  `json:"identifier,omitempty"`
	DisplayIdentifier       string  `json:"display-identifier,omitempty"`
	OAuthTokenID            string  `json:"oauth-token-id,omitempty"`
	GitHubAppInstallationID string  `json:"github-app-installation-id,omitempty"`
	Branch                  string  `json:"branch,omitempty"`
	Tags                    *bool   `json:"tags,omitempty"`
	SourceDirectory         *string `json:"source-directory,omitempty"`
	TagPrefix               *string `json:"tag-prefix,omitempty"`
}

// SameConnection reports whether both reach one repository in one way.
func (r ModuleRepository) SameConnection(other ModuleRepository) bool {
	return strings.EqualFold(r.Identifier, other.Identifier) &&
		r.OAuthTokenID == other.OAuthTokenID && r.GitHubAppInstallationID == other.GitHubAppInstallationID
}

// changeFrom gives a new connection with all its settings, since the server may start afresh with it.
func (r ModuleRepository) changeFrom(prior ModuleRepository) (change moduleRepositoryChange) {
	connects := !r.SameConnection(prior) || r.DisplayIdentifier != "" && !strings.EqualFold(r.DisplayIdentifier, prior.DisplayIdentifier)
	if connects {
		change.Identifier, change.DisplayIdentifier = r.Identifier, r.DisplayIdentifier
		change.OAuthTokenID, change.GitHubAppInstallationID = r.OAuthTokenID, r.GitHubAppInstallationID
	}
	if connects || r.Branch != prior.Branch {
		change.Branch, change.Tags = r.Branch, new(r.Branch == "")
	}
	if connects && r.SourceDirectory != "" || r.SourceDirectory != prior.SourceDirectory {
		change.SourceDirectory = &r.SourceDirectory
	}
	if connects && r.TagPrefix != "" || r.TagPrefix != prior.TagPrefix {
		change.TagPrefix = &r.TagPrefix
	}
	return change
}

// Create adds a module once. The error is an *ExistsError if the address is taken. With any other error, a module that has an ID exists.
func (ns RegistryModules) Create(
	ctx context.Context, address RegistryAddress, settings ModuleSettings, initialVersion string,
) (RegistryModule, error) {
	path := route("organizations", address.Organization, moduleKind)
	body := moduleChange{entryAttributes: entryAttributes{Name: address.Name, Provider: address.Provider}}
	switch repository := settings.Repository; {
	case repository != nil:
		path, body.Repository = path+"/vcs", repository.changeFrom(ModuleRepository{})
		body.Repository.DisplayIdentifier = cmp.Or(repository.DisplayIdentifier, repository.Identifier)
		if repository.Branch != "" {
			body.InitialVersion, body.Tests = initialVersion, &settings.Tests
		}
	case address.Registry == PublicRegistry:
		body.Registry, body.Namespace = address.Registry, address.Namespace
	default:
		body.Registry = address.Registry
	}
	made, err := ns.create(ctx, address, func(ctx context.Context) (RegistryModule, error) {
		return ns.write(ctx, http.MethodPost, path, body)
	})
	if err != nil {
		return made, err
	}

	// A module can answer 404 for a while after it is published.
	if err := ns.client.retryWhile(ctx, func(err error) bool { return errors.Is(err, ErrNotFound) }, func() error {
		return errorOf(ns.Get(ctx, made.RegistryEntry))
	}); err != nil {
		return made, err
	}
	return ns.ensureTests(ctx, made, settings.Tests)
}

// Update sends what differs between prior and wanted, and returns the result.
func (ns RegistryModules) Update(ctx context.Context, known RegistryEntry, prior, wanted ModuleSettings) (RegistryModule, error) {
	var change moduleChange
	current, err := ns.Get(ctx, known)
	switch {
	case err != nil:
		return RegistryModule{}, err
	case wanted.Repository == nil && current.Repository != nil:
		return current, fmt.Errorf("it is published from the repository %s, and the API cannot disconnect a module. "+
			"Give that repository in vcs_repo, or delete the module first", current.Repository.Identifier)
	case wanted.Repository == nil:
	case current.Repository == nil || prior.Repository == nil:
		// Deleting its VCS connection, perhaps in this very apply, takes the repository from a module.
		change.Repository = wanted.Repository.changeFrom(ModuleRepository{})
	default:
		change.Repository = wanted.Repository.changeFrom(*prior.Repository)
	}
	if wanted.Tests != prior.Tests {
		change.Tests = &wanted.Tests
	}
	if change == (moduleChange{}) {
		return current, nil
	}

	updated, err := ns.write(ctx, http.MethodPatch, current.path(moduleKind), change)
	if current.Repository == nil && wanted.Repository != nil && errors.Is(err, ErrInvalid) {
		err = fmt.Errorf("%w.\n\nThe module has no repository at present. If this server cannot give it one, replace the module (-replace), "+
			"which deletes its %d versions", err, len(current.Versions))
	}
	if err != nil {
		return RegistryModule{}, err
	}
	return ns.ensureTests(ctx, updated, wanted.Tests)
}

// ensureTests is for a server that ignores or resets the tests in a request that sets the repository.
func (ns RegistryModules) ensureTests(ctx context.Context, module RegistryModule, wanted ModuleTests) (RegistryModule, error) {
	if module.Settings().Tests == wanted {
		return module, nil
	}
	updated, err := ns.write(ctx, http.MethodPatch, module.path(moduleKind), moduleChange{Tests: &wanted})
	if err != nil {
		return module, err
	}
	return updated, nil
}

func (ns RegistryModules) write(ctx context.Context, method, path string, body moduleChange) (RegistryModule, error) {
	got, err := writeObject[moduleAttributes](ctx, ns.client, method, path, newObject(moduleKind, body))
	return newRegistryModule(got.Data), err
}
