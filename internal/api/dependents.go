package api

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Dependents are the objects that use a VCS connection or an SSH key.
type Dependents struct {
	// Found has a line for each type, such as "workspaces: app, web".
	Found []string
	// Unchecked names the types that could not be listed.
	Unchecked []string
}

// Describe is text for a warning. It is blank if it is certain that there are none.
func (d Dependents) Describe() string {
	lines := slices.Clone(d.Found)
	if len(d.Unchecked) > 0 {
		lines = append(lines, "any "+strings.Join(d.Unchecked, " or ")+" that use it, which this token could not list")
	}
	if len(lines) == 0 {
		return ""
	}
	return "  " + strings.Join(lines, "\n  ")
}

// dependent is the little that a workspace, a policy set and a module must tell of their credentials.
type dependent struct {
	Name     string  `json:"name"`
	Provider string  `json:"provider"`
	VCSRepo  VCSRepo `json:"vcs-repo"`
	sshKeyID string
}

func newDependent(data object[dependent]) dependent {
	d := data.Attributes
	d.sshKeyID = data.Relationships["ssh-key"].one().ID
	if d.Provider != "" {
		d.Name += "/" + d.Provider
	}
	return d
}

// namesShown keeps a warning readable in an organization of thousands of workspaces.
const namesShown = 50

// findDependents reads whole lists, since none can be filtered by credential. All callers share them.
func (c *Client) findDependents(ctx context.Context, organization string, uses func(dependent) bool, kinds ...string) (found Dependents) {
	for _, kind := range kinds {
		all, err := readOnce(ctx, c, "credentials of "+kind+" in "+organization, func() ([]dependent, error) {
			return Collect(objects(ctx, c, route("organizations", organization, kind), nil, newDependent))
		})
		plural := strings.ReplaceAll(kind, "-", " ")
		if err != nil && !errors.Is(err, ErrMissingRoute) {
			found.Unchecked = append(found.Unchecked, plural)
		}
		var names []string
		for _, d := range all {
			if uses(d) {
				names = append(names, d.Name)
			}
		}
		if len(names) > 0 {
			found.Found = append(found.Found, plural+": "+abridgeNames(names))
		}
	}
	return found
}

func abridgeNames(names []string) string {
	slices.Sort(names)
	if more := len(names) - namesShown; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:namesShown], ", "), more)
	}
	return strings.Join(names, ", ")
}
