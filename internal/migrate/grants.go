package migrate

const (
	allowedWorkspacesFrom = "tfe_agent_pool_allowed_workspaces"
	grantArgument         = "grant_agent_pool_access"
	consumersArgument     = "remote_state_consumer_ids"
)

// planGrants lets the workspaces of an allowed list grant themselves access, if every one of them selects the pool.
// In the pool, such a list would be a cycle.
func (f *fold) planGrants() {
	if repeats, _ := f.owner.repetition(); repeats != "" || !f.sameInstances {
		return
	}
	listed := f.settings.listedWorkspaces(f.settings.argument("allowed_workspace_ids"))
	for _, workspace := range listed {
		if workspace == nil || !workspace.leaves() || workspace.typeName != "tfe_workspace" || workspace.kind != f.owner.kind ||
			!f.isSelectedBy(workspace) {
			return
		}
	}
	for _, workspace := range listed {
		workspace.grantsPool, f.arguments, f.grantees = true, nil, listed
	}
}

// listedWorkspaces returns the declarations all of whose instances a list holds, and nil for anything else in it.
func (d *declaration) listedWorkspaces(list expression) (listed []*declaration) {
	list, _ = list.argumentOf("toset", "tolist")
	items, isWrittenOut := list.elements()
	if !isWrittenOut {
		return []*declaration{d.module.allWithID(list)}
	}
	for _, item := range items {
		one := d.instanceWithID(item, "id")
		if one.key != "" {
			return []*declaration{nil}
		}
		listed = append(listed, one.declaration)
	}
	return listed
}

// isSelectedBy reports whether every instance of a workspace runs in the pool.
func (f *fold) isSelectedBy(workspace *declaration) bool {
	for _, other := range workspace.folds {
		if other.condition != nil {
			return false
		}
	}
	pool := workspace.instanceWithID(workspace.setting("agent_pool_id"), "id", "agent_pool_id").declaration
	return pool == f.owner || pool == f.settings
}
