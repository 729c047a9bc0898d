package core

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// hooks holds what the core needs of the domains, which it cannot import. Deletes and relationships are hooked on the tables.
type hooks struct {
	workspaceIncludes includers[Workspace]
	runIncludes       includers[Run]
	runEvents         []func(r *Run, event string)
	runApplied        []func(*Run)
	actionComment     func(r *Run, body string)
	userRights        func(u *kernel.User, at rights.Scope) rights.Set
	findPool          func(id string) Pool
	setVariables      func(w *Workspace, priority bool) []*Variable
}

// defaultHooks lets the core work with no domain registered.
func defaultHooks() hooks {
	return hooks{
		actionComment: func(*Run, string) {},
		userRights:    func(*kernel.User, rights.Scope) rights.Set { return 0 },
		findPool:      func(string) Pool { return nil },
		setVariables:  func(*Workspace, bool) []*Variable { return nil },
	}
}

type includer[T any] struct {
	path   string
	render func(*T) []jsonapi.Resource
}

type includers[T any] []includer[T]

// allow returns the core's own include paths and the registered ones.
func (all includers[T]) allow(own []string) []string {
	return slices.Concat(own, lists.Map(all, func(i includer[T]) string { return i.path }))
}

func (all includers[T]) render(object *T, wanted map[string]bool, prefix string) []jsonapi.Resource {
	var included []jsonapi.Resource
	for _, i := range all {
		if wanted[prefix+i.path] {
			included = append(included, i.render(object)...)
		}
	}
	return included
}

// IncludeWithWorkspace adds an include path to reads of workspaces.
func (s *Service) IncludeWithWorkspace(path string, render func(*Workspace) []jsonapi.Resource) {
	s.hooks.workspaceIncludes = append(s.hooks.workspaceIncludes, includer[Workspace]{path, render})
}

// IncludeWithRun adds an include path to reads of runs.
func (s *Service) IncludeWithRun(path string, render func(*Run) []jsonapi.Resource) {
	s.hooks.runIncludes = append(s.hooks.runIncludes, includer[Run]{path, render})
}

// OnRunEvent calls hook with each event of a run, named as a notification's trigger is, such as "run:created".
func (s *Service) OnRunEvent(hook func(r *Run, event string)) {
	s.hooks.runEvents = append(s.hooks.runEvents, hook)
}

// OnRunApplied calls hook with each applied run, before the next in its queue starts.
func (s *Service) OnRunApplied(hook func(*Run)) {
	s.hooks.runApplied = append(s.hooks.runApplied, hook)
}

// ProvideComments sets where the comment of a run's action goes.
func (s *Service) ProvideComments(add func(r *Run, body string)) { s.hooks.actionComment = add }

// CommentOnAction records the comment that came with an action on one of a run's checks.
func (s *Service) CommentOnAction(r *Run, body string) { s.hooks.actionComment(r, body) }

// ProvideUserRights sets the source of what a person may do.
func (s *Service) ProvideUserRights(of func(u *kernel.User, at rights.Scope) rights.Set) {
	s.hooks.userRights = of
}

// ProvidePools sets the lookup of agent pools, which returns nil for an unknown ID.
func (s *Service) ProvidePools(find func(id string) Pool) { s.hooks.findPool = find }

// ProvideSetVariables sets the source of the variables that outrank a workspace's own, and of those that yield to them.
func (s *Service) ProvideSetVariables(list func(w *Workspace, priority bool) []*Variable) {
	s.hooks.setVariables = list
}

func (s *Service) announce(r *Run, event string) {
	for _, hook := range s.hooks.runEvents {
		hook(r, event)
	}
}
