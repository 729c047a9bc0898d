package recovery

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestARunThatEndedAfterAKillIsTakenUp(t *testing.T) {
	t.Parallel()
	for _, lifecycle := range []string{"", createsFirst} {
		t.Run("run "+lifecycle, func(t *testing.T) {
			f := newFixture(t)
			cli := f.ProcessCLI().Write(f.run("1", lifecycle))
			id := f.killAt(cli, "applying", "applied")
			cli.Apply(f.run("1", lifecycle))
			acctest.Equal(t, "the first run", cli.ID(runAddress), id)

			id = f.killAt(cli.Write(f.run("2", lifecycle)), "applying", "applied")
			f.applyOutside()
			cli.Apply(f.run("2", lifecycle))
			acctest.Equal(t, "the second run", cli.ID(runAddress), id)
			f.expectApplied(3)

			cli.Apply(f.run("2", lifecycle), "-replace="+runAddress)
			cli.Apply("")
			cli.Apply(f.run("2", lifecycle))
			f.expectApplied(5)
			cli.Write(f.run("2", lifecycle, `rerun_after = "1ms"`)).TryApply().OK()
			cli.TryApply().OK()
			f.expectApplied(6)
		})
	}
	t.Run("module", func(t *testing.T) {
		f := newFixture(t)
		cli := f.ProcessCLI()
		for _, size := range []string{"1", "2"} {
			id := f.killAt(cli.Write(f.module("app", size)), "applying", "applied")
			cli.Apply(f.module("app", size))
			acctest.Equal(t, "the run", cli.Attribute(moduleAddress, "run_id"), id)
		}
		cli.Apply(f.module("app", "2"), "-replace="+moduleAddress)
		f.expectApplied(3)
	})
}

func TestALostRunIsNotTakenUpOnceTheWorkspaceWasEmptied(t *testing.T) {
	f := newFixture(t)
	cli := f.ProcessCLI().Write(f.run("1"))
	f.killAt(cli, "applying", "applied")
	f.destroyOutside()
	cli.Apply(f.run("1"))
	f.expectApplied(3)
}

func TestARevertAfterAKillRunsAgain(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]func(fixture, string) string{
		"module": func(f fixture, version string) string { return f.module("app", version) },
		"run":    func(f fixture, version string) string { return f.run(version, createsFirst) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			cli := f.ProcessCLI()
			cli.Apply(config(f, "1"))
			f.killAt(cli.Write(config(f, "2")), "applying", "applied")
			cli.Apply(config(f, "1")).Says("A later run has changed")
			f.expectApplied(3)
		})
	}
}

// A remote backend saves state only now and then, so a kill can lose a record whose run has its note.
func TestStateThatIsBehindTheNotes(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]func(fixture, string) string{
		"module": func(f fixture, version string) string { return f.module("app", version) },
		"run":    func(f fixture, version string) string { return f.run(version) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			cli := f.CLI()
			cli.Apply(config(f, "1"))
			saved := cli.ReadFile("terraform.tfstate")
			for range 2 {
				cli.Apply(config(f, "2"))
				cli.WriteFile("terraform.tfstate", saved)
			}
			f.expectApplied(2)
			cli.Apply(config(f, "1"))
			f.expectApplied(3)
		})
	}
}

func TestReplacingARunThatLostItsNoteStillRuns(t *testing.T) {
	f := newFixture(t)
	restore := f.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/comments$", Status: http.StatusBadGateway})
	cli := f.CLI()
	cli.Apply(f.run("1", createsFirst))
	restore()
	cli.Apply(f.run("1", createsFirst), "-replace="+runAddress)
	f.expectApplied(2)
}

func TestAnAbandonedPlanIsDiscardedWhenAnythingHasChanged(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ value, revision, confirm string }{
		"a variable":            {"new", "1", "auto"},
		"a key":                 {"old", "2", "auto"},
		"a key of a manual run": {"old", "2", "manual"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			config := func(value, revision, confirm string) string {
				return f.in("hcptf_variable", "size", `key = "size"`, `category = "terraform"`, fmt.Sprintf("value = %q", value),
					"adopt_existing = true") + // OpenTofu has not saved it by the time of the kill.
					f.run(revision, "depends_on = [hcptf_variable.size]", fmt.Sprintf("confirm = %q", confirm))
			}
			cli := f.ProcessCLI().Write(config("old", "1", c.confirm))
			f.killAt(cli, "planning", "planned")
			cli.Apply(config(c.value, c.revision, "auto"))
			f.API.ExpectRuns(f.workspace, "discarded", "applied")
		})
	}
}

func TestARecordedRunThatWaitsForAPersonIsNotAbandoned(t *testing.T) {
	f := newFixture(t)
	f.CLI().Apply(f.run("1", "wait = false", `confirm = "manual"`))
	f.API.AwaitRun(f.workspace, "planned")
	f.CLI().Write(f.run("2")).TryApply().Fails("waits for a person to confirm it")
	f.API.ExpectRuns(f.workspace, "planned")
}

func TestARevertWarnsOfTheAbandonedRun(t *testing.T) {
	f := newFixture(t)
	cli := f.ProcessCLI()
	cli.Apply(f.module("app", "1"))
	id := f.killAt(cli.Write(f.module("app", "2")), "planning", "planned")
	cli.Write(f.module("app", "1")).Plan().OK().Planned(nothing).Says("An abandoned run holds", id)
}

// killAfterPost kills an apply just after the server has made an object at that path.
func killAfterPost(env *acctest.Env, cli *acctest.CLI, path string) {
	made := make(chan struct{})
	defer env.Sandbox.Inject(sandbox.Fault{
		Method: http.MethodPost, Path: path, Times: 1, AfterCommit: true, Hang: true, Hook: func(*http.Request) { close(made) },
	})()
	apply := cli.StartApply()
	<-made
	apply.Kill()
	apply.Wait()
}

func TestADuplicateThatAKillLeftIsNamedOrTakenUp(t *testing.T) {
	f := newFixture(t)
	pool, notifications := f.NewPool("pool"), "workspaces/"+f.workspace+"/notification-configurations"
	token := block("hcptf_agent_token", "a", fmt.Sprintf("agent_pool_id = %q", pool.ID), `description = "agents"`)
	cli := f.ProcessCLI().Write(token)
	killAfterPost(f.Env, cli, "/authentication-tokens$")
	orphan := pool.TokenIDs()[0]
	cli.Apply(token).Says("more than one agent token", orphan)

	notification := func(name string) string {
		return f.in("hcptf_notification_configuration", name, fmt.Sprintf("name = %q", name), `destination_type = "generic"`,
			`url = "https://hooks.invalid/a"`, `token = "key"`, fmt.Sprint("adopt_existing = ", name == "adopts"))
	}
	killAfterPost(f.Env, cli.Write(notification("adopts")), "/notification-configurations$")
	cli.Apply(notification("adopts")).Says("Adopted")
	acctest.Equal(t, "the number of notifications", len(f.API.List(notifications)), 1)

	both := notification("adopts") + notification("doubles")
	killAfterPost(f.Env, cli.Write(both), "/notification-configurations$")
	orphan = f.API.List(notifications)[1].ID()
	cli.Apply(both).Says("more than one notification configuration", orphan)
}
