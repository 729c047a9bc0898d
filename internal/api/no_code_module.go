package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
)

const (
	noCodeKind          = "no-code-modules"
	variableOptionsKind = "variable-options"
)

// NoCodeModule lets people make a workspace from a registry module without writing code.
type NoCodeModule struct {
	ID, Organization, ModuleID string
	Enabled                    bool
	VersionPin                 string
	Variables                  []NoCodeVariable
}

// NoCodeVariable limits an input variable to its Options. With none, any text will do.
type NoCodeVariable struct {
	Name, Type string
	Options    []string
	id         string
}

type noCodeAttributes struct {
	Enabled    *bool  `json:"enabled,omitempty"`
	VersionPin string `json:"version-pin,omitempty"`
}

// noCodeVariableAttributes has options of type O, since the web interface also stores numbers and booleans.
type noCodeVariableAttributes[O string | json.RawMessage] struct {
	Name    string `json:"variable-name"`
	Type    string `json:"variable-type"`
	Options []O    `json:"options"`
}

func newNoCodeModule(data object[noCodeAttributes], included []object[json.RawMessage]) (NoCodeModule, error) {
	module := NoCodeModule{
		ID: data.ID, Organization: data.Relationships["organization"].one().ID, ModuleID: data.Relationships["registry-module"].one().ID,
		Enabled: data.Attributes.Enabled != nil && *data.Attributes.Enabled, VersionPin: data.Attributes.VersionPin,
	}
	for _, item := range included {
		if item.Type != variableOptionsKind {
			continue
		}
		var attributes noCodeVariableAttributes[json.RawMessage]
		if err := json.Unmarshal(item.Attributes, &attributes); err != nil {
			return module, cause(err)
		}
		variable := NoCodeVariable{Name: attributes.Name, Type: attributes.Type, id: item.ID}
		for _, raw := range attributes.Options {
			text := string(raw)
			_ = json.Unmarshal(raw, &text) // What is no string stays as it is written.
			variable.Options = append(variable.Options, text)
		}
		module.Variables = append(module.Variables, variable)
	}
	return module, nil
}

// NoCodeModules holds the calls for no-code modules. They are our own documents, because go-tfe
// cannot send an empty list of variables, nor read options that are not strings.
type NoCodeModules struct{ client *Client }

// NoCodeModules returns those calls.
func (c *Client) NoCodeModules() NoCodeModules { return NoCodeModules{c} }

// Get reads a no-code module afresh.
func (ns NoCodeModules) Get(ctx context.Context, id string) (NoCodeModule, error) {
	got, err := getObject[noCodeAttributes](ctx, ns.client, route(noCodeKind, id), url.Values{"include": {variableOptionsKind}})
	if err != nil {
		return NoCodeModule{}, err
	}
	return newNoCodeModule(got.Data, got.Included)
}

// OfModule returns the ID of a registry module's no-code module.
func (ns NoCodeModules) OfModule(ctx context.Context, address RegistryAddress) (string, error) {
	module, err := ns.client.RegistryModules().Find(ctx, address)
	if err != nil {
		return "", err
	}
	if len(module.NoCodeModuleIDs) == 0 {
		return "", fmt.Errorf("the registry module %s is not set up for no-code provisioning", module.ID)
	}
	return module.NoCodeModuleIDs[0], nil
}

// Refresh reads a managed no-code module, of which only the ID need be known. The error is a *GoneError if it is deleted.
func (ns NoCodeModules) Refresh(ctx context.Context, known NoCodeModule) (NoCodeModule, error) {
	if ns.client.config.BulkRefresh && known.Organization != "" && len(known.Variables) == 0 {
		if listed, ok := noCodeModulesWithoutVariables(ns, known.Organization).fromSharedList(ctx, known.ID); ok {
			return listed, nil
		}
	}
	return ns.getOrGone(ctx, known)
}

// noCodeModulesWithoutVariables lists what comes with the list of registry modules.
// That lacks the variables, so it serves only where there are none.
func noCodeModulesWithoutVariables(ns NoCodeModules, organization string) collection[NoCodeModule] {
	path, query := route("organizations", organization, moduleKind), url.Values{"include": {noCodeKind}}
	return collection[NoCodeModule]{
		client: ns.client, plural: "no-code modules", parent: InOrganization(organization),
		idOf: func(module NoCodeModule) string { return module.ID },
		page: func(ctx context.Context, page int) (modules []NoCodeModule, next int, err error) {
			got, err := getPage[struct{}](ctx, ns.client, path, query, page)
			for _, item := range got.Included {
				data := object[noCodeAttributes]{ID: item.ID, Relationships: item.Relationships}
				variables := item.Relationships[variableOptionsKind].many()
				if item.Type != noCodeKind || variables == nil || len(variables) > 0 || json.Unmarshal(item.Attributes, &data.Attributes) != nil {
					continue
				}
				if module, err := newNoCodeModule(data, nil); err == nil && module.ModuleID != "" {
					modules = append(modules, module)
				}
			}
			return modules, got.Meta.Pagination.NextPage, err
		},
	}
}

// getOrGone asks the registry module, which knows its no-code modules whatever the token and the plan allow.
func (ns NoCodeModules) getOrGone(ctx context.Context, known NoCodeModule) (NoCodeModule, error) {
	found, err := ns.Get(ctx, known.ID)
	parent := InOrganization(known.Organization)
	if errors.Is(err, ErrNotFound) && known.ModuleID != "" {
		switch module, moduleErr := ns.client.RegistryModules().Get(ctx, RegistryEntry{ID: known.ModuleID}); {
		case moduleErr == nil && slices.Contains(module.NoCodeModuleIDs, known.ID):
			return found, fmt.Errorf("%s.\n\nIt is not taken as deleted, because the registry module %s still lists it",
				ns.client.ExplainPlan(ctx, err, known.Organization, noCodeFeature).Error(), known.ModuleID)
		case moduleErr == nil:
			parent = Parent{moduleKind, known.ModuleID}
		case !errors.Is(moduleErr, ErrNotFound):
			return found, moduleErr
		}
	}
	return found, ns.client.ConfirmGone(ctx, err, Key{noCodeKind, known.ID}, parent)
}

// Delete ends no-code provisioning, and leaves the registry module.
func (ns NoCodeModules) Delete(ctx context.Context, known NoCodeModule) error {
	err := cause(ns.client.tfe.RegistryNoCodeModules.Delete(ctx, known.ID))
	return ns.client.confirmDelete(err, Key{noCodeKind, known.ID}, func() error { return errorOf(ns.getOrGone(ctx, known)) })
}
