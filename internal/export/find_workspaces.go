package export

import (
	"context"
	"fmt"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

func findProjects(ctx context.Context, s *survey) ([]*object, error) {
	return listed(s.client.Projects().ListWithoutTags(ctx, s.organization.Name), func(p api.Project) *object {
		o := named(p.ID, p.Name, p.CreatedAt)
		if o.builtIn = p.ID == s.organization.DefaultProjectID; o.builtIn {
			o.protection = "The default project lasts as long as its organization."
		}
		return o
	})
}

func findWorkspaces(ctx context.Context, s *survey) (objects []*object, err error) {
	if _, err := s.visible(ctx, "project"); err != nil {
		return nil, err
	}
	count := 0
	objects, s.workspaces, err = listedWithItems(s.client.Workspaces().ListWithVariables(ctx, s.organization.Name),
		func(w api.Workspace) *object {
			count++
			s.log.progress(fmt.Sprintf("Listing workspaces: %d", count))
			o := named(w.ID, w.Name, w.CreatedAt)
			o.owner = s.byID[w.ProjectID]
			return o
		})
	return objects, err
}

func findVariableSets(ctx context.Context, s *survey) (objects []*object, err error) {
	if _, err := s.visible(ctx, "project"); err != nil {
		return nil, err
	}
	objects, s.variableSets, err = listedWithItems(s.client.VariableSets().List(ctx, s.organization.Name), func(set api.VariableSet) *object {
		o := named(set.ID, set.Name, time.Time{})
		o.owner = s.byID[set.ParentProjectID]
		return o
	})
	return objects, err
}

func findVariables(ctx context.Context, s *survey) ([]*object, error) {
	objectOf := func(owner *object, v api.Variable) *object {
		o := &object{importID: owner.importID + "/" + v.ID, name: v.Key, createdAt: v.CreatedAt}
		if v.Category == "env" {
			o.name = "env " + v.Key // Both categories can have the same key.
		}
		return o
	}
	all, err := s.within(ctx, "workspace", "variables", func(ctx context.Context, w *object) (objects []*object, _ error) {
		variables, err := s.client.Variables().OfListed(ctx, s.workspaces[w])
		for _, v := range variables {
			objects = append(objects, objectOf(w, v))
		}
		return objects, err
	})
	if err != nil || len(s.opts.workspaces) > 0 {
		return all, err
	}
	ofSets, err := s.within(ctx, "variable_set", "variables", func(ctx context.Context, set *object) ([]*object, error) {
		return listed(s.client.Variables().List(ctx, api.InVariableSet(set.importID)), func(v api.Variable) *object { return objectOf(set, v) })
	})
	if api.IsUnavailable(err) {
		s.log.warn("The variables of variable sets are not exported, since "+whyUnavailable(err), nil, nil)
		err = nil
	}
	return append(all, ofSets...), err
}

func findNotifications(ownerKind string) finder {
	return func(ctx context.Context, s *survey) ([]*object, error) {
		return s.within(ctx, ownerKind, "notifications", func(ctx context.Context, owner *object) ([]*object, error) {
			all := s.client.Notifications().List(ctx, api.Reference{Type: ownerKind + "s", ID: owner.importID})
			return listed(all, func(n api.Notification) *object { return &object{importID: n.ID, name: n.Name, createdAt: n.CreatedAt} })
		})
	}
}

func findRunTriggers(ctx context.Context, s *survey) ([]*object, error) {
	return s.within(ctx, "workspace", "run triggers", func(ctx context.Context, w *object) ([]*object, error) {
		return listed(s.client.RunTriggers().List(ctx, w.importID, api.Inbound), func(t api.RunTrigger) *object {
			return &object{importID: t.ID, name: "after " + s.nameOf(t.SourceID), createdAt: t.CreatedAt}
		})
	})
}

func findStateConsumers(ctx context.Context, s *survey) ([]*object, error) {
	return s.within(ctx, "workspace", "state consumers", func(ctx context.Context, w *object) (objects []*object, _ error) {
		if s.workspaces[w].GlobalRemoteState {
			return nil, nil // The list then means nothing, and cannot change.
		}
		ids, err := s.client.StateConsumers().List(ctx, w.importID)
		for _, id := range ids {
			objects = append(objects, &object{importID: w.importID + "_" + id, name: "to " + s.nameOf(id)})
		}
		return objects, err
	})
}

// findWorkspaceTasks asks task by task where that takes fewer requests, and the answers are whole.
func findWorkspaceTasks(ctx context.Context, s *survey) ([]*object, error) {
	workspaces, err := s.chosen(ctx, "workspace")
	if err != nil {
		return nil, err
	}
	if tasks, err := s.all(ctx, "organization_run_task"); err == nil && len(tasks) < len(workspaces) {
		if objects, isWhole := s.attachmentsOfTasks(ctx, tasks); isWhole {
			return objects, nil
		}
	}
	return s.within(ctx, "workspace", "run tasks", func(ctx context.Context, w *object) ([]*object, error) {
		return listed(s.client.WorkspaceTasks().List(ctx, w.importID), func(t api.WorkspaceTask) *object {
			return &object{importID: w.importID + "/" + t.ID, name: s.nameOf(t.TaskID)}
		})
	})
}

func (s *survey) attachmentsOfTasks(ctx context.Context, tasks []*object) (objects []*object, isWhole bool) {
	for _, task := range tasks {
		ids, complete, err := s.client.WorkspaceTasks().ByWorkspace(ctx, task.importID)
		if err != nil || !complete {
			return nil, false
		}
		for workspaceID, id := range ids {
			if workspace := s.byID[workspaceID]; workspace != nil {
				objects = append(objects, &object{importID: workspaceID + "/" + id, name: task.name, owner: workspace})
			}
		}
	}
	return objects, true
}

func findCurrentCode(ctx context.Context, s *survey) ([]*object, error) {
	return s.within(ctx, "workspace", "configuration versions", func(_ context.Context, w *object) ([]*object, error) {
		id := s.workspaces[w].CurrentConfigurationVersionID
		if id == "" {
			return nil, nil
		}
		return []*object{{importID: w.importID + "/" + id, note: "Its files are not exported. To manage them, set source_dir."}}, nil
	})
}

func findCurrentRuns(ctx context.Context, s *survey) ([]*object, error) {
	return s.within(ctx, "workspace", "runs", func(ctx context.Context, w *object) ([]*object, error) {
		run, err := s.client.Runs().Current(ctx, s.workspaces[w])
		if err != nil || run.ID == "" {
			return nil, err
		}
		if run.Destroy || !api.RunSucceeded(run.Status) {
			s.log.warn("hcptf_run is left out where the current run is a destroy run or has not succeeded", w, nil)
			return nil, nil
		}
		return []*object{{importID: run.ID}}, nil
	})
}
