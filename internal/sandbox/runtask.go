package sandbox

import "net/http"

type runTask struct {
	record
	owned
	taskSettings
	attachments []*workspaceTask
}

type taskSettings struct {
	name, description, url, category, hmacKey string
	enabled                                   bool
}

// workspaceTask is stored and validated, but runs do not call it.
type workspaceTask struct {
	record
	task        *runTask
	workspace   *workspace
	enforcement string
	stages      []string
}

func (s *Server) runTaskRoutes() {
	find := byID(s.runTasks)
	s.route("GET organizations/{org}/tasks", with(s.findOrganization, func(c *call, org *organization) (*reply, error) {
		return paged(c, org.runTasks, renderRunTask)
	}), absentFromOTF)
	s.route("POST organizations/{org}/tasks", with(s.findOrganization, s.createRunTask), absentFromOTF)
	s.route("GET tasks/{id}", show(find, renderRunTask), absentFromOTF)
	s.route("PATCH tasks/{id}", with(find, func(c *call, t *runTask) (*reply, error) {
		err := s.changeRunTask(c, t)
		return one(renderRunTask(t)), err
	}), absentFromOTF)
	s.route("DELETE tasks/{id}", with(find, s.deleteRunTask), absentFromOTF)

	findAttached := func(c *call) *workspaceTask {
		if w := s.findWorkspace(c); w != nil {
			return first(w.tasks, func(t *workspaceTask) bool { return t.id == c.PathValue("task") })
		}
		return nil
	}
	s.route("GET workspaces/{id}/tasks", with(s.findWorkspace, func(c *call, w *workspace) (*reply, error) {
		return paged(c, w.tasks, s.renderWorkspaceTask)
	}), absentFromOTF)
	s.route("POST workspaces/{id}/tasks", with(s.findWorkspace, s.attachRunTask), absentFromOTF)
	s.route("GET workspaces/{id}/tasks/{task}", show(findAttached, s.renderWorkspaceTask), absentFromOTF)
	s.route("PATCH workspaces/{id}/tasks/{task}", with(findAttached, func(c *call, t *workspaceTask) (*reply, error) {
		data, err := decodeOne[workspaceTaskInput](c, "workspace-tasks")
		if err == nil {
			err = s.changeAttachment(t, data.Attributes)
		}
		return one(s.renderWorkspaceTask(t)), err
	}), absentFromOTF)
	s.route("DELETE workspaces/{id}/tasks/{task}", with(findAttached, func(_ *call, t *workspaceTask) (*reply, error) {
		t.detach()
		return noContent(), nil
	}), absentFromOTF)
}

func (s *Server) createRunTask(c *call, org *organization) (*reply, error) {
	t := &runTask{record: newRecord("task"), owned: owned{org}, taskSettings: taskSettings{enabled: true}}
	if err := s.changeRunTask(c, t); err != nil {
		return nil, err
	}
	s.runTasks[t.id] = t
	org.runTasks = append(org.runTasks, t)
	return created(renderRunTask(t)), nil
}

func (s *Server) changeRunTask(c *call, t *runTask) error {
	data, err := decodeOne[struct {
		Name        field[string] `json:"name"`
		Description field[string] `json:"description"`
		URL         field[string] `json:"url"`
		Category    field[string] `json:"category"`
		HMACKey     field[string] `json:"hmac-key"`
		Enabled     field[bool]   `json:"enabled"`
	}](c, "tasks")
	in, next := data.Attributes, t.taskSettings
	in.Name.update(&next.name)
	in.Description.updateOrClear(&next.description)
	in.URL.update(&next.url)
	in.Category.update(&next.category)
	in.HMACKey.updateOrClear(&next.hmacKey)
	in.Enabled.update(&next.enabled)
	err = firstError(err, checkName(next.name), checkLength("description", next.description, 300), checkURL(next.url), checkOneOf("category", next.category, "task"))
	if err != nil {
		return err
	}
	if next.url != t.url {
		hook, status := webhook{next.url, "X-TFC-Task-Signature", next.hmacKey, []byte(`{"payload_version":1,"access_token":"test-token","stage":"test"}`)}, 0
		s.unlocked(func() { status = s.deliver(hook) })
		if status != http.StatusOK {
			return invalid("url", "Url did not answer the test request with 200")
		}
	}
	if err := checkUnique(t.org.runTasks, t, next.name, func(o *runTask) string { return o.name }); err != nil {
		return err
	}
	t.taskSettings = next
	return nil
}

func (s *Server) deleteRunTask(_ *call, t *runTask) (*reply, error) {
	if len(t.attachments) > 0 {
		return nil, unprocessable("A run task cannot be deleted while it is attached to a workspace")
	}
	delete(s.runTasks, t.id)
	t.org.runTasks = without(t.org.runTasks, t)
	return noContent(), nil
}

type workspaceTaskInput struct {
	Enforcement field[string]   `json:"enforcement-level"`
	Stage       field[string]   `json:"stage"`
	Stages      field[[]string] `json:"stages"`
}

func (s *Server) attachRunTask(c *call, w *workspace) (*reply, error) {
	data, err := decodeOne[workspaceTaskInput](c, "workspace-tasks")
	task, taskErr := linkedObject(data.Related, "task", "tasks", s.runTasks)
	t := &workspaceTask{record: newRecord("wstask"), task: task, workspace: w, stages: []string{"post_plan"}}
	switch err = firstError(err, taskErr, s.changeAttachment(t, data.Attributes)); {
	case err != nil:
		return nil, err
	case task.org != w.org:
		return nil, errNotFound
	case first(w.tasks, func(o *workspaceTask) bool { return o.task == task }) != nil:
		return nil, taken("task")
	}
	w.tasks, task.attachments = append(w.tasks, t), append(task.attachments, t)
	return created(s.renderWorkspaceTask(t)), nil
}

func (s *Server) changeAttachment(t *workspaceTask, in workspaceTaskInput) error {
	next := *t
	in.Enforcement.update(&next.enforcement)
	if in.Stage.value != "" {
		next.stages = []string{in.Stage.value}
	}
	if !s.quirks.SingleRunTaskStage {
		in.Stages.update(&next.stages)
	}
	if len(next.stages) == 0 {
		return invalid("stages", "Stages can't be blank")
	}
	errs := mapped(next.stages, func(stage string) error {
		return checkOneOf("stages", stage, "pre_plan", "post_plan", "pre_apply", "post_apply")
	})
	if err := firstError(append(errs, checkOneOf("enforcement-level", next.enforcement, "advisory", "mandatory"))...); err != nil {
		return err
	}
	*t = next
	return nil
}

func (t *workspaceTask) detach() {
	t.workspace.tasks, t.task.attachments = without(t.workspace.tasks, t), without(t.task.attachments, t)
}

func renderRunTask(t *runTask) resource {
	return resource{
		ID: t.id, Type: "tasks", Links: selfLink("/tasks/" + t.id),
		Attributes: encode(struct {
			Name        string  `json:"name"`
			Description *string `json:"description"`
			URL         string  `json:"url"`
			Category    string  `json:"category"`
			HMACKey     *string `json:"hmac-key"`
			Enabled     bool    `json:"enabled"`
		}{t.name, nullable(t.description), t.url, t.category, nil, t.enabled}),
		Relationships: relationships{"organization": toOne("organizations", t.org.name), "workspace-tasks": toMany("workspace-tasks", t.attachments)},
	}
}

func (s *Server) renderWorkspaceTask(t *workspaceTask) resource {
	stages := t.stages
	if s.quirks.SingleRunTaskStage {
		stages = nil
	}
	return resource{
		ID: t.id, Type: "workspace-tasks", Links: selfLink("/workspaces/" + t.workspace.id + "/tasks/" + t.id),
		Attributes: encode(struct {
			Enforcement string   `json:"enforcement-level"`
			Stage       string   `json:"stage"`
			Stages      []string `json:"stages,omitempty"`
		}{t.enforcement, t.stages[0], stages}),
		Relationships: relationships{"task": toOne("tasks", t.task.id), "workspace": toOne("workspaces", t.workspace.id)},
	}
}
