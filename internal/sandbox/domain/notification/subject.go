package notification

import (
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/team"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

var (
	workspaceTriggers = strings.Fields(`run:created run:planning run:needs_attention run:applying run:completed run:errored
		assessment:drifted assessment:check_failure assessment:failed workspace:auto_destroy_reminder workspace:auto_destroy_run_results`)
	teamTriggers = []string{"change_request:created"}
	// The documentation gives a project only a workspace's triggers, but hashicorp/tfe's tests also set a team's.
	projectTriggers = slices.Concat(workspaceTriggers, teamTriggers)
)

// subject is the workspace, project or team whose events a configuration sends.
type subject struct {
	kind, id string
	org      *core.Organization
	triggers []string
	// authorize refuses a caller who may not see and change the subject's configurations.
	authorize func(*kernel.Call) error
	exists    func() bool
}

func (s *notifications) workspaceSubject(w *core.Workspace) subject {
	return subject{
		kind: "workspace", id: w.ID, org: w.Org, triggers: workspaceTriggers, exists: func() bool { return s.Workspaces.Has(w) },
		authorize: func(c *kernel.Call) error { return c.Demand(rights.AdminWorkspace, w) },
	}
}

func (s *notifications) projectSubject(p *core.Project) subject {
	return subject{
		kind: "project", id: p.ID, org: p.Org, triggers: projectTriggers, exists: func() bool { return s.Projects.Has(p) },
		authorize: func(c *kernel.Call) error { return c.Demand(rights.UpdateProject, p) },
	}
}

func (s *notifications) teamSubject(t *team.Team) subject {
	return subject{
		kind: "team", id: t.ID, org: t.Org, triggers: teamTriggers, exists: func() bool { return s.teams.Table.Has(t) },
		authorize: func(c *kernel.Call) error { return s.teams.Demand(c, rights.ManageTeams, t) },
	}
}

// addTeamDefault gives a team the configuration that it starts with. One that names no user mails them all.
func (s *notifications) addTeamDefault(t *team.Team) {
	s.table.Add(&notification{
		Record: kernel.NewRecord("nc"), subject: s.teamSubject(t), updatedAt: jsonapi.Now(),
		name: "Default email notification", destination: destinationEmail, enabled: true, triggers: teamTriggers,
	})
}
