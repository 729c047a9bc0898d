// Package core serves what is mutually dependent: organizations, projects, workspaces, variables, code, runs and state.
package core

import (
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
)

// Settings is the part of the sandbox's options that the core needs.
type Settings struct {
	CLI, TerraformVersion string
	RunListRate           int
	ForceCancelDelay      time.Duration
	AnyRepository         bool
	// RunsDir holds the directories of executed runs, and CABundle the certificates that they trust.
	RunsDir, CABundle string
	UserCLIConfig     []byte
}

// Service holds the objects that depend on each other. Domains embed it, and attach to its tables.
type Service struct {
	*kernel.Kernel
	opts     Settings
	hooks    hooks
	accounts accounts
	checks   checks

	users          kernel.Table[kernel.User]
	Organizations  kernel.Table[Organization]
	Projects       kernel.Table[Project]
	Workspaces     kernel.Table[Workspace]
	configurations kernel.Table[configurationVersion]
	Runs           kernel.Table[Run]
	phases         kernel.Table[phase]
	states         kernel.Table[stateVersion]
	outputs        kernel.Table[output]
	storage        kernel.Table[storageEntry]

	OrgProjects             *kernel.Index[*Organization, Project]
	OrgWorkspaces           *kernel.Index[*Organization, Workspace]
	orgRuns                 *kernel.Index[*Organization, Run]
	workspacesByName        *kernel.Index[workspaceName, Workspace]
	workspaceConfigurations *kernel.Index[*Workspace, configurationVersion]
	WorkspaceRuns           *kernel.Index[*Workspace, Run]
	workspaceStates         *kernel.Index[*Workspace, stateVersion]
	outputsOfState          *kernel.Index[*stateVersion, output]

	activeRuns    map[*Run]struct{}
	executedRuns  []*Run
	scripts       map[string][]engine.RunScript
	defaultScript *engine.RunScript
	agentsPaused  bool

	repositories repositories
}

// New registers the core's types with the kernel.
func New(k *kernel.Kernel, opts Settings) *Service {
	s := &Service{
		Kernel: k, opts: opts, hooks: defaultHooks(), activeRuns: map[*Run]struct{}{}, scripts: map[string][]engine.RunScript{},
	}
	s.registerOrganizations()
	s.registerAccounts()
	s.registerProjects()
	s.registerWorkspaces()
	s.registerLocks()
	s.registerTags()
	s.registerVariables()
	s.registerRuns()
	s.registerRunActions()
	s.registerPhases()
	s.registerChecks()
	s.registerConfigurations()
	s.registerRepositories()
	s.registerStates()
	s.registerOutputs()
	s.registerStorage()
	return s
}
