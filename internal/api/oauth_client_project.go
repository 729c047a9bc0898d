package api

import (
	"context"
)

// OAuthClientProjects holds the calls for the projects that may use a VCS connection.
type OAuthClientProjects struct{ client *Client }

// OAuthClientProjects returns those calls.
func (c *Client) OAuthClientProjects() OAuthClientProjects { return OAuthClientProjects{c} }

func (ns OAuthClientProjects) link(projectID, clientID string) link {
	clients, projectsOf := ns.client.OAuthClients(), func(o OAuthClient, err error) ([]string, error) { return o.ProjectIDs, err }
	organization := ns.client.config.Organization
	return link{id: projectID + "_" + clientID, memberID: projectID, relation: relation{
		owner: Parent{"oauth-clients", clientID}, name: "projects", memberType: "projects",
		members: func(ctx context.Context) ([]string, error) { return projectsOf(clients.Get(ctx, clientID)) },
		recent: func(ctx context.Context) ([]string, error) {
			return projectsOf(clients.Refresh(ctx, organization, clientID))
		},
	}}
}

// Add lets a project use a connection. The error is an *ExistsError if it is listed already.
func (ns OAuthClientProjects) Add(ctx context.Context, projectID, clientID string) error {
	return ns.link(projectID, clientID).add(ctx, ns.client)
}

// Refresh checks a managed link. The error is a *GoneError if it is removed.
func (ns OAuthClientProjects) Refresh(ctx context.Context, projectID, clientID string) error {
	return ns.link(projectID, clientID).refresh(ctx)
}

// Remove takes one project off a connection's list.
func (ns OAuthClientProjects) Remove(ctx context.Context, projectID, clientID string) error {
	return ns.link(projectID, clientID).remove(ctx, ns.client)
}
