package dialect

// IncludeMode is how workspace lists treat include=vars.
type IncludeMode int

// The ways of treating include=vars.
const (
	IncludeHonored   IncludeMode = iota
	IncludeRefused               // 400
	IncludeIgnored               // 200 with no variable included
	IncludeTruncated             // only each workspace's first variable is included
)

// IngressMode is what creating a run does while a workspace's first VCS ingress is under way.
type IngressMode int

// The answers to a run that is created during ingress.
const (
	IngressStillProcessing IngressMode = iota // 422 "Configuration version is still being processed"
	IngressMissing                            // 422 "Configuration version is missing"
	IngressAcceptsRun                         // the run is created and waits as "fetching"
)

// Quirks switches behaviour that the API's documentation leaves open, or that differs between servers.
// The zero value is the likeliest behaviour of HCP Terraform.
type Quirks struct {
	// OTF imitates OTF 0.6, an open-source server of the same API: it drops fields, lacks routes,
	// ignores filters and reports most validation failures as 500.
	OTF bool

	IncludeVars   IncludeMode
	DuringIngress IngressMode

	// RefuseTagInclude answers 400 to include=effective_tag_bindings, as older servers do.
	RefuseTagInclude bool
	// RefuseOversizePage answers 400 to a page size above 100, which is otherwise clamped.
	RefuseOversizePage bool
	// SeparateRunListLimits gives the workspace and organization run lists an allowance each.
	SeparateRunListLimits bool

	// CaseSensitiveNames lets workspace names differ by case alone.
	CaseSensitiveNames bool
	// IndependentTriggerLists stops a write of trigger-patterns from emptying trigger-prefixes, and the reverse.
	IndependentTriggerLists bool
	// TrimWorkingDirectory strips slashes from both ends of a working directory.
	TrimWorkingDirectory bool
	// ResolveVersionConstraints stores an exact Terraform version in place of a constraint.
	ResolveVersionConstraints bool
	// NoSettingOverwrites leaves setting-overwrites out of replies, as older servers do.
	NoSettingOverwrites bool
	// NoProjectRemoteState accepts and drops project-remote-state.
	NoProjectRemoteState bool
	// GlobalRemoteStateByDefault makes a new workspace share its state with all, as an Enterprise server may.
	GlobalRemoteStateByDefault bool
	// NoSafeDelete removes the safe-delete route and the can-force-delete permission.
	NoSafeDelete bool
	// KeepPoolOnModeChange refuses to leave agent mode unless the request also clears the pool.
	KeepPoolOnModeChange bool
	// AutoDestroyKeepsInheritance makes a workspace go on inheriting auto-destroy until it sends the flag as false.
	AutoDestroyKeepsInheritance bool

	// MirrorFlatTags lists flat tags among the tag bindings, with no value, and such bindings among the flat tags.
	MirrorFlatTags bool
	// LowercaseTagBindings lowercases the keys and values of tag bindings.
	LowercaseTagBindings bool

	// AllowNarrowingPoolInUse lets a pool's scope exclude a workspace that still uses it.
	AllowNarrowingPoolInUse bool
	// AcceptDuplicateRunTriggers accepts a second trigger between the same workspaces, and cycles.
	AcceptDuplicateRunTriggers bool
	// AcceptDuplicateTeamAccess accepts a second grant to the same team.
	AcceptDuplicateTeamAccess bool
	// ListsAccessOfTeam lists workspace access by filter[team][id] alone. The OpenAPI document allows that, and the API's manual does not.
	ListsAccessOfTeam bool
	// NoTeams answers 404 on the team routes, as HCP Europe does. See sandbox.Server.CreateGroup.
	NoTeams bool
	// SingleRunTaskStage knows an attachment's stage but not its stages, as Enterprise does before v202404-1.
	SingleRunTaskStage bool

	// FreezeSensitiveVariables refuses to change the hcl flag or description of a sensitive variable.
	FreezeSensitiveVariables bool
	// UniqueKeysAcrossCategories refuses one key as both a Terraform and an environment variable.
	UniqueKeysAcrossCategories bool

	// EmptyOutputsWithoutState answers an empty list, not 404, for the outputs of a workspace with no state.
	EmptyOutputsWithoutState bool
	// StateProcessedBeforeApplied processes a run's state before the run reports "applied".
	StateProcessedBeforeApplied bool
	// StateArrivesAfterApplied lets a run report "applied" before its state exists.
	StateArrivesAfterApplied bool
	// EmptyOutputsWhileProcessing answers an empty list, not 503, until a state is processed, as older servers do.
	EmptyOutputsWhileProcessing bool
	// LockOutlastsRun releases a run's lock only a moment after the run has ended.
	LockOutlastsRun bool
	// AcceptLocalModeRuns accepts runs in a workspace whose execution mode is local.
	AcceptLocalModeRuns bool
	// RefusePlanOnlyAutoApply answers 422 to a run that is both plan-only and auto-apply.
	RefusePlanOnlyAutoApply bool
	// PlannersCancelPlans lets whoever may queue plans cancel a plan-only run, which otherwise takes the right to apply.
	PlannersCancelPlans bool
}
