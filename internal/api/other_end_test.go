package api_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// pair numbers a parent and another end.
type pair struct{ parent, end int }

func everyPair(parents, ends int) (pairs []pair) {
	for n := range parents * ends {
		pairs = append(pairs, pair{n / ends, n % ends})
	}
	return pairs
}

// joiner returns the function that joins a pair, which returns the function that refreshes the result and checks it.
type joiner func(env *acctest.Env) func(p pair) (refresh func(*api.Client))

func joinByTrigger(env *acctest.Env) func(pair) func(*api.Client) {
	ctx, workspace := env.T.Context(), numberedIn(env, "workspaces")
	return func(p pair) func(*api.Client) {
		target, source := workspace(p.parent), workspace(1000+p.end)
		made, err := env.Client().RunTriggers().Create(ctx, target, source)
		acctest.Must(env.T, err)
		return func(c *api.Client) {
			got, err := c.RunTriggers().Refresh(ctx, target, source, made.ID)
			acctest.Equal(env.T, "the trigger", fmt.Sprint(got.WorkspaceID, got.SourceID, err), fmt.Sprint(target, source, nil))
		}
	}
}

func joinByAccess(env *acctest.Env) func(pair) func(*api.Client) {
	ctx, workspace, team := env.T.Context(), numberedIn(env, "workspaces"), numberedIn(env, "teams")
	return func(p pair) func(*api.Client) {
		made, err := env.Client().TeamAccesses().Create(ctx, api.WorkspaceAccess, workspace(p.parent), team(p.end), api.Access{Level: "plan"})
		acctest.Must(env.T, err)
		return func(c *api.Client) {
			got, err := c.TeamAccesses().Refresh(ctx, api.WorkspaceAccess, made.TargetID, made.TeamID, made.ID)
			acctest.Equal(env.T, "the access", fmt.Sprint(got, err), fmt.Sprint(made, nil))
		}
	}
}

func joinByTask(env *acctest.Env) func(pair) func(*api.Client) {
	ctx, workspace, task := env.T.Context(), numberedIn(env, "workspaces"), numbered(env.API.CreateRunTask)
	return func(p pair) func(*api.Client) {
		settings := api.WorkspaceTaskSettings{EnforcementLevel: "mandatory", Stages: []string{"pre_apply"}}
		made, err := env.Client().WorkspaceTasks().Create(ctx, workspace(p.parent), task(p.end), settings)
		acctest.Must(env.T, err)
		return func(c *api.Client) {
			got, err := c.WorkspaceTasks().Refresh(ctx, workspace(p.parent), made.TaskID, made.ID)
			acctest.Equal(env.T, "the attachment", fmt.Sprint(got, err), fmt.Sprint(made, nil))
		}
	}
}

func TestRelationshipsAreReadFromTheCheaperEnd(t *testing.T) {
	t.Parallel()
	byTeam, apart := sandbox.Quirks{ListsAccessOfTeam: true}, []pair{{0, 0}, {1, 1}, {2, 2}, {3, 3}}
	oneStage := sandbox.Quirks{SingleRunTaskStage: true}
	for name, c := range map[string]struct {
		join   joiner
		pairs  []pair
		quirks sandbox.Quirks
		// hidden is a path that the token may not read.
		hidden string
		reads  int
	}{
		"triggers from one source":              {join: joinByTrigger, pairs: everyPair(6, 1), reads: 1},
		"triggers from one source on OTF":       {join: joinByTrigger, pairs: everyPair(6, 1), quirks: sandbox.Quirks{OTF: true}, reads: 1},
		"triggers into one workspace":           {join: joinByTrigger, pairs: everyPair(1, 6), reads: 2},
		"triggers that share nothing":           {join: joinByTrigger, pairs: apart, reads: 4},
		"access of two teams":                   {join: joinByAccess, pairs: everyPair(6, 2), quirks: byTeam, reads: 3},
		"access to one workspace":               {join: joinByAccess, pairs: everyPair(1, 6), quirks: byTeam, reads: 2},
		"access where teams cannot be filtered": {join: joinByAccess, pairs: apart, reads: 1 + 4},
		"one task":                              {join: joinByTask, pairs: everyPair(6, 1), reads: 1},
		"a task that the token cannot read":     {join: joinByTask, pairs: everyPair(6, 1), hidden: "/tasks/task-", reads: 1 + 6},
		"a task without stages":                 {join: joinByTask, pairs: everyPair(6, 1), quirks: oneStage, reads: 1 + 6},
	} {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t, acctest.WithQuirks(c.quirks))
			var refreshes []func(*api.Client)
			join := c.join(env)
			for _, p := range c.pairs {
				refreshes = append(refreshes, join(p))
			}
			if c.hidden != "" {
				env.Sandbox.Inject(sandbox.Fault{Path: c.hidden, Status: http.StatusNotFound})
			}
			env.Sandbox.ResetRequests()
			client := env.Client()
			for _, refresh := range refreshes {
				refresh(client)
			}
			acctest.Equal(t, "the number of reads", env.Count(http.MethodGet, "^/api/v2/"), c.reads)
		})
	}
}
