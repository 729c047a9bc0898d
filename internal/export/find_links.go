package export

import (
	"context"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// The links here come with the lists of sets and connections, so they cost no request for each workspace or project.

// linkEnds reads the projects or the workspaces that are linked to an object of type T.
type linkEnds[T any] struct {
	kind string
	ids  func(T) []string
}

// A global set may list all that it reaches, and none of that is a link.
func unlessGlobal(global bool, ids []string) []string {
	if global {
		return nil
	}
	return ids
}

var (
	projectsOfSet      = linkEnds[api.PolicySet]{"project", func(s api.PolicySet) []string { return s.ProjectIDs }}
	workspacesOfSet    = linkEnds[api.PolicySet]{"workspace", func(s api.PolicySet) []string { return s.WorkspaceIDs }}
	projectsExcluded   = linkEnds[api.PolicySet]{"project", func(s api.PolicySet) []string { return s.ExcludedProjectIDs }}
	workspacesExcluded = linkEnds[api.PolicySet]{"workspace", func(s api.PolicySet) []string { return s.ExcludedWorkspaceIDs }}

	projectsOfVariables = linkEnds[api.VariableSet]{
		"project", func(s api.VariableSet) []string { return unlessGlobal(s.Global, s.ProjectIDs) },
	}
	workspacesOfVariables = linkEnds[api.VariableSet]{
		"workspace", func(s api.VariableSet) []string { return unlessGlobal(s.Global, s.WorkspaceIDs) },
	}
)

// toLink returns the objects of a kind, once those at the other end of their links are known too.
func (s *survey) toLink(ctx context.Context, sharedKind, ownerKind string) ([]*object, error) {
	if _, err := s.all(ctx, ownerKind); err != nil {
		return nil, err
	}
	return s.all(ctx, sharedKind)
}

func findPolicyScope(ends linkEnds[api.PolicySet], separator string) finder {
	return func(ctx context.Context, s *survey) (links []*object, _ error) {
		sets, err := s.toLink(ctx, "policy_set", ends.kind)
		for _, set := range sets {
			links = append(links, s.links(set, ends.ids(s.policySets[set]), separator)...)
		}
		return links, err
	}
}

func findSetAttachments(ends linkEnds[api.VariableSet]) finder {
	return func(ctx context.Context, s *survey) (links []*object, _ error) {
		sets, err := s.toLink(ctx, "variable_set", ends.kind)
		for _, set := range sets {
			links = append(links, s.links(set, ends.ids(s.variableSets[set]), "_")...)
		}
		return links, err
	}
}

func findProjectConnections(ctx context.Context, s *survey) (links []*object, _ error) {
	connections, err := s.toLink(ctx, "oauth_client", "project")
	for _, connection := range connections {
		links = append(links, s.links(connection, s.connections[connection].ProjectIDs, "_")...)
	}
	return links, err
}
