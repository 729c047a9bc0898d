package core

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/dialect"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

var workspaceIncludes = strings.Fields(`effective_tag_bindings vars outputs project organization agent_pool locked_by readme
	current_state_version no_code_module_version
	current_run current_run.plan current_run.apply current_run.configuration_version current_run.configuration_version.ingress_attributes
	latest_run latest_run.plan latest_run.configuration_version latest_run.configuration_version.ingress_attributes
	current_configuration_version current_configuration_version.ingress_attributes`)

var workspaceOrders = Orders[Workspace]{
	"name":             func(a, b *Workspace) int { return strings.Compare(a.Name, b.Name) },
	"latest-change-at": func(a, b *Workspace) int { return time.Time(a.lastActivity).Compare(time.Time(b.lastActivity)) },
	"current-run.created-at": func(a, b *Workspace) int {
		// A workspace with no run sorts after those that have one.
		started := func(w *Workspace) int64 {
			if w.CurrentRun == nil {
				return math.MaxInt64
			}
			return time.Time(w.CurrentRun.CreatedAt).UnixNano()
		}
		return cmp.Compare(started(a), started(b))
	},
}

func (s *Service) wantedWithWorkspace(c *kernel.Call) (map[string]bool, error) {
	if c.Dialect.FewIncludes {
		return c.Includes("organization", "outputs", "current_run")
	}
	wanted, err := c.Includes(s.hooks.workspaceIncludes.allow(workspaceIncludes)...)
	return wanted, jsonapi.FirstError(err, checkTagInclude(c, wanted))
}

func (s *Service) readWorkspace(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	wanted, err := s.wantedWithWorkspace(c)
	if err != nil {
		return nil, err
	}
	if c.Caller.Kind == kernel.ByRun {
		wanted = map[string]bool{"outputs": wanted["outputs"]}
	}
	var included []jsonapi.Resource
	data := s.renderWorkspaceWith(w, wanted, dialect.IncludeHonored, &included)
	return jsonapi.One(data, included...), nil
}

func (s *Service) listWorkspaces(c *kernel.Call) (*jsonapi.Reply, error) {
	org := s.FindOrganization(c)
	if org == nil {
		if !s.Dialect.ListsMissingOrganization {
			return nil, jsonapi.ErrNotFound
		}
		return jsonapi.EmptyList(), c.Demand(rights.AnyToken, rights.Scope{})
	}
	if err := c.Allow(org); err != nil {
		return nil, err
	}
	wanted, err := s.wantedWithWorkspace(c)
	if err != nil {
		return nil, err
	}
	if wanted["vars"] && s.Quirks.IncludeVars == dialect.IncludeRefused {
		return nil, jsonapi.InvalidInclude("vars")
	}
	matching := kernel.Visible(c, rights.ReadRuns, lists.Filter(s.OrgWorkspaces.Of(org), s.workspaceFilter(c)))
	SortAsAsked(c, matching, workspaceOrders)
	page, doc, err := kernel.Paginate(c, matching)
	if err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, func(w *Workspace) jsonapi.Resource {
		return s.renderWorkspaceWith(w, wanted, s.Quirks.IncludeVars, &doc.Included)
	})
	return doc.Reply(), nil
}

func (s *Service) workspaceFilter(c *kernel.Call) func(*Workspace) bool {
	name, wildcard := c.Query.Get("search[name]"), c.Query.Get("search[wildcard-name]")
	required, excluded := c.QueryList("search[tags]"), c.QueryList("search[exclude-tags]")
	projectID, statuses, tagged := c.Query.Get("filter[project][id]"), c.QueryList("filter[current-run][status]"), tagFilterOf(c)
	return func(w *Workspace) bool {
		has := func(tag string) bool { return slices.Contains(s.flatTags(w), tag) }
		if slices.ContainsFunc(required, func(tag string) bool { return !has(tag) }) {
			return false
		}
		if s.Dialect.IgnoresFilters {
			return strings.Contains(w.Name, name)
		}
		return (name == "" || kernel.ContainsFold(w.Name, name)) &&
			(wildcard == "" || matchesWildcard(w.Name, wildcard)) &&
			!slices.ContainsFunc(excluded, has) &&
			(projectID == "" || w.Project.ID == projectID) &&
			(len(statuses) == 0 || w.CurrentRun != nil && slices.Contains(statuses, w.CurrentRun.Status)) &&
			(len(tagged) == 0 || tagged.matches(s.effectiveBindings(w)))
	}
}

// matchesWildcard honours a star at either end of the pattern, and nowhere else.
func matchesWildcard(name, pattern string) bool {
	name = strings.ToLower(name)
	text, openStart := strings.CutPrefix(strings.ToLower(pattern), "*")
	text, openEnd := strings.CutSuffix(text, "*")
	switch {
	case openStart && openEnd:
		return strings.Contains(name, text)
	case openStart:
		return strings.HasSuffix(name, text)
	case openEnd:
		return strings.HasPrefix(name, text)
	}
	return name == text
}
