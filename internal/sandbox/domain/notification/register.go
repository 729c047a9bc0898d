// Package notification serves notification configurations and sends their events.
package notification

import (
	"net/http"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/team"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// Register adds the notification configurations of workspaces, projects and teams.
func Register(base *core.Service, teams *team.Teams) {
	s := &notifications{Service: base, teams: teams}
	s.onSubject = kernel.IndexBy(&s.table, func(n *notification) string { return n.subject.id })
	s.inOrg = kernel.Children(&s.Organizations, &s.table, func(n *notification) *core.Organization { return n.subject.org })
	s.Workspaces.OnDelete(func(w *core.Workspace) { s.onSubject.DeleteAll(w.ID) })
	s.Projects.OnDelete(func(p *core.Project) { s.onSubject.DeleteAll(p.ID) })
	teams.Table.OnDelete(func(t *team.Team) { s.onSubject.DeleteAll(t.ID) })
	teams.Table.OnAdd(s.addTeamDefault)
	teams.OnMemberLeft(func(org *core.Organization, u *kernel.User) {
		for _, n := range s.inOrg.Of(org) {
			n.users = lists.Without(n.users, u)
		}
	})
	s.OnRunEvent(s.notify)

	for method, serve := range map[string]func(*kernel.Call, subject) (*jsonapi.Reply, error){
		http.MethodGet: s.listNotifications, http.MethodPost: s.createNotification,
	} {
		s.Route(method+" workspaces/{id}/notification-configurations", rights.AdminWorkspace,
			kernel.With(s.FindWorkspace, onSubjectOf(s.workspaceSubject, serve)), kernel.NotOrgToken)
		s.Route(method+" projects/{id}/notification-configurations", rights.UpdateProject,
			kernel.With(kernel.ByID(&s.Projects), onSubjectOf(s.projectSubject, serve)), kernel.NotOrgToken)
		teams.RouteOnTeam(method+" teams/{id}/notification-configurations", rights.ManageTeams,
			onSubjectOf(s.teamSubject, serve), kernel.NotOrgToken)
	}
	s.route("GET notification-configurations/{id}", func(*kernel.Call, *notification) error { return nil })
	s.route("PATCH notification-configurations/{id}", s.changeNotification)
	s.route("POST notification-configurations/{id}/actions/verify", s.verifyOnRequest)
	s.route("POST notification-configurations/{id}/actions/enable", func(c *kernel.Call, n *notification) error {
		err := s.verifyOnRequest(c, n)
		n.enabled = n.enabled || err == nil
		return err
	})
	s.Route("DELETE notification-configurations/{id}", rights.AnyToken, s.withNotification(s.table.ServeDelete), kernel.NotOrgToken)
}

func onSubjectOf[T any](
	subjectOf func(*T) subject, serve func(*kernel.Call, subject) (*jsonapi.Reply, error),
) func(*kernel.Call, *T) (*jsonapi.Reply, error) {
	return func(c *kernel.Call, object *T) (*jsonapi.Reply, error) { return serve(c, subjectOf(object)) }
}

// withNotification demands the right that the configuration's subject asks for.
func (s *notifications) withNotification(serve func(*kernel.Call, *notification) (*jsonapi.Reply, error)) kernel.Handler {
	return func(c *kernel.Call) (*jsonapi.Reply, error) {
		n := s.table.Get(c.PathValue("id"))
		if n == nil {
			return nil, jsonapi.ErrNotFound
		}
		if err := n.subject.authorize(c); err != nil {
			return nil, err
		}
		return serve(c, n)
	}
}

// route registers an action that answers with the configuration.
func (s *notifications) route(pattern string, act func(*kernel.Call, *notification) error) {
	s.Route(pattern, rights.AnyToken, s.withNotification(func(c *kernel.Call, n *notification) (*jsonapi.Reply, error) {
		err := act(c, n)
		return jsonapi.One(renderNotification(n)), err
	}), kernel.NotOrgToken)
}

func (s *notifications) listNotifications(c *kernel.Call, of subject) (*jsonapi.Reply, error) {
	if c.Dialect.WholeLists {
		return jsonapi.Unpaged(s.onSubject.Of(of.id), renderNotification), nil
	}
	return kernel.PagedOnRequest(c, s.onSubject.Of(of.id), renderNotification)
}
