package api

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// WorkspaceFilter selects workspaces. Blank fields match all, and the rest must all match.
type WorkspaceFilter struct {
	ProjectID string
	// Name is exact, but for a * at either end; letter case is ignored.
	Name string
	// Names, unless nil, holds patterns like Name, of which one must match.
	Names []string
	// Tags must be among the effective tags. A blank value matches any value.
	Tags     map[string]string
	TagNames []string
	// ExcludeTagNames holds flat tags, of which a workspace must have none.
	ExcludeTagNames []string
}

func (f WorkspaceFilter) query() url.Values {
	query := url.Values{}
	if f.ProjectID != "" {
		query.Set("filter[project][id]", f.ProjectID)
	}
	pattern := f.Name
	if pattern == "" && len(f.Names) == 1 {
		pattern = f.Names[0]
	}
	if strings.Trim(pattern, "*") != "" {
		query.Set("search[wildcard-name]", pattern)
	}
	if len(f.TagNames) > 0 {
		query.Set("search[tags]", strings.Join(f.TagNames, ","))
	}
	for i, key := range slices.Sorted(maps.Keys(f.Tags)) {
		query.Set(fmt.Sprintf("filter[tagged][%d][key]", i), key)
		if value := f.Tags[key]; value != "" {
			query.Set(fmt.Sprintf("filter[tagged][%d][value]", i), value)
		}
	}
	return query
}

func (f WorkspaceFilter) matches(w Workspace) bool {
	for key, wanted := range f.Tags {
		if value, ok := w.Tags.Effective[key]; !ok || wanted != "" && value != wanted {
			return false
		}
	}
	hasName := func(name string) bool { return slices.Contains(w.TagNames, name) }
	lacksName := func(name string) bool { return !hasName(name) }
	return !slices.ContainsFunc(f.TagNames, lacksName) && !slices.ContainsFunc(f.ExcludeTagNames, hasName) &&
		(f.ProjectID == "" || f.ProjectID == w.ProjectID) &&
		MatchesWildcard(f.Name, w.Name) &&
		(f.Names == nil || slices.ContainsFunc(f.Names, func(pattern string) bool { return MatchesWildcard(pattern, w.Name) }))
}

// IsWildcard reports whether pattern is a name with no * but at its ends.
func IsWildcard(pattern string) bool {
	return pattern != "" && !strings.Contains(strings.TrimSuffix(strings.TrimPrefix(pattern, "*"), "*"), "*")
}

// MatchesWildcard compares like the API: whole names, any letter case, and a * at either end.
// A blank pattern matches every name.
func MatchesWildcard(pattern, name string) bool {
	text, openStart := strings.CutPrefix(strings.ToLower(pattern), "*")
	text, openEnd := strings.CutSuffix(text, "*")
	name = strings.ToLower(name)
	switch {
	case pattern == "" || openStart && openEnd:
		return strings.Contains(name, text)
	case openStart:
		return strings.HasSuffix(name, text)
	case openEnd:
		return strings.HasPrefix(name, text)
	default:
		return name == text
	}
}

// List streams the matching workspaces of an organization.
func (ns Workspaces) List(ctx context.Context, organization string, filter WorkspaceFilter) iter.Seq2[Workspace, error] {
	return ns.list(ctx, organization, filter, includeTags)
}

func (ns Workspaces) list(
	ctx context.Context, organization string, filter WorkspaceFilter, includes includeSet,
) iter.Seq2[Workspace, error] {
	return where(pages(func(number int) ([]Workspace, int, error) {
		page, err := ns.page(ctx, organization, filter.query(), number, includes)
		for i := 0; err == nil && i < len(page.workspaces); i++ {
			if page.workspaces[i], err = ns.withTags(ctx, page.workspaces[i]); err == nil {
				err = ns.checkFilter(filter, page.workspaces[i])
			}
		}
		return page.workspaces, page.next, err
	}), filter.matches)
}

// checkFilter refuses a filter that nothing on this server could match. An empty answer would
// pass for a true one.
func (ns Workspaces) checkFilter(filter WorkspaceFilter, sample Workspace) error {
	switch {
	case filter.ProjectID != "" && sample.ProjectID == "":
		return &Error{Kind: ErrInvalid, Reason: "this server has no projects", Advice: "Remove project_id."}
	case len(filter.Tags) > 0 && ns.client.features.noTagBindings.Load():
		return &Error{Kind: ErrInvalid, Reason: "this server has no key/value tags", Advice: "Use tag_names in place of tags."}
	default:
		return nil
	}
}

type workspacePage struct {
	workspaces  []Workspace
	next, total int
}

func (ns Workspaces) page(
	ctx context.Context, organization string, filter url.Values, number int, includes includeSet,
) (workspacePage, error) {
	got, err := withIncludes(&ns.client.features.workspaceList, includes,
		func(query url.Values) (document[[]object[WorkspaceAttributes]], error) {
			maps.Copy(query, filter)
			return getPage[WorkspaceAttributes](ctx, ns.client, route("organizations", organization, "workspaces"), query, number)
		})
	page := workspacePage{next: got.Meta.Pagination.NextPage, total: got.Meta.Pagination.TotalPages}
	index := indexIncluded(got.Included)
	for _, data := range got.Data {
		page.workspaces = append(page.workspaces, newWorkspace(data, index))
	}
	return page, err
}
