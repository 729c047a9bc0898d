// Package dialect describes how servers of the API differ.
package dialect

import (
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// Dialect names each way in which a kind of server departs from HCP Terraform. Handlers test these, never Quirks.OTF.
type Dialect struct {
	// Headers identify the server in every API reply.
	Headers map[string]string
	// routes holds all that the server serves to a token. Nil means every route.
	routes map[string]string
	// refusal replaces the documented reply to a problem, unless it returns nil.
	refusal func(p *jsonapi.Problem, pathID string) *jsonapi.Reply

	// Requests and lists.

	PingNeedsToken         bool // answers 401 to a ping without a token
	NoRateLimits           bool // neither counts requests nor advertises a limit
	WholeLists             bool // returns teams, SSH keys, notifications and variable sets without pages
	NoPageLinks            bool // leaves the links out of a page
	IgnoresFilters         bool // knows only a few filters of workspaces and runs, and none of teams or pools
	IgnoresUnknownIncludes bool // skips an include path that would be refused
	FewIncludes            bool // knows only a few include paths of workspaces and runs
	DirectDownloads        bool // serves a download without a redirect

	// Workspaces.

	NoProjects                bool // has no default project, and so nothing to inherit auto-destroy from
	ListsMissingOrganization  bool // answers an empty list for the workspaces of an unknown organization
	CaseSensitiveNames        bool // lets workspace names differ by case alone
	LongWorkspaceNames        bool // puts no limit on a name's length
	DropsWorkspaceFields      bool // ignores the project, tag bindings, assessments, auto-destroy and overwrites
	SparseWorkspaces          bool // leaves most relationships, the lock's holder and the resource count out of a reply
	NoForceDeletePermission   bool // leaves can-force-delete out of the permissions
	CopiesExecution           bool // copies the organization's execution mode at creation, and reports no overwrite
	ExactVersionsOnly         bool // accepts any exact Terraform version, and no constraint
	DerivesFileTriggers       bool // turns file triggers on exactly when there are patterns or prefixes, and allows both
	RefusesNeedlessDisconnect bool // refuses a null vcs-repo for a workspace that has none
	BareLockConflict          bool // answers a second lock with a 409 that has no body
	UncheckedTags             bool // stores a flat tag as it is written

	// Variables.

	UncheckedVariableKeys     bool // accepts spaces and equals signs in a key
	FreezesSensitiveVariables bool // refuses to be sent a sensitive variable's key, or to change its hcl flag
	BlankSensitiveValues      bool // renders a sensitive value as an empty string, not null
	VariableDeleteAnswersOK   bool // answers 200, not 204
	NoPrioritySets            bool // drops a variable set's priority

	// Agents and run triggers.

	PlainPoolScope        bool // drops a pool's allowed projects and excluded workspaces
	PoolScopeOnlyOnCreate bool // does not check a pool's scope when a workspace is updated
	SparseAgentTokens     bool // renders no creator, and zero values in place of null
	UncheckedRunTriggers  bool // accepts duplicates, cycles and concurrent creations
	SparseRunTriggers     bool // leaves the workspaces' names out
	NamesTriggerAsSource  bool // gives a triggered run the source tfe-run-trigger

	// Configuration versions.

	OldestConfigurationFirst    bool // lists in order of creation, the usual one where none is promised
	StampsQueuedConfiguration   bool // gives a new version a queued-at time
	NoProvisionalConfigurations bool // drops the provisional flag
	CurrentOnlyOnceUploaded     bool // does not make a version current at its creation
	NeverAutoQueues             bool // queues no run after an upload

	// Runs.

	UncheckedRuns           bool // accepts any mix of options, and code in any status
	DropsRunOptions         bool // ignores refresh-only and save-plan, and has no default message
	ForgetsRunMessage       bool // gives the message only in the reply to the creation
	RunsNewestConfiguration bool // runs the newest version in place of the current one
	ListsPlanOnlyRuns       bool // lists them without being asked
	SparseRuns              bool // leaves out gates, resource counts and a phase's state versions
	PhaseIDsFollowRun       bool // derives the IDs of a plan and an apply from the run's
	PlainLogs               bool // never logs in JSON, and has structured output off by default
	LogsExitStatus          bool // ends a failed phase's log with the exit status
	NoEmptyApply            bool // ignores allow-empty-apply
	SkipsConfirmedStatus    bool // never reports confirmed
	HidesConfirmAfterCost   bool // does not report a cost-estimated run as confirmable
	CancelsAnyRun           bool // cancels a run that is paused or has ended
	EarlyForceCancelFlag    bool // reports a run as force-cancelable before the cool-off ends
	ForceCanceledStatus     bool // ends a force-canceled run as force_canceled

	// State.

	ProcessesStateAtOnce    bool // has no processing delay
	RelativeStateURL        bool // gives a download URL without a host
	SparseState             bool // leaves out a state's run and an output's detailed type
	RevealsWorkspaceOutputs bool // includes sensitive values with a workspace
}

var hcp = Dialect{Headers: map[string]string{"TFP-API-Version": "2.6", "TFP-AppName": "HCP Terraform"}}

// Of returns the dialect that the quirks select.
func Of(q Quirks) *Dialect {
	if q.OTF {
		return &otf
	}
	return &hcp
}

// Serves reports whether the server has a route, whose path is given as it was registered.
func (d *Dialect) Serves(method, path string) bool {
	return d.routes == nil || slices.Contains(strings.Fields(d.routes[path]), method)
}

// Refusal returns the server's reply to a problem. The pathID is the {id} of the request's path, if it has one.
func (d *Dialect) Refusal(p *jsonapi.Problem, pathID string) *jsonapi.Reply {
	if d.refusal != nil {
		if r := d.refusal(p, pathID); r != nil {
			return r
		}
	}
	return p.Reply()
}
