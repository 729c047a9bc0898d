package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

var noCodeFeature = PaidFeature{"no-code-modules", "no-code modules"}

// sameVariables ignores the order of the variables, but not that of their options, which people see in a menu.
func (m NoCodeModule) sameVariables(other NoCodeModule) bool {
	return len(m.Variables) == len(other.Variables) && !slices.ContainsFunc(m.Variables, func(v NoCodeVariable) bool {
		twin := other.variable(v.Name)
		return twin.Type != v.Type || !slices.Equal(twin.Options, v.Options)
	})
}

func (m NoCodeModule) variable(name string) NoCodeVariable {
	if at := slices.IndexFunc(m.Variables, func(v NoCodeVariable) bool { return v.Name == name }); at >= 0 {
		return m.Variables[at]
	}
	return NoCodeVariable{}
}

// body names the registry module each time, as go-tfe does.
func (m NoCodeModule) body(attributes noCodeAttributes) object[noCodeAttributes] {
	body := newObject(noCodeKind, attributes)
	body.Relationships = map[string]relationship{"registry-module": toOne(moduleKind, m.ModuleID)}
	return body
}

// variablesOver gives the IDs of the variables that exist, so that none is doubled whether a server replaces the list or merges it.
func (m NoCodeModule) variablesOver(current NoCodeModule) relationship {
	items := make([]object[noCodeVariableAttributes[string]], len(m.Variables))
	for i, v := range m.Variables {
		items[i] = newObject(variableOptionsKind, noCodeVariableAttributes[string]{v.Name, v.Type, append([]string{}, v.Options...)})
		items[i].ID = current.variable(v.Name).id
	}
	return relate(items)
}

// Create sets a registry module up once, when its version has arrived. A blank VersionPin is left to the server.
// The error is an *ExistsError if it is set up already. With any other error, a result that has an ID exists.
func (ns NoCodeModules) Create(ctx context.Context, wanted NoCodeModule) (NoCodeModule, error) {
	module, err := ns.awaitVersion(ctx, wanted)
	if err != nil {
		return NoCodeModule{}, err
	}
	body := wanted.body(noCodeAttributes{&wanted.Enabled, wanted.VersionPin})
	if len(wanted.Variables) > 0 {
		body.Relationships[variableOptionsKind] = wanted.variablesOver(NoCodeModule{})
	}
	id, err := createOnce(ctx, ns.client, creation[string]{
		key: "no-code " + wanted.ModuleID, lookFirst: true,
		create: func(ctx context.Context) (string, error) {
			got, err := writeObject[struct{}](ctx, ns.client, http.MethodPost, route("organizations", wanted.Organization, noCodeKind), body)
			return got.Data.ID, err
		},
		find: func(ctx context.Context) ([]string, error) {
			current, err := ns.client.RegistryModules().Get(ctx, module.RegistryEntry)
			return current.NoCodeModuleIDs, err
		},
		identify: func(id string) (string, time.Time) { return id, time.Time{} },
	})
	if err != nil {
		return NoCodeModule{}, ns.explain(ctx, err, wanted, module)
	}
	made, err := ns.Get(ctx, id)
	if err != nil {
		made, made.ID = wanted, id
	}
	return made, err
}

// Update sends what differs between prior and wanted, and returns the result. A blank VersionPin stays as it is.
func (ns NoCodeModules) Update(ctx context.Context, prior, wanted NoCodeModule) (NoCodeModule, error) {
	var (
		change noCodeAttributes
		module RegistryModule
	)
	if wanted.Enabled != prior.Enabled {
		change.Enabled = &wanted.Enabled
	}
	if wanted.VersionPin != prior.VersionPin {
		change.VersionPin = wanted.VersionPin
	}
	// Variables belong to a version, so the two are sent together.
	sendsVariables := !wanted.sameVariables(prior) || change.VersionPin != "" && len(wanted.Variables) > 0
	current, err := ns.Get(ctx, prior.ID)
	if err != nil || change == (noCodeAttributes{}) && !sendsVariables {
		return current, err
	}
	if change.VersionPin != "" {
		if module, err = ns.awaitVersion(ctx, wanted); err != nil {
			return current, err
		}
	}

	body := wanted.body(change)
	if sendsVariables {
		body.Attributes.VersionPin = cmp.Or(change.VersionPin, current.VersionPin)
		body.Relationships[variableOptionsKind] = wanted.variablesOver(current)
	}
	if err := writeData(ctx, ns.client, http.MethodPatch, route(noCodeKind, prior.ID), body); err != nil {
		return current, ns.explain(ctx, err, wanted, module)
	}
	return ns.Get(ctx, prior.ID)
}

func (ns NoCodeModules) explain(ctx context.Context, err error, wanted NoCodeModule, module RegistryModule) error {
	usable := module.UsableVersions()
	lacksPin := module.Registry == PrivateRegistry && wanted.VersionPin != "" && !slices.Contains(usable, wanted.VersionPin)
	if errors.Is(err, ErrInvalid) && lacksPin {
		err = fmt.Errorf("%w.\n\nCheck version_pin, which is %q. The module's usable versions are: %s",
			err, wanted.VersionPin, cmp.Or(strings.Join(usable, ", "), "none"))
	}
	return ns.client.ExplainPlan(ctx, err, wanted.Organization, noCodeFeature)
}

var errVersionOnItsWay = errors.New("the version has not arrived")

// awaitVersion waits for the pinned version, or without a pin for those that the registry is fetching. A server refuses a pin
// that comes too early, and drops the variables if it has no version. If none comes in time, the write that follows tells why.
func (ns NoCodeModules) awaitVersion(ctx context.Context, wanted NoCodeModule) (module RegistryModule, err error) {
	err = ns.client.retryWhile(ctx, func(err error) bool { return errors.Is(err, errVersionOnItsWay) }, func() (err error) {
		if module, err = ns.client.RegistryModules().Get(Polling(ctx), RegistryEntry{ID: wanted.ModuleID}); err != nil {
			return fmt.Errorf("reading the registry module %s: %w", wanted.ModuleID, err)
		}
		if module.Organization != "" && !strings.EqualFold(module.Organization, wanted.Organization) {
			return fmt.Errorf("the registry module %s is in the organization %q, not in %q. Set organization to match",
				module.ID, module.Organization, wanted.Organization)
		}
		return module.arrivalOf(wanted.VersionPin)
	})
	if errors.Is(err, errVersionOnItsWay) {
		err = nil
	}
	return module, err
}

func (m RegistryModule) arrivalOf(pin string) error {
	unfinished := func(v ModuleVersion) bool { return !v.usable() && !v.failed() }
	onItsWay := m.Repository != nil
	switch at := slices.IndexFunc(m.Versions, func(v ModuleVersion) bool { return v.Version == pin }); {
	case pin == "" || pin == "latest":
		onItsWay = onItsWay && (m.Status == string(tfe.RegistryModuleStatusPending) || slices.ContainsFunc(m.Versions, unfinished))
	case at >= 0 && m.Versions[at].failed():
		return fmt.Errorf("the registry could not publish version %s of %s: %s. Correct the module, or change version_pin",
			pin, m.ID, cmp.Or(m.Versions[at].Error, m.Versions[at].Status))
	case at >= 0:
		onItsWay = unfinished(m.Versions[at])
	}
	if onItsWay {
		return errVersionOnItsWay
	}
	return nil
}
