package export

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

const (
	typePrefix = "hcptf_"
	// usualTypes is the word for --type that stands for the kinds which need no asking for.
	usualTypes = "default"
)

// scope is the narrowest filter that can still take objects of a kind.
type scope int

const (
	inOrganization scope = iota
	inProject
	inWorkspace
)

// finder lists the objects of one kind.
type finder func(context.Context, *survey) ([]*object, error)

// kind says how the objects of one resource type are found and written.
type kind struct {
	// name is the type's, less the provider's prefix.
	name string
	find finder
	// file takes the objects that have no owner, with what belongs to them.
	file  string
	scope scope
	// idPrefixes begin the IDs by which others refer to such objects, if a data source can stand in for one.
	idPrefixes []string
	// standsAlone keeps the owner out of a label, for a name that is unique in the organization.
	standsAlone bool

	// onRequest kinds are exported only when --type names them.
	onRequest bool
	// field names what several kinds could own on the server. An export has only one of them.
	field string
	// lookupOnly kinds have a data source and no resource.
	lookupOnly bool
	// pointlessIfEmpty objects are left out when they have no argument.
	pointlessIfEmpty bool
	// closesCycles is for the kind whose references may lead back to it.
	closesCycles bool

	// rules decide, by dotted name, on the arguments of which a plan cannot tell whether they matter.
	rules map[string]rule
	// secrets names the secrets that an object may hold.
	secrets func(state attributes) []string
}

func (k *kind) typeName() string { return typePrefix + k.name }

func kindNamed(name string) *kind {
	at := slices.IndexFunc(kinds, func(k *kind) bool { return k.name == name })
	if at < 0 {
		return nil
	}
	return kinds[at]
}

// chooseKinds returns the kinds that the words of --type ask for, in the order of the catalog.
func chooseKinds(words []string, opts options) ([]*kind, error) {
	narrowest := inOrganization
	if len(opts.workspaces) > 0 {
		narrowest = inWorkspace
	} else if len(opts.projects) > 0 {
		narrowest = inProject
	}

	asked, ownerOf := map[*kind]bool{}, map[string]*kind{}
	for _, word := range words {
		if word == usualTypes {
			continue
		}
		k := kindNamed(strings.TrimPrefix(word, typePrefix))
		switch {
		case k == nil || k.lookupOnly:
			return nil, fmt.Errorf("%q is not a type that can be exported. Those are: %s", word, strings.Join(exportableTypes(), ", "))
		case k.scope < narrowest:
			return nil, fmt.Errorf("no %s belongs to a %s, so the filter leaves none. Export that type without the filter",
				k.typeName(), map[scope]string{inProject: "project", inWorkspace: "workspace"}[narrowest])
		case k.field != "" && ownerOf[k.field] != nil && ownerOf[k.field] != k:
			return nil, fmt.Errorf("%s and %s would both manage %s. Choose one", ownerOf[k.field].typeName(), k.typeName(), k.field)
		}
		asked[k], ownerOf[k.field] = true, k
	}

	wantsUsual := len(words) == 0 || slices.Contains(words, usualTypes)
	return slices.DeleteFunc(slices.Clone(kinds), func(k *kind) bool {
		isUsual := !k.onRequest && !k.lookupOnly && k.scope >= narrowest && (k.field == "" || ownerOf[k.field] == nil)
		return !asked[k] && (!wantsUsual || !isUsual)
	}), nil
}

func exportableTypes() (names []string) {
	for _, k := range kinds {
		if !k.lookupOnly {
			names = append(names, k.name)
		}
	}
	slices.Sort(names)
	return names
}
