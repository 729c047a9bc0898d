package core

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// Scope implements rights.Scoped.
func (org *Organization) Scope() rights.Scope { return rights.Scope{Organization: org.ID} }

// Scope implements rights.Scoped. An object that lies in a project or a workspace overrides it.
func (o Owned) Scope() rights.Scope { return o.Org.Scope() }

// Scope implements rights.Scoped.
func (p *Project) Scope() rights.Scope { return rights.Scope{Organization: p.Org.ID, Project: p.ID} }

// Scope implements rights.Scoped.
func (w *Workspace) Scope() rights.Scope {
	return rights.Scope{Organization: w.Org.ID, Project: w.Project.ID, Workspace: w.ID}
}

// Scope implements rights.Scoped.
func (r *Run) Scope() rights.Scope { return r.Workspace.Scope() }

// Scope implements rights.Scoped.
func (v *Variable) Scope() rights.Scope { return v.parent.Scope() }

func (p *phase) Scope() rights.Scope                 { return p.run.Scope() }
func (cv *configurationVersion) Scope() rights.Scope { return cv.workspace.Scope() }
func (sv *stateVersion) Scope() rights.Scope         { return sv.workspace.Scope() }
func (o *output) Scope() rights.Scope                { return o.state.Scope() }

// IsDefault reports whether this is the project that takes a workspace which names none.
func (p *Project) IsDefault() bool { return p == p.Org.defaultProject }

// CallerOf stands for a person, who holds the rights of their teams.
func (s *Service) CallerOf(u *kernel.User) *kernel.Caller {
	return &kernel.Caller{Kind: kernel.ByUser, User: u, Rights: func(at rights.Scope) rights.Set { return s.hooks.userRights(u, at) }}
}

// Caller stands for the organization's token, which acts as an owner on the routes that take it.
func (org *Organization) Caller() *kernel.Caller {
	return &kernel.Caller{Kind: kernel.ByOrganization, User: kernel.NewServiceAccount("api-org"), Rights: rights.Within(org.ID, rights.All)}
}

// RunCaller stands for a run in a workspace, which reads the state of those that share theirs with it. A nil workspace is no consumer.
func (s *Service) RunCaller(org *Organization, own *Workspace) *kernel.Caller {
	return &kernel.Caller{Kind: kernel.ByRun, User: kernel.NewServiceAccount("api-run"), Rights: func(at rights.Scope) rights.Set {
		switch w := s.Workspaces.Get(at.Workspace); {
		case at.Organization != org.ID:
			return 0
		case w != nil && w.sharesStateWith(own):
			return rights.Member | rights.ReadRuns | rights.ReadOutputs | rights.ReadState
		}
		return rights.Member
	}}
}

func (w *Workspace) sharesStateWith(other *Workspace) bool {
	return w.globalRemoteState ||
		other != nil && (other == w || slices.Contains(w.consumers, other) || w.projectRemoteState && other.Project == w.Project)
}

// AdministersAWorkspace reports whether the caller is an admin of any workspace in the organization.
func (s *Service) AdministersAWorkspace(c *kernel.Call, org *Organization) bool {
	return c.May(rights.AdminWorkspace, org) ||
		slices.ContainsFunc(s.OrgWorkspaces.Of(org), func(w *Workspace) bool { return c.May(rights.AdminWorkspace, w) })
}

// viewerMay reports whether the caller who is being answered holds any of the rights on an object.
func (s *Service) viewerMay(wanted rights.Set, object rights.Scoped) bool {
	return s.ViewerRights(object).HasAny(wanted)
}

// ReadableWorkspaces keeps those that the caller who is being answered may read.
func (s *Service) ReadableWorkspaces(all []*Workspace) []*Workspace {
	return lists.Filter(all, func(w *Workspace) bool { return s.viewerMay(rights.ReadRuns, w) })
}

func (s *Service) readableVariables(w *Workspace) []*Variable {
	if !s.viewerMay(rights.ReadVariables, w) {
		return nil
	}
	return w.variables
}

// rightToForceDelete is what it takes to delete a workspace whatever it manages. A server without safe deletion has no other kind.
func (s *Service) rightToForceDelete(org *Organization) rights.Set {
	if org.AllowForceDelete || s.Quirks.NoSafeDelete || s.Dialect.NoForceDeletePermission {
		return rights.DeleteWorkspace
	}
	return rights.Own
}
