package api

import (
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
)

const (
	includeTags      = "effective_tag_bindings"
	includeVariables = "vars"
)

// features records what this server has shown that it lacks, so that it is asked only once.
type features struct {
	workspaceRead, workspaceList, project includeSupport
	noTagBindings                         atomic.Bool
}

// includeSupport records the includes that one route refuses.
type includeSupport struct{ noTags, noVariables atomic.Bool }

// withIncludes calls fetch with as many of the wanted includes as the route accepts. A refusal
// need not say which one it is about, so they are dropped in turn.
func withIncludes[T any](support *includeSupport, variables bool, fetch func(url.Values) (T, error)) (got T, err error) {
	wantTags, wantVariables := !support.noTags.Load(), variables && !support.noVariables.Load()
	for _, try := range []struct{ tags, variables bool }{{true, true}, {true, false}, {false, true}, {false, false}} {
		if try.tags && !wantTags || try.variables && !wantVariables {
			continue
		}
		var includes []string
		if try.tags {
			includes = append(includes, includeTags)
		}
		if try.variables {
			includes = append(includes, includeVariables)
		}
		query := url.Values{}
		if len(includes) > 0 {
			query.Set("include", strings.Join(includes, ","))
		}
		if got, err = fetch(query); StatusOf(err) == http.StatusBadRequest {
			continue
		}
		if err == nil && wantTags && !try.tags {
			support.noTags.Store(true)
		}
		if err == nil && wantVariables && !try.variables {
			support.noVariables.Store(true)
		}
		break
	}
	return got, err
}
