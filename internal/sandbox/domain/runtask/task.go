package runtask

import (
	"net/http"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	globalFeature  = "global-run-tasks"
	privateFeature = "private-run-tasks"
)

type runTask struct {
	kernel.Record
	core.Owned
	taskSettings
}

type taskSettings struct {
	name, description, url, category, hmacKey string
	poolID                                    string
	enabled                                   bool
	global                                    globalSettings
}

type globalSettings struct {
	Enabled     bool     `json:"enabled"`
	Stages      []string `json:"stages"`
	Enforcement string   `json:"enforcement-level"`
}

type taskInput struct {
	Name        jsonapi.Field[string] `json:"name"`
	Description jsonapi.Field[string] `json:"description"`
	URL         jsonapi.Field[string] `json:"url"`
	Category    jsonapi.Field[string] `json:"category"`
	HMACKey     jsonapi.Field[string] `json:"hmac-key"`
	Enabled     jsonapi.Field[bool]   `json:"enabled"`
	Global      struct {
		Enabled     jsonapi.Field[bool]     `json:"enabled"`
		Stages      jsonapi.Field[[]string] `json:"stages"`
		Enforcement jsonapi.Field[string]   `json:"enforcement-level"`
	} `json:"global-configuration"`
}

type runTasks struct {
	*core.Service
	tasks       kernel.Table[runTask]
	attachments kernel.Table[workspaceTask]
	inOrg       *kernel.Index[*core.Organization, runTask]
	onWorkspace *kernel.Index[*core.Workspace, workspaceTask]
	ofTask      *kernel.Index[*runTask, workspaceTask]
}

func (s *runTasks) registerTasks() {
	s.inOrg = kernel.Children(&s.Organizations, &s.tasks, (*runTask).Organization)

	find := kernel.ByID(&s.tasks)
	s.Route("GET organizations/{org}/tasks", rights.Member, kernel.With(s.FindOrganization, s.listRunTasks))
	s.Route("POST organizations/{org}/tasks", rights.ManageRunTasks, kernel.With(s.FindOrganization, s.createRunTask))
	s.Route("GET tasks/{id}", rights.Member, kernel.With(find, func(c *kernel.Call, t *runTask) (*jsonapi.Reply, error) {
		wanted, err := c.Includes(taskIncludes...)
		return jsonapi.One(s.renderRunTask(t), s.includedWithTask(c, t, wanted)...), jsonapi.FirstError(s.demandRead(c, t.Org), err)
	}))
	s.Route("PATCH tasks/{id}", rights.ManageRunTasks, kernel.With(find, func(c *kernel.Call, t *runTask) (*jsonapi.Reply, error) {
		err := s.changeRunTask(c, t)
		return jsonapi.One(s.renderRunTask(t)), err
	}))
	s.Route("DELETE tasks/{id}", rights.ManageRunTasks, kernel.With(find, s.tasks.ServeDelete))
}

// demandRead also admits whoever may attach tasks to some workspace, who has to choose among them.
func (s *runTasks) demandRead(c *kernel.Call, org *core.Organization) error {
	if slices.ContainsFunc(s.OrgWorkspaces.Of(org), func(w *core.Workspace) bool { return c.May(rights.AttachRunTasks, w) }) {
		return nil
	}
	return c.Demand(rights.ManageRunTasks|rights.AttachRunTasks, org)
}

func (s *runTasks) createRunTask(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	t := &runTask{Record: kernel.NewRecord("task"), Owned: core.Owned{Org: org}}
	t.enabled, t.global = true, globalSettings{Stages: []string{core.PostPlan}, Enforcement: engine.Advisory}
	if err := s.changeRunTask(c, t); err != nil {
		return nil, err
	}
	s.tasks.Add(t)
	return jsonapi.Created(s.renderRunTask(t)), nil
}

func (s *runTasks) changeRunTask(c *kernel.Call, t *runTask) error {
	data, err := kernel.DecodeOne[taskInput](c, "tasks")
	in, next := data.Attributes, t.taskSettings
	in.Name.Update(&next.name)
	in.Description.UpdateOrClear(&next.description)
	in.URL.Update(&next.url)
	in.Category.Update(&next.category)
	in.HMACKey.UpdateOrClear(&next.hmacKey)
	in.Enabled.Update(&next.enabled)
	// Without the feature, the service drops these in silence.
	if t.Org.Entitled(globalFeature) {
		in.Global.Enabled.Update(&next.global.Enabled)
		in.Global.Stages.Update(&next.global.Stages)
		in.Global.Enforcement.Update(&next.global.Enforcement)
	}
	err = jsonapi.FirstError(err, jsonapi.CheckName(next.name), jsonapi.CheckLength("description", next.description, 300),
		jsonapi.CheckURL(next.url), jsonapi.CheckOneOf("category", next.category, "task"),
		checkEnforcement(next.global.Stages, next.global.Enforcement), s.changePool(t.Org, &next, data.Related))
	if err == nil && next.url != t.url {
		err = s.verify(t.Org, next)
	}
	err = jsonapi.FirstError(err, jsonapi.CheckUnique(s.inOrg.Of(t.Org), t, next.name, func(o *runTask) string { return o.name }))
	if err == nil {
		t.taskSettings = next
	}
	return err
}

func (s *runTasks) changePool(org *core.Organization, next *taskSettings, related jsonapi.Linkages) error {
	pool, err := related.Linked("agent-pool")
	switch {
	case err != nil || !related.Has("agent-pool"):
		return err
	case pool.ID != "" && !org.Entitled(privateFeature):
		return jsonapi.Invalid("agent-pool", "The organization's plan does not include private run tasks")
	case pool.ID != "" && s.PoolIn(org, pool.ID) == nil:
		return jsonapi.Invalid("agent-pool", "The provided agent pool does not exist")
	}
	next.poolID = pool.ID
	return nil
}

// verify sends the test request. It releases the lock.
func (s *runTasks) verify(org *core.Organization, next taskSettings) error {
	hook, status := core.Task{URL: next.url, HMACKey: next.hmacKey}.Webhook(), 0
	hook.Body = []byte(`{"payload_version":1,"access_token":"test-token","stage":"test"}`)
	s.Unlocked(func() { status = s.Deliver(hook) })
	if !s.Organizations.Has(org) {
		return jsonapi.ErrNotFound
	}
	if status != http.StatusOK {
		return jsonapi.Invalid("url", "Url did not answer the test request with 200")
	}
	return nil
}

// poolOf is empty once the pool has been deleted.
func (s *runTasks) poolOf(t *runTask) string {
	if s.PoolIn(t.Org, t.poolID) == nil {
		return ""
	}
	return t.poolID
}

// tasksOf lets a task's global settings take the place of those of an attachment.
func (s *runTasks) tasksOf(w *core.Workspace) (tasks []core.Task) {
	for _, t := range s.inOrg.Of(w.Org) {
		task := core.Task{ID: t.ID, Name: t.name, URL: t.url, HMACKey: t.hmacKey, PoolID: s.poolOf(t)}
		if attached := s.attachment(w, t); attached != nil {
			task.AttachmentID, task.Stages, task.Enforcement = attached.ID, attached.stages, attached.enforcement
		}
		if t.global.Enabled && w.Org.Entitled(globalFeature) {
			task.Stages, task.Enforcement = t.global.Stages, t.global.Enforcement
		}
		if t.enabled && len(task.Stages) > 0 {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

var taskIncludes = []string{"workspace_tasks", "workspace_tasks.workspace"}

func (s *runTasks) listRunTasks(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	wanted, includeErr := c.Includes(taskIncludes...)
	page, doc, err := kernel.Paginate(c, s.inOrg.Of(org))
	if err = jsonapi.FirstError(s.demandRead(c, org), includeErr, err); err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, s.renderRunTask)
	for _, t := range page {
		doc.Included = append(doc.Included, s.includedWithTask(c, t, wanted)...)
	}
	return doc.Reply(), nil
}

func (s *runTasks) includedWithTask(c *kernel.Call, t *runTask, wanted map[string]bool) (included []jsonapi.Resource) {
	if !wanted["workspace_tasks"] {
		return nil
	}
	for _, attached := range kernel.Visible(c, rights.ReadRuns|rights.ManageRunTasks, s.ofTask.Of(t)) {
		included = append(included, s.renderWorkspaceTask(attached))
		if wanted["workspace_tasks.workspace"] && c.May(rights.ReadRuns, attached) {
			included = append(included, s.RenderWorkspace(attached.workspace))
		}
	}
	return included
}

func (s *runTasks) renderRunTask(t *runTask) jsonapi.Resource {
	var global *globalSettings
	if t.Org.Entitled(globalFeature) {
		global = &t.global
	}
	return jsonapi.Resource{
		ID: t.ID, Type: "tasks", Links: jsonapi.SelfLink("/tasks/" + t.ID),
		Attributes: jsonapi.Encode(struct {
			Name        string          `json:"name"`
			Description *string         `json:"description"`
			URL         string          `json:"url"`
			Category    string          `json:"category"`
			HMACKey     *string         `json:"hmac-key"`
			Enabled     bool            `json:"enabled"`
			Global      *globalSettings `json:"global-configuration,omitempty"`
		}{t.name, jsonapi.Nullable(t.description), t.url, t.category, nil, t.enabled, global}),
		Relationships: jsonapi.Relationships{
			"organization":    jsonapi.ToOne("organizations", t.Org.Name),
			"agent-pool":      jsonapi.ToOne("agent-pools", s.poolOf(t)),
			"workspace-tasks": jsonapi.ToMany("workspace-tasks", s.ofTask.Of(t)),
		},
	}
}
