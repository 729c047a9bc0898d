package runtask

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// workspaceTask is stored and validated, but runs do not call it.
type workspaceTask struct {
	kernel.Record
	task        *runTask
	workspace   *core.Workspace
	enforcement string
	stages      []string
}

func (t *workspaceTask) Scope() rights.Scope { return t.workspace.Scope() }

type workspaceTaskInput struct {
	Enforcement jsonapi.Field[string]   `json:"enforcement-level"`
	Stage       jsonapi.Field[string]   `json:"stage"`
	Stages      jsonapi.Field[[]string] `json:"stages"`
}

type workspaceTasks struct {
	*core.Service
	tasks       *kernel.Table[runTask]
	table       kernel.Table[workspaceTask]
	onWorkspace *kernel.Index[*core.Workspace, workspaceTask]
}

func registerWorkspaceTasks(base *core.Service, tasks *kernel.Table[runTask]) {
	s := &workspaceTasks{Service: base, tasks: tasks}
	s.onWorkspace = kernel.Children(&s.Workspaces, &s.table, func(t *workspaceTask) *core.Workspace { return t.workspace })
	ofTask := kernel.Children(tasks, &s.table, func(t *workspaceTask) *runTask { return t.task })
	tasks.VetoDelete(func(task *runTask) error {
		if len(ofTask.Of(task)) > 0 {
			return jsonapi.Unprocessable("A run task cannot be deleted while it is attached to a workspace")
		}
		return nil
	})
	tasks.OnLink(func(task *runTask, rels jsonapi.Relationships) {
		rels["workspace-tasks"] = jsonapi.ToMany("workspace-tasks", ofTask.Of(task))
	})

	findAttached := func(c *kernel.Call) *workspaceTask {
		if w := s.FindWorkspace(c); w != nil {
			return lists.First(s.onWorkspace.Of(w), func(t *workspaceTask) bool { return t.ID == c.PathValue("task") })
		}
		return nil
	}
	s.Route("GET workspaces/{id}/tasks", rights.ReadRuns,
		kernel.With(s.FindWorkspace, func(c *kernel.Call, w *core.Workspace) (*jsonapi.Reply, error) {
			return kernel.Paged(c, s.onWorkspace.Of(w), s.renderWorkspaceTask)
		}))
	s.Route("POST workspaces/{id}/tasks", rights.AttachRunTasks, kernel.With(s.FindWorkspace, s.attachRunTask))
	s.Route("GET workspaces/{id}/tasks/{task}", rights.ReadRuns, kernel.Show(findAttached, s.renderWorkspaceTask))
	s.Route("PATCH workspaces/{id}/tasks/{task}", rights.AttachRunTasks,
		kernel.With(findAttached, func(c *kernel.Call, t *workspaceTask) (*jsonapi.Reply, error) {
			data, err := kernel.DecodeOne[workspaceTaskInput](c, "workspace-tasks")
			if err == nil {
				err = s.changeAttachment(t, data.Attributes)
			}
			return jsonapi.One(s.renderWorkspaceTask(t)), err
		}))
	s.Route("DELETE workspaces/{id}/tasks/{task}", rights.AttachRunTasks, kernel.With(findAttached, s.table.ServeDelete))
}

func (s *workspaceTasks) attachRunTask(c *kernel.Call, w *core.Workspace) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[workspaceTaskInput](c, "workspace-tasks")
	task, taskErr := kernel.LinkedObject(data.Related, "task", "tasks", s.tasks)
	t := &workspaceTask{Record: kernel.NewRecord("wstask"), task: task, workspace: w, stages: []string{"post_plan"}}
	switch err = jsonapi.FirstError(err, taskErr, s.changeAttachment(t, data.Attributes)); {
	case err != nil:
		return nil, err
	case task.Org != w.Org:
		return nil, jsonapi.ErrNotFound
	case lists.First(s.onWorkspace.Of(w), func(o *workspaceTask) bool { return o.task == task }) != nil:
		return nil, jsonapi.Taken("task")
	}
	s.table.Add(t)
	return jsonapi.Created(s.renderWorkspaceTask(t)), nil
}

func (s *workspaceTasks) changeAttachment(t *workspaceTask, in workspaceTaskInput) error {
	next := *t
	in.Enforcement.Update(&next.enforcement)
	if in.Stage.Value != "" {
		next.stages = []string{in.Stage.Value}
	}
	if !s.Quirks.SingleRunTaskStage {
		in.Stages.Update(&next.stages)
	}
	if len(next.stages) == 0 {
		return jsonapi.Invalid("stages", "Stages can't be blank")
	}
	errs := lists.Map(next.stages, func(stage string) error {
		return jsonapi.CheckOneOf("stages", stage, "pre_plan", "post_plan", "pre_apply", "post_apply")
	})
	if err := jsonapi.FirstError(append(errs,
		jsonapi.CheckOneOf("enforcement-level", next.enforcement, "advisory", "mandatory"))...); err != nil {
		return err
	}
	*t = next
	return nil
}

func (s *workspaceTasks) renderWorkspaceTask(t *workspaceTask) jsonapi.Resource {
	stages := t.stages
	if s.Quirks.SingleRunTaskStage {
		stages = nil
	}
	return jsonapi.Resource{
		ID: t.ID, Type: "workspace-tasks", Links: jsonapi.SelfLink("/workspaces/" + t.workspace.ID + "/tasks/" + t.ID),
		Attributes: jsonapi.Encode(struct {
			Enforcement string   `json:"enforcement-level"`
			Stage       string   `json:"stage"`
			Stages      []string `json:"stages,omitempty"`
		}{t.enforcement, t.stages[0], stages}),
		Relationships: jsonapi.Relationships{
			"task": jsonapi.ToOne("tasks", t.task.ID), "workspace": jsonapi.ToOne("workspaces", t.workspace.ID),
		},
	}
}
