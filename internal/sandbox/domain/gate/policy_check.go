package gate

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// policyCheck covers the Sentinel sets that do not run on an agent.
type policyCheck struct {
	step
	sets     []core.PolicySet
	scripted bool
	// reports is nil until the check has been made.
	reports []report
}

func (s *gates) addPolicyCheck(r *core.Run, sets []core.PolicySet) *policyCheck {
	check := &policyCheck{step: newStep("polchk", r), sets: sets}
	s.checks.Add(check)
	return check
}

func (s *gates) registerPolicyChecks() {
	s.checksOf = kernel.Children(&s.Runs, &s.checks, func(check *policyCheck) *core.Run { return check.run })

	find := kernel.ByID(&s.checks)
	s.Route("GET runs/{id}/policy-checks", rights.ReadRuns, kernel.With(kernel.ByID(&s.Runs), s.listPolicyChecks))
	s.Route("GET policy-checks/{id}", rights.ReadRuns, kernel.With(find, func(c *kernel.Call, check *policyCheck) (*jsonapi.Reply, error) {
		wanted, err := c.Includes("run", "run.workspace")
		return jsonapi.One(s.renderPolicyCheck(check), s.IncludedRun(check.run, wanted)...), err
	}))
	s.Route("GET policy-checks/{id}/output", rights.ReadRuns,
		kernel.With(find, func(_ *kernel.Call, check *policyCheck) (*jsonapi.Reply, error) {
			return jsonapi.RawReply(http.StatusOK, jsonapi.OctetStream, check.output()), nil
		}))
	s.Route("POST policy-checks/{id}/actions/override", rights.OverridePolicies, kernel.With(find, s.overridePolicyCheck), kernel.NotOrgToken)
}

func (check *policyCheck) perform(ctx context.Context) core.Verdict {
	check.setStatus(queued)
	return check.conclude(lists.Map(check.sets, func(set core.PolicySet) report { return reportOn(ctx, set) }))
}

func (check *policyCheck) conclude(reports []report) core.Verdict {
	check.reports = reports
	t := tallyOf(reports...)
	switch {
	case t.errored > 0:
		check.setStatus(errored)
	case t.hard > 0:
		check.setStatus(hardFailed)
	case t.soft > 0:
		check.setStatus(softFailed)
	default:
		check.setStatus(passed)
	}
	return t.verdict()
}

func (s *gates) overridePolicyCheck(_ *kernel.Call, check *policyCheck) (*jsonapi.Reply, error) {
	if !check.overridable() {
		return nil, core.TransitionNotAllowed()
	}
	check.setStatus(overridden)
	check.run.Wake()
	return jsonapi.One(s.renderPolicyCheck(check)), nil
}

func (check *policyCheck) output() []byte {
	if check.reports == nil {
		return nil
	}
	t := tallyOf(check.reports...)
	evaluated, result := t.passed+t.advisory+t.soft+t.hard, strconv.FormatBool(t.verdict() == core.Proceed)
	if evaluated+t.errored == 0 {
		result = "not evaluated"
	}
	text := fmt.Appendf(nil, "Sentinel Result: %s\n\n%d policies evaluated.\n", result, evaluated)
	for _, r := range check.reports {
		if r.problem != "" {
			text = fmt.Appendf(text, "\n## Policy set %s\n\nError: %s\n", r.set.Name, r.problem)
		}
		for _, o := range r.outcomes {
			result := o.Status
			if o.Status == engine.PolicyNotEvaluated {
				result = "not evaluated. " + notEvaluatedNote
			}
			text = fmt.Appendf(text, "\n## Policy %s/%s (%s)\n\nResult: %s\n", r.set.Name, o.Name, o.Enforcement, result)
		}
	}
	return text
}

// listPolicyChecks pages only when asked to.
func (s *gates) listPolicyChecks(c *kernel.Call, r *core.Run) (*jsonapi.Reply, error) {
	wanted, err := c.Includes("run", "run.workspace")
	checks, doc := s.checksOf.Of(r), &jsonapi.ListDocument{}
	if err == nil && (c.Query.Has("page[number]") || c.Query.Has("page[size]")) {
		checks, doc, err = kernel.Paginate(c, checks)
	}
	if err != nil {
		return nil, err
	}
	if doc.Data = lists.Map(checks, s.renderPolicyCheck); len(checks) > 0 {
		doc.Included = s.IncludedRun(r, wanted)
	}
	return doc.Reply(), nil
}

var checkPermissions = kernel.NewPermissions(map[string]rights.Set{"override": rights.OverridePolicies})

type checkResult struct {
	Result   bool `json:"result"`
	Passed   int  `json:"passed"`
	Failed   int  `json:"total-failed"`
	Hard     int  `json:"hard-failed"`
	Soft     int  `json:"soft-failed"`
	Advisory int  `json:"advisory-failed"`
	Duration int  `json:"duration-ms"`
}

func (s *gates) renderPolicyCheck(check *policyCheck) jsonapi.Resource {
	var result *checkResult
	if t := tallyOf(check.reports...); check.reports != nil {
		result = &checkResult{t.verdict() == core.Proceed, t.passed, t.hard + t.soft + t.advisory, t.hard, t.soft, t.advisory, 0}
	}
	return jsonapi.Resource{
		ID: check.ID, Type: policyChecks, Links: jsonapi.Links{"output": jsonapi.APIPrefix + "/policy-checks/" + check.ID + "/output"},
		Attributes: jsonapi.Encode(struct {
			overrideAttributes
			Status     string            `json:"status"`
			Timestamps map[string]string `json:"status-timestamps"`
			Scope      string            `json:"scope"`
			Result     *checkResult      `json:"result"`
		}{s.describeOverride(&check.step, checkPermissions), check.shownStatus(), check.timestamps, "organization", result}),
		Relationships: jsonapi.Relationships{"run": jsonapi.ToOne("runs", check.run.ID)},
	}
}
