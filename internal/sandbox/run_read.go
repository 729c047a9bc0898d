package sandbox

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
)

var runIncludes = strings.Fields(`plan apply created_by cost_estimate configuration_version configuration_version.ingress_attributes
	workspace task_stages tf_policy_evaluations`)

func (s *Server) runRoutes() {
	find := byID(s.runs)
	s.route("POST runs", s.createRun, notOrgToken, planWritable)
	s.route("GET runs/{id}", with(find, func(c *call, r *run) (*reply, error) {
		wanted, err := c.includes(runIncludes...)
		return one(s.renderRun(r), s.includedWithRun(r, wanted, "")...), err
	}))
	s.route("GET runs/{id}/configuration-version", show(find, func(r *run) resource { return renderConfiguration(r.configuration) }))
	s.route("GET runs/{id}/run-events", with(find, func(*call, *run) (*reply, error) { return emptyList(), nil }))
	s.route("GET workspaces/{id}/runs", with(s.findWorkspace, func(c *call, w *workspace) (*reply, error) {
		hidePlans := !c.query.Has("filter[operation]") && !s.quirks.OTF
		return s.listRuns(c, filtered(w.runs, func(r *run) bool { return !hidePlans || !r.planOnly }), true)
	}))
	s.route("GET organizations/{org}/runs", with(s.findOrganization, func(c *call, org *organization) (*reply, error) {
		return s.listRuns(c, org.runs, false)
	}), absentFromOTF)
	s.route("GET organizations/{org}/runs/queue", with(s.findOrganization, func(c *call, org *organization) (*reply, error) {
		return paged(c, filtered(org.runs, func(r *run) bool { return !r.final() }), s.renderRun)
	}))
	s.route("GET organizations/{org}/capacity", show(s.findOrganization, renderCapacity), absentFromOTF)
}

func (s *Server) listRuns(c *call, runs []*run, withTotals bool) (*reply, error) {
	allowance := "run lists"
	if s.quirks.SeparateRunListLimits {
		allowance = c.Pattern
	}
	if err := s.throttle(c, allowance, s.opts.RunListRate, time.Minute); err != nil {
		return nil, err
	}
	wanted, includeErr := c.includes(runIncludes...)
	matches, filterErr := c.runFilter()
	if err := firstError(includeErr, filterErr); err != nil {
		return nil, err
	}
	page, doc, err := paginate(c, newestFirst(filtered(runs, matches)))
	if err != nil {
		return nil, err
	}
	doc.Data = mapped(page, s.renderRun)
	for _, r := range page {
		doc.Included = append(doc.Included, s.includedWithRun(r, wanted, "")...)
	}
	if !withTotals {
		doc.Meta.Pagination.TotalCount, doc.Meta.Pagination.TotalPages = nil, nil
		delete(doc.Links, "last")
	}
	return doc.reply(), nil
}

func (c *call) runFilter() (func(*run) bool, error) {
	allows := func(parameter string) func(string) bool {
		values := c.list(parameter)
		return func(value string) bool { return len(values) == 0 || slices.Contains(values, value) }
	}
	status, operation, source := allows("filter[status]"), allows("filter[operation]"), allows("filter[source]")
	workspaceName, poolName := allows("filter[workspace_names]"), allows("filter[agent_pool_names]")
	if c.quirks.OTF {
		// Naming plan_only hides every other run, naming save_plan hides all, and the rest are ignored.
		operations := c.list("filter[operation]")
		return func(r *run) bool {
			return status(r.status) && (r.planOnly || !slices.Contains(operations, "plan_only")) && !slices.Contains(operations, "save_plan")
		}, nil
	}
	inGroup, known := map[string]func(*run) bool{
		"":            func(*run) bool { return true },
		"final":       (*run).final,
		"non_final":   func(r *run) bool { return !r.final() },
		"discardable": (*run).discardable,
	}[c.query.Get("filter[status_group]")]
	if !known {
		return nil, badRequest("filter[status_group] must be non_final, final or discardable")
	}
	text, creator := c.query.Get("search[basic]"), c.query.Get("search[user]")
	return func(r *run) bool {
		pool := ""
		if r.execution.pool != nil {
			pool = r.execution.pool.name
		}
		return inGroup(r) && status(r.status) && operation(r.operation()) && source(r.source) && workspaceName(r.workspace.name) && poolName(pool) &&
			containsFold(r.creator.name, creator) && (containsFold(r.message, text) || containsFold(r.id, text))
	}, nil
}

func (r *run) operation() string {
	switch {
	case r.planOnly:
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
func (s *Server) includedWithRun(r *run, wanted map[string]bool, prefix string) []resource {
	var included []resource
	if wanted[prefix+"workspace"] {
		included = append(included, s.renderWorkspace(r.workspace))
	}
	if wanted[prefix+"created_by"] {
		included = append(included, renderUser(r.creator))
	}
	if s.quirks.OTF {
		return included
	}
	if wanted[prefix+"plan"] {
		included = append(included, s.renderPhase(r.plan))
	}
	if wanted[prefix+"apply"] {
		included = append(included, s.renderPhase(r.apply))
	}
	if wanted[prefix+"configuration_version"] {
		included = append(included, renderConfiguration(r.configuration))
		included = append(included, r.configuration.includedIngress(wanted[prefix+"configuration_version.ingress_attributes"])...)
	}
	if wanted[prefix+"task_stages"] {
		included = append(included, mapped(r.gatesOf(taskStages), renderGate)...)
	}
	return included
}

var runPermissions = granted("apply cancel comment discard force-execute force-cancel override-policy-check")

type runAttributes struct {
	Status           string           `json:"status"`
	Timestamps       statusTimestamps `json:"status-timestamps"`
	Actions          map[string]bool  `json:"actions"`
	Permissions      json.RawMessage  `json:"permissions"`
	CreatedAt        timestamp        `json:"created-at"`
	CanceledAt       timestamp        `json:"canceled-at"`
	ForceCancelAt    timestamp        `json:"force-cancel-available-at,omitzero"`
	Message          string           `json:"message"`
	Source           string           `json:"source"`
	TriggerReason    string           `json:"trigger-reason"`
	TerraformVersion string           `json:"terraform-version"`
	HasChanges       bool             `json:"has-changes"`
	AutoApply        bool             `json:"auto-apply"`
	AllowEmptyApply  bool             `json:"allow-empty-apply"`
	Destroy          bool             `json:"is-destroy"`
	Refresh          bool             `json:"refresh"`
	RefreshOnly      bool             `json:"refresh-only"`
	PlanOnly         bool             `json:"plan-only"`
	SavePlan         bool             `json:"save-plan"`
	Targets          []string         `json:"target-addrs"`
	Replacements     []string         `json:"replace-addrs"`
	Variables        []runVariable    `json:"variables"`
}

func (s *Server) renderRun(r *run) resource {
	otf := s.quirks.OTF
	attributes := runAttributes{
		Status: r.status, Timestamps: r.timestamps, Permissions: runPermissions,
		Actions: map[string]bool{
			"is-cancelable":       r.cancelable(),
			"is-confirmable":      r.pause == pausedForConfirmation && (!otf || r.status != "cost_estimated"),
			"is-discardable":      r.discardable(),
			"is-force-cancelable": s.forceCancelable(r) || otf && !r.final() && !r.canceledAt.IsZero(),
		},
		CreatedAt: r.createdAt, CanceledAt: r.canceledAt, ForceCancelAt: s.forceCancelTime(r),
		Message: r.message, Source: r.source, TriggerReason: "manual", TerraformVersion: r.terraformVersion,
		HasChanges: r.plan.hasChanges(), AutoApply: r.autoApply, AllowEmptyApply: r.allowEmptyApply, Destroy: r.destroy,
		Refresh: r.refresh, RefreshOnly: r.refreshOnly, PlanOnly: r.planOnly, SavePlan: r.savePlan,
		Targets: r.targets, Replacements: r.replacements, Variables: orEmpty(r.variables),
	}
	rels := relationships{
		"workspace":             toOne("workspaces", r.workspace.id),
		"configuration-version": toOne("configuration-versions", r.configuration.id),
		"plan":                  toOne("plans", r.plan.id),
		"apply":                 toOne("applies", r.apply.id),
		"created-by":            toOne("users", r.creator.id),
	}
	if !otf {
		rels[taskStages], rels[policyChecks] = toMany(taskStages, r.gatesOf(taskStages)), toMany(policyChecks, r.gatesOf(policyChecks))
	}
	if source := r.triggeredBy; source != nil {
		attributes.TriggerReason = "run_trigger"
		rels["triggering-run"], rels["triggering-source"] = toOne("runs", source.id), toOne("workspaces", source.workspace.id)
	}
	return resource{ID: r.id, Type: "runs", Attributes: encode(attributes), Relationships: rels, Links: selfLink("/runs/" + r.id)}
}

func renderCapacity(org *organization) resource {
	counts := map[string]int{"pending": 0, "running": 0}
	for _, r := range org.runs {
		switch r.status {
		case "plan_queued", "apply_queued":
			counts["pending"]++
		case "planning", "applying":
			counts["running"]++
		}
	}
	return resource{ID: org.name, Type: "organization-capacity", Attributes: encode(counts)}
}
