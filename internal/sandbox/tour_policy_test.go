package sandbox_test

import (
	"cmp"
	"os/exec"
	"testing"

	tfe "github.com/hashicorp/go-tfe"
)

var _ = registerTour((*fixture).tourPolicies)

func needOPA(t testing.TB) {
	if _, err := exec.LookPath("opa"); err != nil {
		t.Skip("needs opa")
	}
}

// policy makes an OPA policy whose query is data.NAME.deny, or without rules a Sentinel one.
func (f *fixture) policy(name string, level tfe.EnforcementLevel, rules string) *tfe.Policy {
	options := tfe.PolicyCreateOptions{Name: &name, EnforcementLevel: &level}
	if rules != "" {
		options.Kind, options.Query, rules = tfe.OPA, new("data."+name+".deny"), "package "+name+"\n"+rules
	}
	p := must(f.api.Policies.Create(f.t.Context(), org, options))
	check(f.api.Policies.Upload(f.t.Context(), p.ID, []byte(cmp.Or(rules, "main = true"))))
	return p
}

// policySet is global unless the options say otherwise, and of the kind of its policies.
func (f *fixture) policySet(name string, options tfe.PolicySetCreateOptions, policies ...*tfe.Policy) *tfe.PolicySet {
	options.Name = &name
	if options.Global == nil {
		options.Global = new(true)
	}
	for _, p := range policies {
		options.Kind, options.Policies = p.Kind, append(options.Policies, &tfe.Policy{ID: p.ID})
	}
	return must(f.api.PolicySets.Create(f.t.Context(), org, options))
}

func (f *fixture) uploadPolicies(set *tfe.PolicySet, files map[string]string) *tfe.PolicySetVersion {
	v := must(f.api.PolicySetVersions.Create(f.t.Context(), set.ID))
	url, _ := v.Links["upload"].(string)
	check(f.api.ConfigurationVersions.UploadTarGzip(f.t.Context(), url, archive(files)))
	return v
}

func (f *fixture) tourPolicies() {
	api, ctx, w := f.api, f.t.Context(), f.scripted("governed")
	p := f.policy("limits", tfe.EnforcementSoft, "")
	must(api.Policies.Update(ctx, p.ID, tfe.PolicyUpdateOptions{Description: new("text")}))
	must(api.Policies.Download(ctx, p.ID))
	set := f.policySet("managed", tfe.PolicySetCreateOptions{Global: new(false)})
	must(api.PolicySets.Update(ctx, set.ID, tfe.PolicySetUpdateOptions{AgentEnabled: new(true), Overridable: new(true)}))
	path := "policy-sets/" + set.ID
	for _, member := range [][3]string{
		{"workspace-exclusions", "workspaces", w.ID}, {"project-exclusions", "projects", w.Project.ID},
		{"projects", "projects", w.Project.ID}, {"workspaces", "workspaces", w.ID}, {"policies", "policies", p.ID},
	} {
		for _, method := range []string{"POST", "DELETE"} {
			f.expect(method, path+"/relationships/"+member[0], `{"data":[{"type":"`+member[1]+`","id":"`+member[2]+`"}]}`, 204, "")
		}
	}
	for _, method := range []string{"POST", "DELETE"} {
		f.expect(method, path+"/tag-selectors", `{"data":[{"tag-key":"env","tag-value":null,"is-exclude":false}]}`, 204, "")
	}
	parameter := must(api.PolicySetParameters.Create(ctx, set.ID, tfe.PolicySetParameterCreateOptions{
		Key: new("size"), Category: new(tfe.CategoryPolicySet),
	}))
	must(api.PolicySetParameters.Update(ctx, set.ID, parameter.ID, tfe.PolicySetParameterUpdateOptions{Sensitive: new(true)}))
	f.get(path+"/parameters", path+"/parameters/"+parameter.ID)
	check(api.PolicySetParameters.Delete(ctx, set.ID, parameter.ID))

	version := f.uploadPolicies(set, map[string]string{"sentinel.hcl": `policy "limits" { source = "./limits.sentinel" }`})
	must(api.PolicySets.Update(ctx, set.ID, tfe.PolicySetUpdateOptions{Global: new(true)}))
	f.policySet("checked", tfe.PolicySetCreateOptions{}, p)
	r := f.reach(f.run(w, autoApply), tfe.RunApplied)
	evaluation := "policy-evaluations/" + f.firstID("task-stages/"+r.TaskStages[0].ID+"/policy-evaluations")
	f.get("policies/"+p.ID, "organizations/sandbox/policies?filter[kind]=sentinel", "organizations/sandbox/policy-sets?include=policies",
		path+"?include=current_version", path+"/versions", "policy-set-versions/"+version.ID, "policy-checks/"+r.PolicyChecks[0].ID,
		evaluation, "policy-set-outcomes/"+f.firstID(evaluation+"/policy-set-outcomes"))
	check(api.PolicySets.Delete(ctx, set.ID))
	check(api.Policies.Delete(ctx, p.ID))

	for _, kind := range []string{"sentinel-versions", "opa-versions"} {
		f.expect("POST", "admin/"+kind, document(kind, `"version":"1.2.3","url":"https://releases.sandbox.test/tool","sha":"00"`), 201, "")
		tool := "admin/" + kind + "/" + f.firstID("admin/"+kind)
		f.get(tool)
		f.expect("DELETE", tool, "", 204, "")
	}
}
