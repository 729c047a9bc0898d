// Package rights names what a caller may do, after the permission model in the API's documentation.
package rights

// Set holds rights. Where a route asks for a set, any one of them is enough.
type Set uint64

// The rights on a workspace. A team may hold them on one, on those of a project, or on all.
const (
	ReadRuns Set = 1 << iota // and so the workspace itself
	QueuePlans
	ApplyRuns
	ReadVariables
	WriteVariables
	ReadOutputs
	ReadState
	WriteState
	DownloadMocks
	LockWorkspace
	AttachRunTasks
	OverridePolicies
	DeleteWorkspace
	AdminWorkspace

	// The rights on a project.

	ReadProject
	UpdateProject
	DeleteProject
	CreateWorkspaces
	MoveWorkspaces
	ReadProjectTeams
	ManageProjectTeams
	ReadVariableSets
	ManageVariableSets

	// The rights in an organization.

	Member
	ManageWorkspaces
	ManageProjects
	ManagePolicies
	ManageRunTasks
	ManageVCS
	ManageAgentPools
	ManageModules
	ManageProviders
	ManageMembership
	ManageTeams
	ManageOrganizationAccess
	SeeSecretTeams
	Own

	// AnyToken marks a route that is open to every valid token. Its handler shows only what is the caller's.
	AnyToken
	// Public marks a route that needs no token.
	Public
)

// The fixed levels of access to a workspace, and what an owner holds.
const (
	ReadLevel  = ReadRuns | ReadVariables | ReadOutputs | ReadState
	PlanLevel  = ReadLevel | QueuePlans
	WriteLevel = PlanLevel | ApplyRuns | WriteVariables | WriteState | DownloadMocks | LockWorkspace
	AdminLevel = WriteLevel | AttachRunTasks | DeleteWorkspace | AdminWorkspace
	All        = AnyToken - 1
)

// HasAny reports whether the set holds one of wanted.
func (s Set) HasAny(wanted Set) bool { return s&wanted != 0 }

// Scope is where an object lies, by IDs. An object of the organization itself has no project and no workspace.
type Scope struct{ Organization, Project, Workspace string }

// Scope lets a place stand in for an object.
func (s Scope) Scope() Scope { return s }

// Scoped is an object on which rights are held.
type Scoped interface{ Scope() Scope }

// Holder returns a caller's rights in a place. It is asked on each request, so a changed grant applies at once.
type Holder func(Scope) Set

// Everywhere holds the same rights in every organization.
func Everywhere(held Set) Holder { return func(Scope) Set { return held } }

// Within holds the same rights throughout one organization.
func Within(organizationID string, held Set) Holder {
	return func(s Scope) Set {
		if s.Organization == organizationID {
			return held
		}
		return 0
	}
}
