package api

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"time"
)

// Workspace is a workspace as the server reports it.
type Workspace struct {
	WorkspaceAttributes

	ID                            string
	Organization                  string
	ProjectID                     string
	SSHKeyID                      string
	CurrentRunID                  string
	CurrentConfigurationVersionID string
	CurrentStateVersionID         string
	// LockedBy is of type runs, users or teams.
	LockedBy Reference
	// Tags is filled by every finder except WorkspaceStatus.
	Tags Tags

	// CurrentCode is nil unless the reply held it.
	CurrentCode *ConfigurationVersion

	// variables is nil unless the reply held all of the workspace's variables.
	variables map[string]Variable
	// currentRun and assessment are nil unless the reply held them.
	currentRun   *Run
	assessment   *Assessment
	assessmentID string
	// onOTF is true where pages have other addresses than on HCP Terraform.
	onOTF bool
}

// WorkspaceAttributes are the plain fields of a Workspace.
type WorkspaceAttributes struct {
	Name                        string     `json:"name"`
	Description                 string     `json:"description"`
	CreatedAt                   time.Time  `json:"created-at"`
	TerraformVersion            string     `json:"terraform-version"`
	WorkingDirectory            string     `json:"working-directory"`
	AutoApply                   bool       `json:"auto-apply"`
	AutoApplyRunTrigger         bool       `json:"auto-apply-run-trigger"`
	AllowDestroyPlan            bool       `json:"allow-destroy-plan"`
	SpeculativeEnabled          bool       `json:"speculative-enabled"`
	AssessmentsEnabled          bool       `json:"assessments-enabled"`
	StructuredRunOutputEnabled  bool       `json:"structured-run-output-enabled"`
	QueueAllRuns                bool       `json:"queue-all-runs"`
	FileTriggersEnabled         bool       `json:"file-triggers-enabled"`
	TriggerPatterns             []string   `json:"trigger-patterns"`
	TriggerPrefixes             []string   `json:"trigger-prefixes"`
	GlobalRemoteState           bool       `json:"global-remote-state"`
	ProjectRemoteState          bool       `json:"project-remote-state"`
	AutoDestroyAt               *time.Time `json:"auto-destroy-at"`
	AutoDestroyActivityDuration string     `json:"auto-destroy-activity-duration"`
	InheritsProjectAutoDestroy  bool       `json:"inherits-project-auto-destroy"`
	SourceName                  string     `json:"source-name"`
	SourceURL                   string     `json:"source-url"`
	TagNames                    []string   `json:"tag-names"`
	VCSRepo                     *VCSRepo   `json:"vcs-repo"`
	Locked                      bool       `json:"locked"`
	LockedReason                string     `json:"locked-reason"`
	ResourceCount               int64      `json:"resource-count"`

	// ExecutionMode and AgentPoolID are the effective ones, inherited or not.
	ExecutionMode     string              `json:"execution-mode"`
	AgentPoolID       string              `json:"agent-pool-id"`
	SettingOverwrites *WorkspaceOverwrite `json:"setting-overwrites"`

	Permissions WorkspacePermissions `json:"permissions"`
}

// VCSRepo is a workspace's connection to a repository.
type VCSRepo struct {
	Identifier              string `json:"identifier"`
	Branch                  string `json:"branch"`
	OAuthTokenID            string `json:"oauth-token-id"`
	GitHubAppInstallationID string `json:"github-app-installation-id"`
	IngressSubmodules       bool   `json:"ingress-submodules"`
	TagsRegex               string `json:"tags-regex"`
}

// WorkspaceOverwrite is true where the workspace has a value of its own, false where it inherits.
type WorkspaceOverwrite struct {
	ExecutionMode bool `json:"execution-mode"`
	AgentPool     bool `json:"agent-pool"`
}

// CanInherit reports whether the server tells inherited execution settings from a workspace's
// own. One without projects may send the flags, but they never change.
func (w Workspace) CanInherit() bool { return w.SettingOverwrites != nil && w.ProjectID != "" }

func newWorkspace(data object[WorkspaceAttributes], index included) Workspace {
	related := data.Relationships
	w := Workspace{
		WorkspaceAttributes:           data.Attributes,
		ID:                            data.ID,
		Organization:                  related["organization"].one().ID,
		ProjectID:                     related["project"].one().ID,
		SSHKeyID:                      related["ssh-key"].one().ID,
		CurrentRunID:                  related["current-run"].one().ID,
		CurrentConfigurationVersionID: related["current-configuration-version"].one().ID,
		CurrentStateVersionID:         related["current-state-version"].one().ID,
		LockedBy:                      related["locked-by"].one(),
		Tags:                          index.tags(related),
		CurrentCode:                   findIncluded(index, related["current-configuration-version"], newConfigurationVersion),
		variables:                     index.variables(related),
		currentRun:                    findIncluded(index, related["current-run"], newRun),
		assessment:                    findIncluded(index, related["current-assessment-result"], newAssessment),
		assessmentID:                  related["current-assessment-result"].one().ID,
	}
	if run := w.currentRun; run != nil {
		if plan, ok := index[Reference{run.Plan.collection, run.Plan.ID}]; ok {
			_ = json.Unmarshal(plan.Attributes, &run.Plan) // What is missing is read when it is needed.
		}
	}
	w.AgentPoolID = cmp.Or(related["agent-pool"].one().ID, w.AgentPoolID)
	// Terraform Enterprise had projects and links to pages before it had inheritance.
	w.onOTF = w.SettingOverwrites != nil && w.ProjectID == "" && data.Links["self-html"] == nil
	return w
}

// Workspaces holds the calls for workspaces.
// They use our own documents: go-tfe cannot clear some settings, and drops included variables and the marks of inherited tags.
type Workspaces struct{ client *Client }

// Workspaces returns those calls.
func (c *Client) Workspaces() Workspaces { return Workspaces{c} }

// Status reads a workspace afresh in exactly one request, without its key/value tags.
func (ns Workspaces) Status(ctx context.Context, id string) (Workspace, error) {
	got, err := getObject[WorkspaceAttributes](ctx, ns.client, route("workspaces", id), nil)
	return newWorkspace(got.Data, nil), err
}

// Get reads a workspace afresh.
func (ns Workspaces) Get(ctx context.Context, id string) (Workspace, error) {
	return ns.read(ctx, route("workspaces", id), includeTags)
}

// ByName reads a workspace afresh.
func (ns Workspaces) ByName(ctx context.Context, organization, name string) (Workspace, error) {
	return ns.read(ctx, route("organizations", organization, "workspaces", name), includeTags)
}

// WithCurrentRun reads a workspace by ID, or else by name, in one request: with its current run
// and assessment, and without its key/value tags.
func (ns Workspaces) WithCurrentRun(ctx context.Context, id, organization, name string) (Workspace, error) {
	path := route("workspaces", id)
	if id == "" {
		path = route("organizations", organization, "workspaces", name)
	}
	return ns.read(ctx, path, includeRun|includeAssessment)
}

// BeforeRun is Status with the workspace's current run and code, where the server includes them.
func (ns Workspaces) BeforeRun(ctx context.Context, id string) (Workspace, error) {
	return ns.read(ctx, route("workspaces", id), includeRun|includeCode)
}

func (ns Workspaces) read(ctx context.Context, path string, includes includeSet) (Workspace, error) {
	got, err := withIncludes(&ns.client.features.workspaceRead, includes,
		func(query url.Values) (document[object[WorkspaceAttributes]], error) {
			return getObject[WorkspaceAttributes](ctx, ns.client, path, query)
		})
	if err != nil {
		return Workspace{}, err
	}
	w := newWorkspace(got.Data, indexIncluded(got.Included))
	if includes&includeTags == 0 {
		return w, nil
	}
	return ns.withTags(ctx, w)
}

func (ns Workspaces) withTags(ctx context.Context, w Workspace) (_ Workspace, err error) {
	w.Tags, err = ns.client.completeTags(ctx, w.Tags, "workspaces", w.ID)
	return w, err
}

// URL is the workspace's page in a browser.
func (ns Workspaces) URL(w Workspace) string {
	if w.onOTF {
		return ns.client.page("organizations", w.Organization, "workspaces", w.Name)
	}
	return ns.client.page(w.Organization, "workspaces", w.Name)
}

// ID returns the ID of the workspace of that name.
func (ns Workspaces) ID(ctx context.Context, organization, name string) (string, error) {
	return readOnceIfBulk(ctx, ns.client, "ID of workspace "+organization+"/"+name, func() (string, error) {
		got, err := getObject[struct{}](ctx, ns.client, route("organizations", organization, "workspaces", name), nil)
		return got.Data.ID, err
	})
}
