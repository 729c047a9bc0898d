package api

import (
	"context"
	"errors"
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

// Projects holds the calls for projects.
// They use our own documents: go-tfe cannot empty the tags, and drops the mark of an inherited one.
type Projects struct{ client *Client }

// Projects returns those calls.
func (c *Client) Projects() Projects { return Projects{c} }

// Get reads a project afresh.
func (ns Projects) Get(ctx context.Context, id string) (Project, error) {
	got, err := withIncludes(&ns.client.features.project, includeTags, func(query url.Values) (document[object[ProjectAttributes]], error) {
		return getObject[ProjectAttributes](ctx, ns.client, route("projects", id), query)
	})
	if err != nil {
		return Project{}, err
	}
	return ns.withTags(ctx, newProject(got.Data, indexIncluded(got.Included)))
}

func (ns Projects) withTags(ctx context.Context, p Project) (_ Project, err error) {
	p.Tags, err = ns.client.completeTags(ctx, p.Tags, "projects", p.ID)
	return p, err
}

func projectsIn(ns Projects, organization string) collection[Project] {
	return collection[Project]{
		client: ns.client, kind: "projects", plural: "projects", parent: InOrganization(organization),
		get: ns.Get, remove: ns.client.tfe.Projects.Delete,
		page: func(ctx context.Context, page int) ([]Project, int, error) {
			return ns.page(ctx, organization, nil, page)
		},
		idOf: func(p Project) string { return p.ID },
	}
}

// Refresh reads a managed project. The error is a *GoneError if it is deleted.
func (ns Projects) Refresh(ctx context.Context, organization, id string) (Project, error) {
	p, err := projectsIn(ns, organization).refresh(ctx, id)
	if err != nil {
		return Project{}, err
	}
	return ns.withTags(ctx, p)
}

func (ns Projects) page(ctx context.Context, organization string, filter url.Values, page int) ([]Project, int, error) {
	got, err := withIncludes(&ns.client.features.project, includeTags, func(query url.Values) (document[[]object[ProjectAttributes]], error) {
		maps.Copy(query, filter)
		return getPage[ProjectAttributes](ctx, ns.client, route("organizations", organization, "projects"), query, page)
	})
	index := indexIncluded(got.Included)
	projects := make([]Project, len(got.Data))
	for i, data := range got.Data {
		projects[i] = newProject(data, index)
	}
	return projects, got.Meta.Pagination.NextPage, err
}

// List streams the projects of an organization.
func (ns Projects) List(ctx context.Context, organization string) iter.Seq2[Project, error] {
	return ns.search(ctx, organization, nil)
}

// ListWithoutTags is List for a caller that needs no tags, which on some servers cost a request for each project.
func (ns Projects) ListWithoutTags(ctx context.Context, organization string) iter.Seq2[Project, error] {
	return objects(ctx, ns.client, route("organizations", organization, "projects"), nil,
		func(data object[ProjectAttributes]) Project { return newProject(data, nil) })
}

func (ns Projects) search(ctx context.Context, organization string, filter url.Values) iter.Seq2[Project, error] {
	return pages(func(page int) ([]Project, int, error) {
		projects, next, err := ns.page(ctx, organization, filter, page)
		for i := 0; err == nil && i < len(projects); i++ {
			projects[i], err = ns.withTags(ctx, projects[i])
		}
		return projects, next, err
	})
}

// ByName finds a project. Names are unique whatever their letter case, so that is ignored.
func (ns Projects) ByName(ctx context.Context, organization, name string) (Project, error) {
	named := func(p Project) bool { return strings.EqualFold(p.Name, name) }
	return first(where(ns.search(ctx, organization, url.Values{"filter[names]": {name}}), named),
		noneNamed("project", name, "organization "+organization))
}

func (ns Projects) write(ctx context.Context, method, path string, change ProjectChange) (Project, error) {
	body := newObject("projects", &change)
	if change.Tags != nil {
		body.Relationships = map[string]relationship{"tag-bindings": tagBindings(change.Tags)}
	}
	got, err := writeObject[ProjectAttributes](ctx, ns.client, method, path, body)
	return newProject(got.Data, nil), err
}

// Create makes a project once. The error is an *ExistsError if its name is taken.
// Replies to writes hold no tags; see ProjectTags.
func (ns Projects) Create(ctx context.Context, organization string, change ProjectChange) (Project, error) {
	return createOnce(ctx, ns.client, creation[Project]{
		key: strings.ToLower("project " + organization + "/" + *change.Name),
		create: func(ctx context.Context) (Project, error) {
			return ns.write(ctx, http.MethodPost, route("organizations", organization, "projects"), change)
		},
		find: func(ctx context.Context) ([]Project, error) {
			return asList(ns.ByName(ctx, organization, *change.Name))
		},
		identify: func(p Project) (string, time.Time) { return p.ID, p.CreatedAt },
	})
}

// Update sends change and returns the result.
func (ns Projects) Update(ctx context.Context, id string, change ProjectChange) (Project, error) {
	unlock, err := ns.client.locks.lock(ctx, "tags of "+id)
	if err != nil {
		return Project{}, err
	}
	defer unlock()
	ns.client.projectTags.byProject.Delete(id)
	return ns.write(ctx, http.MethodPatch, route("projects", id), change)
}

// Tags reads a project's tags afresh.
func (ns Projects) Tags(ctx context.Context, id string) (Tags, error) {
	return ns.client.completeTags(ctx, Tags{}, "projects", id)
}

// Delete deletes a project. The server refuses while it holds workspaces.
func (ns Projects) Delete(ctx context.Context, organization, id string) error {
	return projectsIn(ns, organization).delete(ctx, id)
}

// ID returns the ID of a project that is given by its name or by its ID.
func (ns Projects) ID(ctx context.Context, organization, nameOrID string) (string, error) {
	project, err := ns.ByName(ctx, organization, nameOrID)
	if errors.Is(err, ErrNotFound) && strings.HasPrefix(nameOrID, "prj-") {
		project, err = ns.Get(ctx, nameOrID)
	}
	return project.ID, err
}
