package policy

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

var setIncludes = strings.Fields("policies workspaces workspace_exclusions projects project_exclusions current_version newest_version")

func (s *Policies) listSets(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	wanted, includeErr := c.Includes(setIncludes...)
	versioned := c.Query.Get("filter[versioned]")
	page, doc, err := kernel.Paginate(c, lists.Filter(s.setsIn.Of(org), func(set *policySet) bool {
		return matchesSearch(c, set.name, set.kind) && (versioned == "" || versioned == strconv.FormatBool(s.versioned(set)))
	}))
	if err = jsonapi.FirstError(includeErr, err); err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, s.renderSet)
	for _, set := range page {
		doc.Included = append(doc.Included, s.includedWithSet(c, set, wanted)...)
	}
	return doc.Reply(), nil
}

func (s *Policies) includedWithSet(c *kernel.Call, set *policySet, wanted map[string]bool) (included []jsonapi.Resource) {
	if wanted["policies"] {
		included = lists.Map(set.policies, s.renderPolicy)
	}
	for path, workspaces := range map[string][]*core.Workspace{"workspaces": set.workspaces, "workspace_exclusions": set.excludedWorkspaces} {
		if wanted[path] {
			included = append(included, lists.Map(kernel.Visible(c, rights.ReadRuns, workspaces), s.RenderWorkspace)...)
		}
	}
	for path, projects := range map[string][]*core.Project{"projects": set.projects, "project_exclusions": set.excludedProjects} {
		if wanted[path] {
			included = append(included, lists.Map(kernel.Visible(c, rights.ReadProject, projects), s.RenderProject)...)
		}
	}
	for path, v := range map[string]*setVersion{"current_version": s.currentVersion(set), "newest_version": s.newestVersion(set)} {
		if wanted[path] && v != nil {
			included = append(included, renderVersion(v))
		}
	}
	return included
}

type setAttributes struct {
	Name           string            `json:"name"`
	Description    *string           `json:"description"`
	Kind           string            `json:"kind"`
	Global         bool              `json:"global"`
	OnAgent        bool              `json:"agent-enabled"`
	Overridable    *bool             `json:"overridable,omitempty"`
	ToolVersion    string            `json:"policy-tool-version,omitempty"`
	Versioned      bool              `json:"versioned"`
	PolicyCount    *int              `json:"policy-count,omitempty"`
	WorkspaceCount int               `json:"workspace-count"`
	ProjectCount   int               `json:"project-count"`
	Repository     json.RawMessage   `json:"vcs-repo,omitempty"`
	Path           *string           `json:"policies-path"`
	UpdatePatterns []string          `json:"policy-update-patterns"`
	Selectors      []tagSelector     `json:"tag-selectors"`
	SelectorLogic  string            `json:"tag-selector-matching-logic,omitempty"`
	CreatedAt      jsonapi.Timestamp `json:"created-at"`
	UpdatedAt      jsonapi.Timestamp `json:"updated-at"`
}

func (s *Policies) renderSet(set *policySet) jsonapi.Resource {
	attributes := setAttributes{
		Name: set.name, Description: jsonapi.Nullable(set.description), Kind: set.kind, Global: set.global,
		OnAgent: set.onAgent, ToolVersion: set.toolVersion, Versioned: s.versioned(set),
		WorkspaceCount: len(set.workspaces), ProjectCount: len(set.projects),
		Repository: s.renderSource(set), Path: jsonapi.Nullable(set.source.path), UpdatePatterns: lists.OrEmpty(set.updatePatterns),
		Selectors: lists.OrEmpty(set.selectors), SelectorLogic: set.selectorLogic, CreatedAt: set.CreatedAt, UpdatedAt: set.updatedAt,
	}
	if set.onAgent {
		attributes.Overridable = &set.overridable
	}
	rels := jsonapi.Relationships{
		"organization":         jsonapi.ToOne("organizations", set.Org.Name),
		"workspaces":           jsonapi.ToMany("workspaces", set.workspaces),
		"workspace-exclusions": jsonapi.ToMany("workspaces", set.excludedWorkspaces),
		"projects":             jsonapi.ToMany("projects", set.projects),
		"project-exclusions":   jsonapi.ToMany("projects", set.excludedProjects),
	}
	if attributes.Versioned {
		rels["current-version"] = jsonapi.ToOne(versionType, jsonapi.IDOf(s.currentVersion(set)))
		rels["newest-version"] = jsonapi.ToOne(versionType, jsonapi.IDOf(s.newestVersion(set)))
	} else {
		attributes.PolicyCount, rels["policies"] = new(len(set.policies)), jsonapi.ToMany("policies", set.policies)
	}
	return jsonapi.Resource{
		ID: set.ID, Type: "policy-sets", Attributes: jsonapi.Encode(attributes), Relationships: rels,
		Links: jsonapi.SelfLink("/policy-sets/" + set.ID),
	}
}
