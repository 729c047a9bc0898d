package sandbox_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const forbidsCreation = `deny contains r.address if { some r in input.plan.resource_changes; "create" in r.change.actions }`

var (
	planOnly    = tfe.RunCreateOptions{PlanOnly: new(true)}
	overridable = tfe.PolicySetCreateOptions{Overridable: new(true)}
)

func (f *fixture) setOutcome(r *tfe.Run) *tfe.PolicySetOutcome {
	return must(f.api.PolicySetOutcomes.List(f.t.Context(), f.firstStage(r).PolicyEvaluations[0].ID, nil)).Items[0]
}

func TestOPAFailureWaitsForAnOverride(t *testing.T) {
	t.Parallel()
	needOPA(t)
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.scripted("app")
	f.policySet("guard", overridable, f.policy("frozen", tfe.EnforcementMandatory, forbidsCreation))
	r := f.reach(f.run(w, tfe.RunCreateOptions{}), tfe.RunPostPlanAwaitingDecision)
	stage := f.firstStage(r)
	equal(t, "mandatory failures", stage.PolicyEvaluations[0].ResultCount.MandatoryFailed, 1)
	outcomes := "policy-evaluations/" + stage.PolicyEvaluations[0].ID + "/policy-set-outcomes?filter[0][status]=failed"
	f.expect("GET", outcomes, "", 200, `"policy_name":"frozen"`)
	f.expect("GET", outcomes+"&filter[0][enforcementLevel]=advisory", "", 200, `"data":[]`)

	must(f.api.TaskStages.Override(ctx, stage.ID, tfe.TaskStageOverrideOptions{Comment: new("agreed")}))
	f.confirmable(f.reach(r, tfe.RunPostPlanCompleted))
	equal(t, "evaluation", f.firstStage(r).PolicyEvaluations[0].Status, tfe.PolicyEvaluationOverridden)
	f.expect("GET", "runs/"+r.ID+"/comments", "", 200, "agreed")
	f.expect("POST", "task-stages/"+stage.ID+"/actions/override", "", 409, "transition not allowed")
	equal(t, "stage of a plan", f.firstStage(f.reach(f.run(w, planOnly), tfe.RunErrored)).Status, tfe.TaskStageFailed)
}

func TestOPAOutcomes(t *testing.T) {
	t.Parallel()
	needOPA(t)
	for name, c := range map[string]struct {
		level   tfe.EnforcementLevel
		rules   string
		status  tfe.RunStatus
		outcome string
	}{
		"advisory":        {tfe.EnforcementAdvisory, forbidsCreation, tfe.RunApplied, "failed"},
		"not overridable": {tfe.EnforcementMandatory, forbidsCreation, tfe.RunErrored, "failed"},
		"older syntax":    {tfe.EnforcementMandatory, `deny["no"] { input.run.workspace.name != "app" }`, tfe.RunApplied, "passed"},
		"no array":        {tfe.EnforcementMandatory, `deny := true`, tfe.RunErrored, "must return an array"},
		"no rule":         {tfe.EnforcementMandatory, `other := []`, tfe.RunErrored, "is undefined"},
		"no parse":        {tfe.EnforcementMandatory, `deny := [`, tfe.RunErrored, "rule.rego:2"},
		"network":         {tfe.EnforcementMandatory, `deny := [http.send({"method": "get", "url": "URL"})]`, tfe.RunErrored, "off the network"},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, sandbox.Options{})
			f.policySet("guard", tfe.PolicySetCreateOptions{}, f.policy("rule", c.level, strings.Replace(c.rules, "URL", f.destination(), 1)))
			set := f.setOutcome(f.reach(f.run(f.scripted("app"), autoApply), c.status))
			if set.Error == "" {
				equal(t, "outcome", set.Outcomes[0].Status, c.outcome)
			} else if !strings.Contains(set.Error, c.outcome) {
				t.Errorf("got the error %q, want one with %q", set.Error, c.outcome)
			}
		})
	}
}

func TestRunFailsClearlyWithoutOPA(t *testing.T) {
	f := start(t, sandbox.Options{})
	t.Setenv("PATH", t.TempDir())
	f.policySet("guard", overridable, f.policy("rule", tfe.EnforcementAdvisory, `deny := []`))
	set := f.setOutcome(f.reach(f.run(f.scripted("app"), autoApply), tfe.RunErrored))
	equal(t, "says why", strings.Contains(set.Error, "found none on its PATH"), true)
}

func TestVersionedOPASetSeesADestroyRun(t *testing.T) {
	t.Parallel()
	needOPA(t)
	f := start(t, sandbox.Options{})
	w, set := f.scripted("app"), f.policySet("guard", tfe.PolicySetCreateOptions{Kind: tfe.OPA})
	files := map[string]string{"rules/keep.rego": "package keep\ndeny contains \"no\" if input.run.is_destroy"}
	f.uploadPolicies(set, files)
	equal(t, "error", strings.Contains(f.setOutcome(f.reach(f.run(w, autoApply), tfe.RunErrored)).Error, "policies.hcl"), true)
	files["policies.hcl"] = "policy \"keep\" {\n query = \"data.keep.deny\"\n enforcement_level = \"mandatory\"\n}"
	f.uploadPolicies(set, files)
	f.reach(f.run(w, autoApply), tfe.RunApplied)
	r := f.reach(f.run(w, tfe.RunCreateOptions{IsDestroy: new(true)}), tfe.RunErrored)
	equal(t, "outcome", f.setOutcome(r).Outcomes[0].Status, "failed")
}

func TestSentinelIsNotEvaluatedUnlessScripted(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.scripted("app")
	set := f.policySet("guard", tfe.PolicySetCreateOptions{}, f.policy("advice", tfe.EnforcementAdvisory, ""),
		f.policy("soft", tfe.EnforcementSoft, ""), f.policy("hard", tfe.EnforcementHard, ""))
	checkOf := func(options tfe.RunCreateOptions, status tfe.RunStatus) *tfe.PolicyCheck {
		return must(f.api.PolicyChecks.Read(ctx, f.reach(f.run(w, options), status).PolicyChecks[0].ID))
	}
	unscripted := checkOf(autoApply, tfe.RunApplied)
	equal(t, "passed", unscripted.Result.Passed, 0)
	f.expect("GET", "policy-checks/"+unscripted.ID+"/output", "", 200, "guard/hard (hard-mandatory)\n\nResult: not evaluated")

	f.ScriptSentinel("advice", false)
	f.ScriptSentinel("hard", true)
	equal(t, "result", *checkOf(autoApply, tfe.RunApplied).Result,
		tfe.PolicyResult{Result: true, Passed: 1, AdvisoryFailed: 1, TotalFailed: 1})
	f.ScriptSentinel("soft", false)
	equal(t, "a plan is overridable", checkOf(planOnly, tfe.RunPolicySoftFailed).Actions.IsOverridable, false)
	r := must(f.api.PolicyChecks.Override(ctx, checkOf(tfe.RunCreateOptions{}, tfe.RunPolicyOverride).ID)).Run
	f.confirmable(f.reach(r, tfe.RunPolicyChecked))
	check(f.api.Runs.Discard(ctx, r.ID, tfe.RunDiscardOptions{}))
	f.ScriptSentinel("hard", false)
	equal(t, "status", checkOf(autoApply, tfe.RunErrored).Status, tfe.PolicyHardFailed)

	must(f.api.PolicySets.Update(ctx, set.ID, tfe.PolicySetUpdateOptions{AgentEnabled: new(true), Overridable: new(true)}))
	f.reach(f.run(w, autoApply), tfe.RunPostPlanAwaitingDecision)
}

func TestCloudBlockShowsPolicyResults(t *testing.T) {
	t.Parallel()
	needOPA(t)
	cli, f, dir := cliPath(t), start(t, sandbox.Options{}), t.TempDir()
	f.policySet("guard", overridable, f.policy("frozen", tfe.EnforcementMandatory, forbidsCreation))
	f.policySet("legacy", tfe.PolicySetCreateOptions{}, f.policy("limits", tfe.EnforcementHard, ""))
	check(os.WriteFile(filepath.Join(dir, "main.tf"), []byte(`
		terraform {
		  cloud {
		    hostname     = "`+f.Hostname()+`"
		    organization = "sandbox"
		    workspaces { name = "app" }
		  }
		}
		resource "terraform_data" "this" {}`), 0o600))
	terraform := func(args string, wanted ...string) {
		cmd := exec.CommandContext(t.Context(), cli, append(strings.Fields(args), "-no-color", "-input=false")...)
		cmd.Dir, cmd.Env = dir, append(f.Env(), "CHECKPOINT_DISABLE=1", "HOME="+t.TempDir())
		out, _ := cmd.CombinedOutput()
		for _, text := range wanted {
			if !strings.Contains(string(out), text) {
				t.Fatalf("%s does not show %q:\n%s", args, text, out)
			}
		}
	}
	terraform("init", "successfully initialized")
	terraform("plan", "Policy name: frozen", "Overall Result: FAILED")
	must(f.api.Policies.Update(t.Context(), f.firstID("organizations/sandbox/policies"), tfe.PolicyUpdateOptions{
		EnforcementLevel: new(tfe.EnforcementAdvisory),
	}))
	terraform("apply -auto-approve", "Advisory", "Sentinel Result: not evaluated", "1 added")
}
