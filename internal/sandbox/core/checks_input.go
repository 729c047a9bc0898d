package core

import (
	"encoding/json"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// TaskFacts is the part of a run task's request that describes the run.
type TaskFacts struct {
	ConfigurationID  string            `json:"configuration_version_id"`
	Speculative      bool              `json:"is_speculative"`
	Organization     string            `json:"organization_name"`
	RunURL           string            `json:"run_app_url"`
	CreatedAt        jsonapi.Timestamp `json:"run_created_at"`
	CreatedBy        string            `json:"run_created_by"`
	RunID            string            `json:"run_id"`
	Message          string            `json:"run_message"`
	Branch           *string           `json:"vcs_branch"`
	CommitURL        *string           `json:"vcs_commit_url"`
	PullRequestURL   *string           `json:"vcs_pull_request_url"`
	RepositoryURL    *string           `json:"vcs_repo_url"`
	WorkspaceURL     string            `json:"workspace_app_url"`
	WorkspaceID      string            `json:"workspace_id"`
	WorkspaceName    string            `json:"workspace_name"`
	WorkingDirectory string            `json:"workspace_working_directory"`
}

// TaskFactsOf describes a run to a run task.
func (s *Service) TaskFactsOf(r *Run) TaskFacts {
	w := r.Workspace
	page := s.URL("/app/" + w.Org.Name + "/" + w.Name)
	facts := TaskFacts{
		ConfigurationID: r.Configuration.ID, Speculative: r.PlanOnly, Organization: w.Org.Name, RunURL: page + "/runs/" + r.ID,
		CreatedAt: r.CreatedAt, CreatedBy: r.Creator.Name, RunID: r.ID, Message: r.Message,
		WorkspaceURL: page, WorkspaceID: w.ID, WorkspaceName: w.Name, WorkingDirectory: w.workingDirectory,
	}
	if commit := r.Configuration.Commit(); commit.SHA != "" {
		facts.Branch, facts.CommitURL = jsonapi.Nullable(commit.Branch), &commit.URL
	}
	if w.vcs.connected() {
		facts.RepositoryURL = new(VCSHost + w.vcs.identifier)
	}
	return facts
}

type policyRun struct {
	ID           string                    `json:"id"`
	CreatedAt    jsonapi.Timestamp         `json:"created_at"`
	CreatedBy    string                    `json:"created_by"`
	Message      string                    `json:"message"`
	CommitSHA    *string                   `json:"commit_sha"`
	Destroy      bool                      `json:"is_destroy"`
	Refresh      bool                      `json:"refresh"`
	RefreshOnly  bool                      `json:"refresh_only"`
	Speculative  bool                      `json:"speculative"`
	Replacements []string                  `json:"replace_addrs,omitempty"`
	Targets      []string                  `json:"target_addrs,omitempty"`
	Variables    map[string]policyVariable `json:"variables"`
	Project      map[string]string         `json:"project"`
	Organization map[string]string         `json:"organization"`
	Workspace    policyWorkspace           `json:"workspace"`
}

type policyVariable struct {
	Category  string `json:"category"`
	Sensitive bool   `json:"sensitive"`
}

type policyWorkspace struct {
	ID               string            `json:"id"`
	Name             string            `json:"name"`
	CreatedAt        jsonapi.Timestamp `json:"created_at"`
	Description      *string           `json:"description"`
	ExecutionMode    string            `json:"execution_mode"`
	AutoApply        bool              `json:"auto_apply"`
	Tags             []string          `json:"tags"`
	WorkingDirectory *string           `json:"working_directory"`
	Repository       *policyRepository `json:"vcs_repo"`
}

type policyRepository struct {
	Identifier        string `json:"identifier"`
	DisplayIdentifier string `json:"display_identifier"`
	Branch            string `json:"branch"`
	Submodules        bool   `json:"ingress_submodules"`
}

// PolicyInput returns the document that OPA policies read. It may release the lock.
func (s *Service) PolicyInput(r *Run) ([]byte, error) {
	plan, err := r.executor.planJSON(false)
	if err != nil {
		return nil, err
	}
	return json.Marshal(struct {
		Plan json.RawMessage `json:"plan"`
		Run  policyRun       `json:"run"`
	}{plan, describeToPolicies(r)})
}

func describeToPolicies(r *Run) policyRun {
	w := r.Workspace
	run := policyRun{
		ID: r.ID, CreatedAt: r.CreatedAt, CreatedBy: r.Creator.Name, Message: r.Message,
		CommitSHA: jsonapi.Nullable(r.Configuration.Commit().SHA),
		Destroy:   r.destroy, Refresh: r.Refresh, RefreshOnly: r.refreshOnly, Speculative: r.PlanOnly,
		Replacements: r.replacements, Targets: r.targets, Variables: map[string]policyVariable{},
		Project: map[string]string{"id": w.Project.ID, "name": w.Project.Name}, Organization: map[string]string{"name": w.Org.Name},
		Workspace: policyWorkspace{
			ID: w.ID, Name: w.Name, CreatedAt: w.CreatedAt, Description: jsonapi.Nullable(w.description), ExecutionMode: r.execution.Mode,
			AutoApply: w.autoApply, Tags: lists.OrEmpty(w.flatTags), WorkingDirectory: jsonapi.Nullable(w.workingDirectory),
		},
	}
	for _, v := range r.resolvedVariables {
		category := "input"
		if v.Category == categoryEnv {
			category = "environment"
		}
		run.Variables[v.Name] = policyVariable{category, v.sensitive}
	}
	if w.vcs.connected() {
		run.Workspace.Repository = &policyRepository{w.vcs.identifier, w.vcs.identifier, w.vcs.branch, w.vcs.submodules}
	}
	return run
}
