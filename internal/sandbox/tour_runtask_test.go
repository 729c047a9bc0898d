package sandbox_test

import (
	tfe "github.com/hashicorp/go-tfe"
)

var _ = registerTour((*fixture).tourRunTasks)

func (f *fixture) tourRunTasks() {
	api, ctx, w := f.api, f.t.Context(), f.scripted("integrated")
	url, requests := f.taskService()
	task := must(api.RunTasks.Create(ctx, org, tfe.RunTaskCreateOptions{
		Name: "scan", Category: "task", URL: url, HMACKey: new("key"),
	}))
	must(api.RunTasks.Update(ctx, task.ID, tfe.RunTaskUpdateOptions{Description: new("text")}))
	attached := must(api.WorkspaceRunTasks.Create(ctx, w.ID, tfe.WorkspaceRunTaskCreateOptions{
		EnforcementLevel: tfe.Advisory, RunTask: &tfe.RunTask{ID: task.ID},
	}))
	must(api.WorkspaceRunTasks.Update(ctx, w.ID, attached.ID, tfe.WorkspaceRunTaskUpdateOptions{Stages: &[]tfe.Stage{tfe.PrePlan}}))
	f.get("tasks/"+task.ID, "organizations/sandbox/tasks?page[size]=100", "workspaces/"+w.ID+
		"/tasks?page[size]=100", "workspaces/"+w.ID+"/tasks/"+attached.ID)
	r, request := f.run(w, autoApply), <-requests
	check(f.report(request, tfe.TaskPassed, &tfe.TaskResultOutcome{
		OutcomeID: "1", Description: "A finding", Body: "# More", Tags: map[string][]*tfe.TaskResultTag{"Severity": {{Label: "Low"}}},
	}))
	f.reach(r, tfe.RunApplied)
	result := "task-results/" + request.TaskResultID
	outcome := "task-result-outcomes/" + f.firstID(result+"/outcomes")
	f.get(result, outcome, outcome+"/body", "tasks/"+task.ID+"?include=workspace_tasks.workspace")
	check(api.WorkspaceRunTasks.Delete(ctx, w.ID, attached.ID))
	check(api.RunTasks.Delete(ctx, task.ID))
}
