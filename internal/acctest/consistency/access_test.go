package consistency

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// permissionCases adds the case of a nested attribute, and one for each permission in it. Each
// permission comes with its default and another value, as JSON.
func permissionCases(args map[string]argument, collection, group, field string, permissions map[string][2]string) {
	defaults, others, driftTo := acctest.Object{}, acctest.Object{}, acctest.Object{}
	for name, values := range permissions {
		onServer := strings.ReplaceAll(name, "_", "-")
		defaults[name], others[name], driftTo[onServer] = json.RawMessage(values[0]), json.RawMessage(values[1]), json.RawMessage(values[0])
		args[group+"."+name] = argument{A: values[0], B: values[1], Default: defaults[name], Field: field + "." + onServer}
	}
	if _, nested, ok := strings.Cut(field, "."); ok {
		driftTo = acctest.Object{nested: driftTo}
	}
	args[group] = argument{
		A: acctest.JSON(defaults), B: acctest.JSON(others), Empty: "{}", Default: defaults, Field: field, Alone: true,
		Value: func(server acctest.Object) any {
			held := acctest.Object{}
			for name := range permissions {
				held[name] = server.At(field + "." + strings.ReplaceAll(name, "_", "-"))
			}
			return held
		},
		Drift: func(env *acctest.Env, state acctest.Object) {
			env.API.Patch(collection+"/"+state.ID(), collection, acctest.JSON(driftTo))
		},
	}
}

// grantSubject gives each instance a team of its own, since a team has one grant on a target.
func grantSubject(typeName, collection, target string, groups func(map[string]argument)) subject {
	args := map[string]argument{
		"team_id":        {A: `local.teams["$N"]`, B: `local.teams["other"]`, Field: "relationships.team", Replaces: true, Alone: true},
		target + "_id":   {A: "local.target_a", B: "local.target_b", Field: "relationships." + target, Replaces: true},
		"access":         {A: `"read"`, B: `"admin"`, Field: "attributes.access", Also: []string{"attributes"}, Required: true, Alone: true},
		"adopt_existing": clientSide("true", "false"),
	}
	groups(args)
	return subject{
		Type: typeName, Args: args, Path: byID(collection),
		Base: map[string]string{"team_id": `local.teams["$N"]`, target + "_id": "local.target_a", "access": `"custom"`},
		Setup: func(env *acctest.Env) string {
			teams := acctest.Object{}
			for _, name := range append(slices.Collect(maps.Keys(args)), "other", "random0", "random1", "random2", "random3") {
				name = strings.ReplaceAll(name, ".", "_")
				teams[name] = env.API.CreateNamed("teams", name)
			}
			return locals(env, "target", target+"s") + fmt.Sprintf("locals {\n  teams = %s\n}\n", acctest.JSON(teams))
		},
	}
}

// linkSubject serves a resource that lists member under owner. Each argument's instance keeps
// the other end to itself, so that no two instances make the same link.
func linkSubject(typeName, owner, owners, member, members, relationship string) subject {
	path := func(state acctest.Object) string {
		return owners + "/" + state.Text(owner) + "/relationships/" + relationship
	}
	return subject{
		Type: typeName,
		Setup: func(env *acctest.Env) string {
			return locals(env, "owner", owners) + locals(env, "member", members) + locals(env, "own_owner", owners) +
				locals(env, "own_member", members)
		},
		Base: map[string]string{owner: "local.own_owner_a", member: "local.own_member_a"},
		Observe: func(env *acctest.Env, state acctest.Object) acctest.Object {
			var listed string
			if owners == "varsets" {
				listed = env.API.Get("varsets/" + state.Text(owner)).Text("relationships." + relationship)
			} else {
				listed = acctest.JSON(env.API.List(path(state)))
			}
			if !strings.Contains(listed, state.Text(member)) {
				return nil
			}
			return acctest.Object{"owner": state[owner], "member": state[member]}
		},
		Delete: func(env *acctest.Env, state acctest.Object) {
			env.API.Relate(http.MethodDelete, path(state), members, state.Text(member))
		},
		Args: map[string]argument{
			owner:            {A: "local.owner_a", B: "local.owner_b", Field: "owner", Replaces: true},
			member:           {A: "local.member_a", B: "local.member_b", Field: "member", Replaces: true},
			"adopt_existing": {A: "true", B: "false", Alone: true},
		},
	}
}

var offOn = [2]string{"false", "true"}

func withWorkspacePermissions(more ...string) map[string][2]string {
	permissions := map[string][2]string{
		"runs": {`"read"`, `"apply"`}, "variables": {`"none"`, `"write"`}, "state_versions": {`"none"`, `"read-outputs"`},
		"sentinel_mocks": {`"none"`, `"read"`}, "run_tasks": offOn, "policy_overrides": offOn,
	}
	for _, name := range more {
		permissions[name] = offOn
	}
	return permissions
}

var _ = register(
	grantSubject("hcptf_team_access", "team-workspaces", "workspace", func(args map[string]argument) {
		permissionCases(args, "team-workspaces", "permissions", "attributes", withWorkspacePermissions("workspace_locking"))
	}),
	grantSubject("hcptf_team_project_access", "team-projects", "project", func(args map[string]argument) {
		permissionCases(args, "team-projects", "workspace_access", "attributes.workspace-access",
			withWorkspacePermissions("locking", "create", "delete", "move"))
		permissionCases(args, "team-projects", "project_access", "attributes.project-access", map[string][2]string{
			"settings": {`"read"`, `"update"`}, "teams": {`"none"`, `"manage"`}, "variable_sets": {`"none"`, `"write"`},
		})
	}),
	linkSubject("hcptf_remote_state_consumer", "workspace_id", "workspaces", "consumer_id", "workspaces", "remote-state-consumers"),
)
