package api

import (
	"math/bits"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
)

// includeSet is some of the groups of related objects that a reply can include.
type includeSet uint32

// The most useful group has the highest bit, and so is dropped last.
const (
	includePlan includeSet = 1 << iota
	includeCode
	includeAssessment
	includeRun
	includeVariables
	includeTags
	// includeForRefresh is all that the resources within a workspace refresh from.
	includeForRefresh = includeTags | includeVariables | includeRun | includeAssessment
)

func (set includeSet) query() url.Values {
	var names []string
	for i, name := range []string{
		"effective_tag_bindings", "vars", "current_run", "current_assessment_result", "current_configuration_version", "current_run.plan",
	} {
		if set&(includeTags>>i) != 0 {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return url.Values{}
	}
	return url.Values{"include": {strings.Join(names, ",")}}
}

// features records what this server has shown that it lacks, so that it is asked only once.
type features struct {
	workspaceRead, workspaceList, project includeSupport
	noTagBindings                         atomic.Bool
}

// includeSupport records the includes that one route refuses.
type includeSupport struct{ refused atomic.Uint32 }

func (s *includeSupport) refuses(set includeSet) bool { return includeSet(s.refused.Load())&set != 0 }

// withIncludes calls fetch with as many of the wanted includes as the route accepts. A refusal
// need not say which one it is about, so it tries the largest sets first.
func withIncludes[T any](support *includeSupport, wanted includeSet, fetch func(url.Values) (T, error)) (got T, err error) {
	wanted &^= includeSet(support.refused.Load())
	var sets []includeSet
	for set := range wanted + 1 {
		if set&wanted == set {
			sets = append(sets, set)
		}
	}
	slices.SortStableFunc(sets, func(a, b includeSet) int { return bits.OnesCount32(uint32(a)) - bits.OnesCount32(uint32(b)) })
	for _, set := range slices.Backward(sets) {
		if got, err = fetch(set.query()); StatusOf(err) == http.StatusBadRequest {
			continue
		}
		if err == nil {
			support.refused.Or(uint32(wanted &^ set))
		}
		break
	}
	return got, err
}
