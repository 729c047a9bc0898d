package runtask

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// workspaceTask attaches a task to a workspace.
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

func (s *runTasks) registerAttachments() {
	s.onWorkspace = kernel.Children(&s.Workspaces, &s.attachments, func(t *workspaceTask) *core.Workspace { return t.workspace })
	s.ofTask = kernel.Children(&s.tasks, &s.attachments, func(t *workspaceTask) *runTask { return t.task })
	s.tasks.VetoDelete(func(task *runTask) error {
		if len(s.ofTask.Of(task)) > 0 {
			return jsonapi.Unprocessable("A run task cannot be deleted while it is attached to a workspace")
		}
		return nil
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
	s.Route("DELETE workspaces/{id}/tasks/{task}", rights.AttachRunTasks, kernel.With(findAttached, s.attachments.ServeDelete))
}

func (s *runTasks) attachRunTask(c *kernel.Call, w *core.Workspace) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[workspaceTaskInput](c, "workspace-tasks")
	task, taskErr := kernel.LinkedObject(data.Related, "task", "tasks", &s.tasks)
	t := &workspaceTask{Record: kernel.NewRecord("wstask"), task: task, workspace: w, stages: []string{core.PostPlan}}
	switch err = jsonapi.FirstError(err, taskErr, s.changeAttachment(t, data.Attributes)); {
	case err != nil:
		return nil, err
	case task.Org != w.Org:
		return nil, jsonapi.ErrNotFound
	case s.attachment(w, task) != nil:
		return nil, jsonapi.Taken("task")
	}
	s.attachments.Add(t)
	return jsonapi.Created(s.renderWorkspaceTask(t)), nil
}

func (s *runTasks) changeAttachment(t *workspaceTask, in workspaceTaskInput) error {
	next := *t
	in.Enforcement.Update(&next.enforcement)
	if in.Stage.Value != "" {
		next.stages = []string{in.Stage.Value}
	}
	if !s.Quirks.SingleRunTaskStage {
		in.Stages.Update(&next.stages)
	}
	if err := checkEnforcement(next.stages, next.enforcement); err != nil {
		return err
	}
	*t = next
	return nil
}

func checkEnforcement(stages []string, level string) error {
	if len(stages) == 0 {
		return jsonapi.Invalid("stages", "Stages can't be blank")
	}
	errs := lists.Map(stages, func(stage string) error { return jsonapi.CheckOneOf("stages", stage, core.TaskStages...) })
	return jsonapi.FirstError(append(errs, jsonapi.CheckOneOf("enforcement-level", level, engine.Advisory, engine.Mandatory))...)
}

func (s *runTasks) attachment(w *core.Workspace, task *runTask) *workspaceTask {
	return lists.First(s.onWorkspace.Of(w), func(t *workspaceTask) bool { return t.task == task })
}

func (s *runTasks) renderWorkspaceTask(t *workspaceTask) jsonapi.Resource {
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
