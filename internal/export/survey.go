package export

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// survey finds the objects of one organization, each kind once and only if it is needed.
type survey struct {
	client       *api.Client
	opts         options
	log          *report
	organization api.Organization
	// seesAll is true if the server says that the token is an owner's.
	seesAll bool

	found map[*kind]finding
	// byID holds the objects that others can refer to.
	byID           map[string]*object
	chosenProjects map[*object]bool

	// What the lists said, for finding what belongs to their objects.
	workspaces   map[*object]api.Workspace
	teams        map[*object]api.Team
	variableSets map[*object]api.VariableSet
	policySets   map[*object]api.PolicySet
	connections  map[*object]api.OAuthClient
	modules      map[*object]api.RegistryModule
}

type finding struct {
	objects []*object
	err     error
}

func newSurvey(ctx context.Context, client *api.Client, opts options, log *report) (*survey, error) {
	name, _ := client.DefaultOrganization()
	if name == "" {
		return nil, errors.New("no organization is set. Name the one to export in TFE_ORGANIZATION")
	}
	organization, err := client.Organizations().Get(ctx, name)
	if errors.Is(err, api.ErrNotFound) {
		return nil, fmt.Errorf("%s has no organization %q that this token can see. Check TFE_ORGANIZATION and the token", client.Hostname(), name)
	}
	var isOwner *bool
	if err == nil {
		isOwner, err = client.Organizations().IsOwner(ctx, name)
	}
	if err != nil {
		return nil, fmt.Errorf("reading organization %q: %w", name, err)
	}
	if isOwner != nil && !*isOwner {
		log.warn("The token is not an owner's. The server leaves what it may not see out of lists, so the export may lack objects", nil, nil)
	}
	return &survey{
		client: client, opts: opts, log: log, organization: organization, seesAll: isOwner != nil && *isOwner,
		found: map[*kind]finding{}, byID: map[string]*object{}, chosenProjects: map[*object]bool{},
	}, nil
}

// all returns the objects of a kind. What belongs to an owner is looked for only in the owners that the filters take.
func (s *survey) all(ctx context.Context, name string) ([]*object, error) {
	k := kindNamed(name)
	if known, ok := s.found[k]; ok {
		return known.objects, known.err
	}
	objects, err := k.find(ctx, s)
	if err != nil {
		objects = nil
	}
	for _, o := range objects {
		if o.kind == nil {
			o.kind = k
		}
		for id := range o.ids {
			s.byID[id] = o
		}
	}
	s.found[k] = finding{objects, err}
	return objects, err
}

// visible is all for a kind that only lends its names or its files to another, and may be missing.
func (s *survey) visible(ctx context.Context, name string) ([]*object, error) {
	objects, err := s.all(ctx, name)
	if api.IsUnavailable(err) {
		return nil, nil
	}
	return objects, err
}

// chosen returns the objects of a kind that the filters take.
func (s *survey) chosen(ctx context.Context, name string) ([]*object, error) {
	objects, err := s.all(ctx, name)
	return slices.DeleteFunc(slices.Clone(objects), func(o *object) bool { return !s.takes(o) }), err
}

func (s *survey) takes(o *object) bool {
	switch {
	case !s.opts.isFiltered():
		return true
	case o == nil:
		return false
	case o.kind.name == "project":
		return s.chosenProjects[o] && len(s.opts.workspaces) == 0
	case o.kind.name == "workspace":
		matches := func(pattern string) bool { return api.MatchesWildcard(pattern, o.name) }
		return (len(s.opts.projects) == 0 || s.chosenProjects[o.owner]) &&
			(len(s.opts.workspaces) == 0 || slices.ContainsFunc(s.opts.workspaces, matches))
	default:
		return s.takes(o.owner)
	}
}

// selected returns all that the flags ask for.
func (s *survey) selected(ctx context.Context) (selected []*object, _ error) {
	s.log.step(fmt.Sprintf("Listing organization %s on %s", s.organization.Name, s.client.Hostname()))
	if err := s.chooseProjects(ctx); err != nil {
		return nil, err
	}
	if err := s.checkPatterns(ctx); err != nil {
		return nil, err
	}
	for _, k := range s.opts.kinds {
		objects, err := s.chosen(ctx, k.name)
		if api.IsUnavailable(err) {
			s.log.warnOfType("Some types are not exported, since "+whyUnavailable(err), k)
		} else if err != nil {
			return nil, fmt.Errorf("listing %s: %w\n"+tryAgain, k.typeName(), err)
		}
		selected = append(selected, objects...)
	}
	s.workspaces = nil // They are large, and all that belongs to them is found.
	return selected, nil
}

func whyUnavailable(err error) string {
	if errors.Is(err, api.ErrMissingRoute) {
		return "this server lacks them"
	}
	return "the token may not read them or the organization's plan lacks them"
}

func (s *survey) chooseProjects(ctx context.Context) error {
	for _, name := range s.opts.projects {
		projects, err := s.all(ctx, "project")
		if errors.Is(err, api.ErrMissingRoute) {
			return errors.New("this server has no projects. Remove --project")
		} else if err != nil {
			return fmt.Errorf("listing projects: %w", err)
		}
		at := slices.IndexFunc(projects, func(p *object) bool { return strings.EqualFold(p.name, name) || p.importID == name })
		if at < 0 {
			return fmt.Errorf("organization %q has no project %q that this token can see. It has %s",
				s.organization.Name, name, abridge(projects, 20))
		}
		s.chosenProjects[projects[at]] = true
	}
	return nil
}

func (s *survey) checkPatterns(ctx context.Context) error {
	for _, pattern := range s.opts.workspaces {
		workspaces, err := s.chosen(ctx, "workspace")
		if err != nil {
			return fmt.Errorf("listing workspaces: %w", err)
		}
		if !slices.ContainsFunc(workspaces, func(w *object) bool { return api.MatchesWildcard(pattern, w.name) }) {
			where := fmt.Sprintf("organization %q", s.organization.Name)
			if len(s.opts.projects) > 0 {
				where = "the chosen projects"
			}
			return fmt.Errorf("no workspace that this token can see in %s matches %q. A pattern is a whole name, or has * at either end",
				where, pattern)
		}
	}
	return nil
}

// everything returns each object that was found.
func (s *survey) everything() (all []*object) {
	for _, k := range kinds {
		all = append(all, s.found[k].objects...)
	}
	return all
}

// nameOf returns the name behind an ID, or the ID if the token cannot list its kind.
func (s *survey) nameOf(id string) string {
	if o := s.byID[id]; o != nil && o.name != "" {
		return o.name
	}
	return id
}

// listed makes an object of each item of a list. convert returns nil for one that is not to be exported.
func listed[T any](items iter.Seq2[T, error], convert func(T) *object) ([]*object, error) {
	objects, _, err := listedWithItems(items, convert)
	return objects, err
}

func listedWithItems[T any](items iter.Seq2[T, error], convert func(T) *object) (objects []*object, _ map[*object]T, _ error) {
	itemOf := map[*object]T{}
	for item, err := range items {
		if err != nil {
			return nil, nil, err
		}
		if o := convert(item); o != nil {
			objects, itemOf[o] = append(objects, o), item
		}
	}
	// Pages shift while they are read, so an item can come twice.
	seen := map[string]bool{}
	return slices.DeleteFunc(objects, func(o *object) bool {
		isRepeat := seen[o.importID]
		seen[o.importID] = o.importID != ""
		return isRepeat
	}), itemOf, nil
}

// within finds objects, which a message calls plural, in each chosen owner of a kind. An owner that refuses gives a warning.
func (s *survey) within(
	ctx context.Context, ownerKind, plural string, find func(ctx context.Context, owner *object) ([]*object, error),
) (all []*object, _ error) {
	owners, err := s.chosen(ctx, ownerKind)
	if err != nil {
		return nil, err
	}
	var (
		mu        sync.Mutex
		lacksList atomic.Pointer[error]
	)
	what := fmt.Sprintf("the %s of %ss", plural, strings.ReplaceAll(ownerKind, "_", " "))
	err = inParallel(ctx, s.log, "Listing "+what, owners, func(ctx context.Context, owner *object) error {
		if lacksList.Load() != nil {
			return nil
		}
		objects, err := find(ctx, owner)
		switch {
		case errors.Is(err, api.ErrMissingRoute):
			lacksList.Store(&err)
		case api.IsUnavailable(err) || api.IsGone(err):
			s.log.warn("Some of "+what+" are not exported, since "+whyUnavailable(err), owner, nil)
		case err != nil:
			return fmt.Errorf("in %s: %w", owner, err)
		}
		mu.Lock()
		defer mu.Unlock()
		for _, o := range objects {
			o.owner, all = owner, append(all, o)
		}
		return nil
	})
	if missing := lacksList.Load(); err == nil && missing != nil {
		err = *missing
	}
	return all, err
}

// links makes the objects that join one of the organization's objects to some projects or workspaces, which own the links.
func (s *survey) links(shared *object, ownerIDs []string, separator string) (links []*object) {
	for _, id := range ownerIDs {
		if owner := s.byID[id]; owner != nil {
			links = append(links, &object{importID: id + separator + shared.importID, name: shared.name, owner: owner})
		} else if !s.opts.isFiltered() {
			s.log.warn(shared.kind.typeName()+" has links that are not exported, since the token cannot see their other ends", shared, nil)
		}
	}
	return links
}
