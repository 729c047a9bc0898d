package api

import (
	"context"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Project is a project as the server reports it.
type Project struct {
	ProjectAttributes

	ID                 string
	Organization       string
	DefaultAgentPoolID string
	Tags               Tags
}

// ProjectAttributes are the plain fields of a Project.
type ProjectAttributes struct {
	Name                        string    `json:"name"`
	Description                 string    `json:"description"`
	CreatedAt                   time.Time `json:"created-at"`
	AutoDestroyActivityDuration string    `json:"auto-destroy-activity-duration"`
	// DefaultExecutionMode is the effective one, inherited or not.
	DefaultExecutionMode string           `json:"default-execution-mode"`
	SettingOverwrites    ProjectOverwrite `json:"setting-overwrites"`
}

// ProjectOverwrite is true where the project has a value of its own, false where it inherits.
type ProjectOverwrite struct {
	ExecutionMode bool `json:"default-execution-mode"`
	AgentPool     bool `json:"default-agent-pool"`
}

// ProjectChange is the body of a create or an update. Only what is set is sent.
type ProjectChange struct {
	Name                        *string           `json:"name,omitzero"`
	Description                 *string           `json:"description,omitzero"`
	AutoDestroyActivityDuration Nullable[string]  `json:"auto-destroy-activity-duration,omitzero"`
	DefaultExecutionMode        *string           `json:"default-execution-mode,omitzero"`
	DefaultAgentPoolID          *string           `json:"default-agent-pool-id,omitzero"`
	SettingOverwrites           *ProjectOverwrite `json:"setting-overwrites,omitzero"`

	// Tags, unless nil, replaces the project's tags.
	Tags map[string]string `json:"-"`
}

func newProject(data object[ProjectAttributes], index included) Project {
	return Project{
		ProjectAttributes:  data.Attributes,
		ID:                 data.ID,
		Organization:       data.Relationships["organization"].one().ID,
		DefaultAgentPoolID: data.Relationships["default-agent-pool"].one().ID,
		Tags:               index.tags(data.Relationships),
	}
}

// Project reads a project afresh.
func (c *Client) Project(ctx context.Context, id string) (Project, error) {
	got, err := withIncludes(&c.features.project, includeTags, func(query url.Values) (document[object[ProjectAttributes]], error) {
		return getObject[ProjectAttributes](ctx, c, route("projects", id), query)
	})
	if err != nil {
		return Project{}, err
	}
	return c.withProjectTags(ctx, newProject(got.Data, indexIncluded(got.Included)))
}

func (c *Client) withProjectTags(ctx context.Context, p Project) (_ Project, err error) {
	p.Tags, err = c.completeTags(ctx, p.Tags, "projects", p.ID)
	return p, err
}

// RefreshProject reads a managed project. The error is a *GoneError if it is deleted.
func (c *Client) RefreshProject(ctx context.Context, organization, id string) (Project, error) {
	p, err := refreshSibling(ctx, c, sibling[Project]{
		id: id, parent: InOrganization(organization), kind: "projects",
		page: func(page int) ([]Project, int, error) { return c.projectPage(ctx, organization, nil, page) },
		idOf: func(p Project) string { return p.ID },
		read: func() (Project, error) { return c.Project(ctx, id) },
	})
	if err != nil {
		return Project{}, err
	}
	return c.withProjectTags(ctx, p)
}

func (c *Client) projectPage(ctx context.Context, organization string, filter url.Values, page int) ([]Project, int, error) {
	got, err := withIncludes(&c.features.project, includeTags, func(query url.Values) (document[[]object[ProjectAttributes]], error) {
		maps.Copy(query, filter)
		return getPage[ProjectAttributes](ctx, c, route("organizations", organization, "projects"), query, page)
	})
	index := indexIncluded(got.Included)
	projects := make([]Project, len(got.Data))
	for i, data := range got.Data {
		projects[i] = newProject(data, index)
	}
	return projects, got.Meta.Pagination.NextPage, err
}

// Projects streams the projects of an organization.
func (c *Client) Projects(ctx context.Context, organization string) iter.Seq2[Project, error] {
	return c.projects(ctx, organization, nil)
}

func (c *Client) projects(ctx context.Context, organization string, filter url.Values) iter.Seq2[Project, error] {
	return pages(func(page int) ([]Project, int, error) {
		projects, next, err := c.projectPage(ctx, organization, filter, page)
		for i := 0; err == nil && i < len(projects); i++ {
			projects[i], err = c.withProjectTags(ctx, projects[i])
		}
		return projects, next, err
	})
}

// ProjectByName finds a project. Names are unique whatever their letter case, so that is ignored.
func (c *Client) ProjectByName(ctx context.Context, organization, name string) (Project, error) {
	named := func(p Project) bool { return strings.EqualFold(p.Name, name) }
	return first(where(c.projects(ctx, organization, url.Values{"filter[names]": {name}}), named),
		noneNamed("project", name, "organization "+organization))
}

func (c *Client) writeProject(ctx context.Context, method, path string, change ProjectChange) (Project, error) {
	body := newObject("projects", &change)
	if change.Tags != nil {
		body.Relationships = map[string]relationship{"tag-bindings": tagBindings(change.Tags)}
	}
	got, err := writeObject[ProjectAttributes](ctx, c, method, path, body)
	return newProject(got.Data, nil), err
}

// CreateProject makes a project once. The error is an *ExistsError if its name is taken.
// Replies to writes hold no tags; see ProjectTags.
func (c *Client) CreateProject(ctx context.Context, organization string, change ProjectChange) (Project, error) {
	return createOnce(ctx, c, creation[Project]{
		key: strings.ToLower("project " + organization + "/" + *change.Name),
		create: func(ctx context.Context) (Project, error) {
			return c.writeProject(ctx, http.MethodPost, route("organizations", organization, "projects"), change)
		},
		find: func(ctx context.Context) ([]Project, error) {
			return asList(c.ProjectByName(ctx, organization, *change.Name))
		},
		identify: func(p Project) (string, time.Time) { return p.ID, p.CreatedAt },
	})
}

// UpdateProject sends change and returns the result.
func (c *Client) UpdateProject(ctx context.Context, id string, change ProjectChange) (Project, error) {
	unlock, err := c.locks.lock(ctx, "tags of "+id)
	if err != nil {
		return Project{}, err
	}
	defer unlock()
	c.projectTags.byProject.Delete(id)
	return c.writeProject(ctx, http.MethodPatch, route("projects", id), change)
}

// ProjectTags reads a project's tags afresh.
func (c *Client) ProjectTags(ctx context.Context, id string) (Tags, error) {
	return c.completeTags(ctx, Tags{}, "projects", id)
}

// DeleteProject deletes a project. The server refuses while it holds workspaces.
func (c *Client) DeleteProject(ctx context.Context, organization, id string) error {
	return c.deleted(ctx, cause(c.tfe.Projects.Delete(ctx, id)), id, InOrganization(organization),
		func() error { return errorOf(c.Project(ctx, id)) })
}
