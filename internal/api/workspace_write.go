package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// WorkspaceChange is the body of a create or an update. Only what is set is sent.
type WorkspaceChange struct {
	Name                        *string                 `json:"name,omitzero"`
	Description                 *string                 `json:"description,omitzero"`
	TerraformVersion            *string                 `json:"terraform-version,omitzero"`
	WorkingDirectory            *string                 `json:"working-directory,omitzero"`
	AutoApply                   *bool                   `json:"auto-apply,omitzero"`
	AutoApplyRunTrigger         *bool                   `json:"auto-apply-run-trigger,omitzero"`
	AllowDestroyPlan            *bool                   `json:"allow-destroy-plan,omitzero"`
	SpeculativeEnabled          *bool                   `json:"speculative-enabled,omitzero"`
	AssessmentsEnabled          *bool                   `json:"assessments-enabled,omitzero"`
	StructuredRunOutputEnabled  *bool                   `json:"structured-run-output-enabled,omitzero"`
	QueueAllRuns                *bool                   `json:"queue-all-runs,omitzero"`
	FileTriggersEnabled         *bool                   `json:"file-triggers-enabled,omitzero"`
	TriggerPatterns             []string                `json:"trigger-patterns,omitzero"`
	TriggerPrefixes             []string                `json:"trigger-prefixes,omitzero"`
	GlobalRemoteState           *bool                   `json:"global-remote-state,omitzero"`
	ProjectRemoteState          *bool                   `json:"project-remote-state,omitzero"`
	AutoDestroyAt               Nullable[string]        `json:"auto-destroy-at,omitzero"`
	AutoDestroyActivityDuration Nullable[string]        `json:"auto-destroy-activity-duration,omitzero"`
	InheritsProjectAutoDestroy  *bool                   `json:"inherits-project-auto-destroy,omitzero"`
	SourceName                  *string                 `json:"source-name,omitzero"`
	SourceURL                   *string                 `json:"source-url,omitzero"`
	VCSRepo                     Nullable[VCSRepoChange] `json:"vcs-repo,omitzero"`
	ExecutionMode               *string                 `json:"execution-mode,omitzero"`
	AgentPoolID                 *string                 `json:"agent-pool-id,omitzero"`
	SettingOverwrites           *WorkspaceOverwrite     `json:"setting-overwrites,omitzero"`

	ProjectID *string `json:"-"`
	// Tags, unless nil, replaces the workspace's own key/value tags.
	Tags map[string]string `json:"-"`
	// TagNames is honoured on create only; see ChangeTagNames.
	TagNames []string `json:"-"`
}

// VCSRepoChange sets part of a repository connection; the server keeps what is left out.
type VCSRepoChange struct {
	Identifier              *string `json:"identifier,omitzero"`
	Branch                  *string `json:"branch,omitzero"`
	OAuthTokenID            *string `json:"oauth-token-id,omitzero"`
	GitHubAppInstallationID *string `json:"github-app-installation-id,omitzero"`
	IngressSubmodules       *bool   `json:"ingress-submodules,omitzero"`
	TagsRegex               *string `json:"tags-regex,omitzero"`
}

func (ns Workspaces) write(ctx context.Context, method, path string, change WorkspaceChange) (Workspace, error) {
	related := map[string]relationship{}
	if change.ProjectID != nil {
		related["project"] = toOne("projects", *change.ProjectID)
	}
	if change.Tags != nil {
		related["tag-bindings"] = tagBindings(change.Tags)
	}
	if len(change.TagNames) > 0 {
		related["tags"] = relate(flatTags(change.TagNames))
	}
	got, err := writeObject[WorkspaceAttributes](ctx, ns.client, method, path, object[*WorkspaceChange]{
		Type: "workspaces", Attributes: &change, Relationships: related,
	})
	if Mentions(err, "engine version") {
		err = fmt.Errorf("%w.\n\nOn this server terraform_version is \"latest\" or an exact version, not a constraint", err)
	}
	return newWorkspace(got.Data, nil), err
}

// Create makes a workspace once. The error is an *ExistsError if its name is taken.
// Replies to writes hold no key/value tags; see WorkspaceTags and InheritedTags.
func (ns Workspaces) Create(ctx context.Context, organization string, change WorkspaceChange) (Workspace, error) {
	return createOnce(ctx, ns.client, creation[Workspace]{
		key: strings.ToLower("workspace " + organization + "/" + *change.Name),
		create: func(ctx context.Context) (Workspace, error) {
			return ns.write(ctx, http.MethodPost, route("organizations", organization, "workspaces"), change)
		},
		find: func(ctx context.Context) ([]Workspace, error) {
			return asList(ns.ByName(ctx, organization, *change.Name))
		},
		identify: func(w Workspace) (string, time.Time) { return w.ID, w.CreatedAt },
	})
}

// Update sends change and returns the result.
func (ns Workspaces) Update(ctx context.Context, id string, change WorkspaceChange) (Workspace, error) {
	return ns.write(ctx, http.MethodPatch, route("workspaces", id), change)
}

// CopyDefaultExecution stands in for inheritance on a server that lacks it: it gives the workspace
// the mode and pool that a new one would get.
func (ns Workspaces) CopyDefaultExecution(ctx context.Context, w Workspace) (Workspace, error) {
	got, err := getObject[struct {
		Mode string `json:"default-execution-mode"`
	}](ctx, ns.client, route("organizations", w.Organization), nil)
	if err != nil {
		return Workspace{}, fmt.Errorf("reading the organization's default execution mode: %w", err)
	}
	mode, poolID := cmp.Or(got.Data.Attributes.Mode, "remote"), got.Data.Relationships["default-agent-pool"].one().ID
	if w.ExecutionMode == mode && (mode != "agent" || w.AgentPoolID == poolID) {
		return w, nil
	}
	change := WorkspaceChange{ExecutionMode: &mode}
	if mode == "agent" {
		change.AgentPoolID = &poolID
	}
	return ns.Update(ctx, w.ID, change)
}

// Tags reads a workspace's key/value tags afresh.
func (ns Workspaces) Tags(ctx context.Context, id string) (Tags, error) {
	return ns.client.completeTags(ctx, Tags{}, "workspaces", id)
}

// InheritedTags returns the tags of a workspace that has none of its own, mostly without a request.
func (ns Workspaces) InheritedTags(ctx context.Context, w Workspace) (Tags, error) {
	if w.ProjectID != "" {
		// A token may make workspaces in a project that it cannot read.
		if tags, err := ns.client.inheritedTags(ctx, w.ProjectID); err == nil && tags.Effective != nil {
			return tags, nil
		}
	}
	return ns.Tags(ctx, w.ID)
}

// ChangeTagNames adds and removes flat tags.
func (ns Workspaces) ChangeTagNames(ctx context.Context, id string, add, remove []string) error {
	path := route("workspaces", id, "relationships", "tags")
	if len(remove) > 0 {
		if err := writeData(ctx, ns.client, http.MethodDelete, path, flatTags(remove)); err != nil {
			return err
		}
	}
	if len(add) == 0 {
		return nil
	}
	return writeData(Repeatable(ctx), ns.client, http.MethodPost, path, flatTags(add))
}

// SetSSHKey assigns a key, or none when keyID is blank.
func (ns Workspaces) SetSSHKey(ctx context.Context, id, keyID string) (Workspace, error) {
	var assignment struct {
		ID *string `json:"id"`
	}
	if keyID != "" {
		assignment.ID = &keyID
	}
	got, err := writeObject[WorkspaceAttributes](ctx, ns.client, http.MethodPatch,
		route("workspaces", id, "relationships", "ssh-key"), newObject("workspaces", &assignment))
	return newWorkspace(got.Data, nil), err
}
