package core

import (
	"net/http"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/dialect"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

type runInput struct {
	Message          jsonapi.Field[string] `json:"message"`
	TerraformVersion jsonapi.Field[string] `json:"terraform-version"`
	AutoApply        jsonapi.Field[bool]   `json:"auto-apply"`
	Refresh          jsonapi.Field[bool]   `json:"refresh"`
	PlanOnly         jsonapi.Field[bool]   `json:"plan-only"`
	AllowEmptyApply  bool                  `json:"allow-empty-apply"`
	Destroy          bool                  `json:"is-destroy"`
	RefreshOnly      bool                  `json:"refresh-only"`
	SavePlan         bool                  `json:"save-plan"`
	Targets          []string              `json:"target-addrs"`
	Replacements     []string              `json:"replace-addrs"`
	PolicyPaths      []string              `json:"policy-paths"`
	InvokedActions   []string              `json:"invoke-action-addrs"`
	Variables        []runVariable         `json:"variables"`
}

func (s *Service) createRun(c *kernel.Call) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[runInput](c, "runs")
	if err != nil {
		return nil, err
	}
	w, cv, err := s.linkedCode(c, data.Related)
	if err != nil {
		return nil, err
	}
	in := data.Attributes
	options := RunOptions{
		Source: "tfe-api", Message: "Queued manually via the Terraform Enterprise API",
		AutoApply: w.autoApply, Refresh: true, PlanOnly: cv.speculative, CreatorCannotApply: !c.May(rights.ApplyRuns, w),
		allowEmptyApply: in.AllowEmptyApply, destroy: in.Destroy, refreshOnly: in.RefreshOnly, savePlan: in.SavePlan,
		targets: in.Targets, replacements: in.Replacements, variables: in.Variables,
		policyPaths: in.PolicyPaths, invokedActions: in.InvokedActions,
	}
	if s.Dialect.DropsRunOptions {
		options.Message, options.refreshOnly, options.savePlan = "", false, false
	}
	in.Message.Update(&options.Message)
	in.AutoApply.Update(&options.AutoApply)
	in.Refresh.Update(&options.Refresh)
	in.PlanOnly.Update(&options.PlanOnly)
	if err := jsonapi.FirstError(s.changeVersion(&options.terraformVersion, in.TerraformVersion),
		s.checkRun(w, cv, options, in)); err != nil {
		return nil, err
	}
	r := s.AddRun(w, cv, c.Caller.User, options)
	echo := s.renderRun(r)
	if s.Dialect.ForgetsRunMessage {
		r.Message = "" // Only this reply has it.
	}
	return jsonapi.Created(echo), nil
}

// linkedCode finds the workspace that a request links, demands the route's right on it, and picks the code to execute there.
func (s *Service) linkedCode(c *kernel.Call, l jsonapi.Linkages) (*Workspace, *configurationVersion, error) {
	w, err := kernel.LinkedObject(l, "workspace", "workspaces", &s.Workspaces)
	if err != nil {
		return nil, nil, err
	}
	if err := c.Allow(w); err != nil {
		return nil, nil, err
	}
	cv, err := s.configurationForRun(w, l)
	return w, cv, err
}

func (s *Service) checkRun(w *Workspace, cv *configurationVersion, o RunOptions, in runInput) error {
	switch {
	case s.Dialect.UncheckedRuns:
		return nil
	case w.EffectiveExecution().Mode == ModeLocal && !s.Quirks.AcceptLocalModeRuns:
		return jsonapi.Unprocessable("Runs cannot be created in a workspace whose execution mode is local")
	case o.destroy && o.refreshOnly:
		return jsonapi.Invalid("refresh-only", "Refresh only cannot be combined with a destroy run")
	case o.refreshOnly && (!o.Refresh || len(o.replacements) > 0):
		return jsonapi.Invalid("refresh-only", "Refresh only cannot be combined with refresh false or replace addresses")
	case o.destroy && !w.allowDestroyPlan:
		return jsonapi.Invalid("is-destroy", "Destroy plans are not allowed in this workspace")
	case o.terraformVersion != "" && !o.PlanOnly:
		return jsonapi.Invalid("terraform-version", "Terraform version can only be set for a plan-only run")
	case cv.speculative && !o.PlanOnly:
		return jsonapi.Invalid("plan-only", "A speculative configuration version can only be used for plan-only runs")
	case o.PlanOnly && o.savePlan:
		return jsonapi.Invalid("save-plan", "Save plan cannot be combined with plan only")
	case o.PlanOnly && in.AutoApply.Value && s.Quirks.RefusePlanOnlyAutoApply:
		return jsonapi.Invalid("auto-apply", "Auto apply cannot be combined with plan only")
	case slices.ContainsFunc(o.variables, func(v runVariable) bool { return !variableKeyForm.MatchString(v.Key) }):
		return jsonapi.Invalid("variables", "Variables need a key without spaces or equals signs")
	}
	return nil
}

func (s *Service) configurationForRun(w *Workspace, l jsonapi.Linkages) (*configurationVersion, error) {
	missing := jsonapi.Unprocessable("Configuration version is missing")
	cv, versions := w.CurrentConfiguration, s.workspaceConfigurations.Of(w)
	switch {
	case !jsonapi.IsNull(l["configuration-version"].Data):
		var err error
		if cv, err = kernel.LinkedObject(l, "configuration-version", "configuration-versions", &s.configurations); err != nil {
			return nil, err
		}
	case s.Dialect.RunsNewestConfiguration && len(versions) == 0:
		return nil, jsonapi.StatusProblem(http.StatusNotFound, "fetching configuration: resource not found")
	case s.Dialect.RunsNewestConfiguration:
		cv = versions[len(versions)-1]
	case cv == nil:
		cv = lists.First(lists.Reversed(versions), func(v *configurationVersion) bool {
			return v.inProcessing() && !v.speculative && !v.provisional
		})
	}
	switch {
	case cv == nil, cv.inIngress() && s.Quirks.DuringIngress == dialect.IngressMissing:
		return nil, missing
	case cv.workspace.Org != w.Org, !s.viewerMay(rights.ReadRuns, cv):
		return nil, jsonapi.ErrNotFound
	case s.Dialect.UncheckedRuns, cv.status == configurationUploaded, cv.inIngress() && s.Quirks.DuringIngress == dialect.IngressAcceptsRun:
		return cv, nil
	case cv.status == configurationPending, cv.status == configurationFetching:
		return nil, jsonapi.Unprocessable("Configuration version is still being processed")
	}
	return nil, jsonapi.Unprocessable("Configuration version is " + cv.status + " and cannot be used")
}
