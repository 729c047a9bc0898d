package core

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

var runIncludes = strings.Fields(`plan apply created_by configuration_version configuration_version.ingress_attributes
	workspace tf_policy_evaluations`)

func (s *Service) registerRuns() {
	s.WorkspaceRuns = kernel.Children(&s.Workspaces, &s.Runs, func(r *Run) *Workspace { return r.Workspace })
	s.orgRuns = kernel.IndexBy(&s.Runs, func(r *Run) *Organization { return r.Workspace.Org })
	s.Runs.OnDelete(func(r *Run) { s.finish(r, statusCanceled) })

	find := kernel.ByID(&s.Runs)
	s.Route("POST runs", rights.QueuePlans, s.createRun, kernel.NotOrgToken)
	s.Route("GET runs/{id}", rights.ReadRuns, kernel.With(find, func(c *kernel.Call, r *Run) (*jsonapi.Reply, error) {
		wanted, err := c.Includes(s.hooks.runIncludes.allow(runIncludes)...)
		return jsonapi.One(s.renderRun(r), s.includedWithRun(r, wanted, "")...), err
	}))
	s.Route("GET runs/{id}/configuration-version", rights.ReadRuns, kernel.Show(find, func(r *Run) jsonapi.Resource {
		return renderConfiguration(r.Configuration)
	}))
	s.Route("GET workspaces/{id}/runs", rights.ReadRuns,
		kernel.With(s.FindWorkspace, func(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
			hidePlans := !c.Query.Has("filter[operation]") && !s.Dialect.ListsPlanOnlyRuns
			return s.listRuns(c, lists.Filter(s.WorkspaceRuns.Of(w), func(r *Run) bool { return !hidePlans || !r.PlanOnly }), true)
		}))
	s.Route("GET organizations/{org}/runs", rights.Member,
		kernel.With(s.FindOrganization, func(c *kernel.Call, org *Organization) (*jsonapi.Reply, error) {
			return s.listRuns(c, kernel.Visible(c, rights.ReadRuns, s.orgRuns.Of(org)), false)
		}))
	s.Route("GET organizations/{org}/runs/queue", rights.Member,
		kernel.With(s.FindOrganization, func(c *kernel.Call, org *Organization) (*jsonapi.Reply, error) {
			queued := lists.Filter(s.orgRuns.Of(org), func(r *Run) bool { return !r.Final() && c.May(rights.ReadRuns, r) })
			return kernel.Paged(c, queued, s.renderRun)
		}))
	s.Route("GET organizations/{org}/capacity", rights.Member, kernel.Show(s.FindOrganization, s.renderCapacity))
	s.registerQueries()
}

func (s *Service) listRuns(c *kernel.Call, runs []*Run, withTotals bool) (*jsonapi.Reply, error) {
	allowance := "run lists"
	if s.Quirks.SeparateRunListLimits {
		allowance = c.Pattern
	}
	if err := s.Throttle(c, allowance, s.opts.RunListRate, time.Minute); err != nil {
		return nil, err
	}
	wanted, includeErr := c.Includes(s.hooks.runIncludes.allow(runIncludes)...)
	matches, filterErr := runFilter(c)
	if err := jsonapi.FirstError(includeErr, filterErr); err != nil {
		return nil, err
	}
	page, doc, err := kernel.Paginate(c, lists.Reversed(lists.Filter(runs, matches)))
	if err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, s.renderRun)
	for _, r := range page {
		doc.Included = append(doc.Included, s.includedWithRun(r, wanted, "")...)
	}
	if !withTotals {
		doc.Meta.Pagination.TotalCount, doc.Meta.Pagination.TotalPages = nil, nil
		delete(doc.Links, "last")
	}
	return doc.Reply(), nil
}

func runFilter(c *kernel.Call) (func(*Run) bool, error) {
	allows := func(parameter string) func(string) bool {
		values := c.QueryList(parameter)
		return func(value string) bool { return len(values) == 0 || slices.Contains(values, value) }
	}
	status, operation, source := allows("filter[status]"), allows("filter[operation]"), allows("filter[source]")
	workspaceName, poolName := allows("filter[workspace_names]"), allows("filter[agent_pool_names]")
	if c.Dialect.IgnoresFilters {
		// Naming plan_only hides every other run, naming save_plan hides all, and the rest are ignored.
		operations := c.QueryList("filter[operation]")
		return func(r *Run) bool {
			return status(r.Status) && (r.PlanOnly || !slices.Contains(operations, "plan_only")) &&
				!slices.Contains(operations, "save_plan")
		}, nil
	}
	inGroup, known := map[string]func(*Run) bool{
		"":            func(*Run) bool { return true },
		"final":       (*Run).Final,
		"non_final":   func(r *Run) bool { return !r.Final() },
		"discardable": (*Run).discardable,
	}[c.Query.Get("filter[status_group]")]
	if !known {
		return nil, jsonapi.BadRequest("filter[status_group] must be non_final, final or discardable")
	}
	text, creator, commit := c.Query.Get("search[basic]"), c.Query.Get("search[user]"), c.Query.Get("search[commit]")
	return func(r *Run) bool {
		pool := ""
		if r.execution.Pool != nil {
			pool = r.execution.Pool.Name()
		}
		return inGroup(r) && status(r.Status) && operation(r.operation()) && source(r.Source) &&
			workspaceName(r.Workspace.Name) && poolName(pool) && kernel.ContainsFold(r.Configuration.Commit().SHA, commit) &&
			kernel.ContainsFold(r.Creator.Name, creator) && (kernel.ContainsFold(r.Message, text) || kernel.ContainsFold(r.ID, text))
	}, nil
}

func (r *Run) operation() string {
	switch {
	case r.PlanOnly:
		return "plan_only"
	case r.savePlan:
		return "save_plan"
	case r.destroy:
		return "destroy"
	case r.refreshOnly:
		return "refresh_only"
	case r.allowEmptyApply:
		return "empty_apply"
	}
	return "plan_and_apply"
}

// includedWithRun renders the wanted paths below prefix.
func (s *Service) includedWithRun(r *Run, wanted map[string]bool, prefix string) []jsonapi.Resource {
	var included []jsonapi.Resource
	if wanted[prefix+"workspace"] {
		included = append(included, s.RenderWorkspace(r.Workspace))
	}
	if wanted[prefix+"created_by"] {
		included = append(included, RenderUser(r.Creator))
	}
	if s.Dialect.FewIncludes {
		return included
	}
	if wanted[prefix+"plan"] {
		included = append(included, s.renderPhase(r.plan))
	}
	if wanted[prefix+"apply"] {
		included = append(included, s.renderPhase(r.apply))
	}
	if wanted[prefix+"configuration_version"] {
		included = append(included, renderConfiguration(r.Configuration))
		included = append(included, r.Configuration.includedIngress(wanted[prefix+"configuration_version.ingress_attributes"])...)
	}
	return append(included, s.hooks.runIncludes.render(r, wanted, prefix)...)
}

// runPermissions is keyed by the right that a cancel takes.
var runPermissions = map[rights.Set]*kernel.Permissions{
	rights.ApplyRuns: withCancel(rights.ApplyRuns), rights.QueuePlans: withCancel(rights.QueuePlans),
}

func withCancel(need rights.Set) *kernel.Permissions {
	return kernel.NewPermissions(map[string]rights.Set{
		"apply": rights.ApplyRuns, "cancel": need, "discard": rights.ApplyRuns, "force-execute": rights.ApplyRuns,
		"comment": rights.QueuePlans, "force-cancel": rights.AdminWorkspace, "override-policy-check": rights.OverridePolicies,
	})
}

type runAttributes struct {
	Status           string            `json:"status"`
	Timestamps       statusTimestamps  `json:"status-timestamps"`
	Actions          map[string]bool   `json:"actions"`
	Permissions      json.RawMessage   `json:"permissions"`
	CreatedAt        jsonapi.Timestamp `json:"created-at"`
	CanceledAt       jsonapi.Timestamp `json:"canceled-at"`
	ForceCancelAt    jsonapi.Timestamp `json:"force-cancel-available-at,omitzero"`
	Message          string            `json:"message"`
	Source           string            `json:"source"`
	TriggerReason    string            `json:"trigger-reason"`
	TerraformVersion string            `json:"terraform-version"`
	HasChanges       bool              `json:"has-changes"`
	AutoApply        bool              `json:"auto-apply"`
	AllowEmptyApply  bool              `json:"allow-empty-apply"`
	Destroy          bool              `json:"is-destroy"`
	Refresh          bool              `json:"refresh"`
	RefreshOnly      bool              `json:"refresh-only"`
	PlanOnly         bool              `json:"plan-only"`
	SavePlan         bool              `json:"save-plan"`
	Targets          []string          `json:"target-addrs"`
	Replacements     []string          `json:"replace-addrs"`
	PolicyPaths      []string          `json:"policy-paths,omitempty"`
	InvokedActions   []string          `json:"invoke-action-addrs,omitempty"`
	Variables        []runVariable     `json:"variables"`
}

func (s *Service) renderRun(r *Run) jsonapi.Resource {
	attributes := runAttributes{
		Status: r.Status, Timestamps: r.timestamps, Permissions: s.RenderPermissions(runPermissions[s.rightToCancel(r)], r),
		Actions: map[string]bool{
			"is-cancelable":       r.cancelable(),
			"is-confirmable":      r.pause == pausedForConfirmation && (!s.Dialect.HidesConfirmAfterCost || r.Status != "cost_estimated"),
			"is-discardable":      r.discardable(),
			"is-force-cancelable": s.forceCancelable(r) || s.Dialect.EarlyForceCancelFlag && !r.Final() && !r.canceledAt.IsZero(),
		},
		CreatedAt: r.CreatedAt, CanceledAt: r.canceledAt, ForceCancelAt: s.forceCancelTime(r),
		Message: r.Message, Source: r.Source, TriggerReason: "manual", TerraformVersion: r.terraformVersion,
		HasChanges: r.plan.hasChanges(), AutoApply: r.AutoApply, AllowEmptyApply: r.allowEmptyApply, Destroy: r.destroy,
		Refresh: r.Refresh, RefreshOnly: r.refreshOnly, PlanOnly: r.PlanOnly, SavePlan: r.savePlan,
		Targets: r.targets, Replacements: r.replacements, Variables: lists.OrEmpty(r.variables),
		PolicyPaths: r.policyPaths, InvokedActions: r.invokedActions,
	}
	rels := jsonapi.Relationships{
		"workspace":             jsonapi.ToOne("workspaces", r.Workspace.ID),
		"configuration-version": jsonapi.ToOne("configuration-versions", r.Configuration.ID),
		"plan":                  jsonapi.ToOne("plans", r.plan.ID),
		"apply":                 jsonapi.ToOne("applies", r.apply.ID),
		"created-by":            jsonapi.ToOne("users", r.Creator.ID),
	}
	for name, user := range map[string]*kernel.User{"confirmed-by": r.confirmedBy, "canceled-by": r.canceledBy} {
		if user != nil {
			rels[name] = jsonapi.ToOne("users", user.ID)
		}
	}
	s.Runs.Link(r, rels)
	if source := r.TriggeredBy; source != nil {
		attributes.TriggerReason = "run_trigger"
		rels["triggering-run"] = jsonapi.ToOne("runs", source.ID)
		rels["triggering-source"] = jsonapi.ToOne("workspaces", source.Workspace.ID)
	}
	return jsonapi.Resource{
		ID: r.ID, Type: "runs", Attributes: jsonapi.Encode(attributes), Relationships: rels, Links: jsonapi.SelfLink("/runs/" + r.ID),
	}
}

func (s *Service) renderCapacity(org *Organization) jsonapi.Resource {
	counts := map[string]int{"pending": 0, "running": 0}
	for _, r := range s.orgRuns.Of(org) {
		switch r.Status {
		case "plan_queued", "apply_queued":
			counts["pending"]++
		case "planning", "applying":
			counts["running"]++
		}
	}
	return jsonapi.Resource{ID: org.Name, Type: "organization-capacity", Attributes: jsonapi.Encode(counts)}
}
