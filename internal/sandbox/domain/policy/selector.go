package policy

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// tagSelector takes the workspaces with a tag into a set's scope, or out of it. Without a value, it matches any.
type tagSelector struct {
	Key      string  `json:"tag-key"`
	Value    *string `json:"tag-value"`
	Excludes bool    `json:"is-exclude"`
}

func (t tagSelector) equal(other tagSelector) bool { return reflect.DeepEqual(t, other) }

func (s *Policies) registerSelectors() {
	edit := kernel.With(kernel.ByID(&s.sets), s.editSelectors)
	s.Route("POST policy-sets/{id}/tag-selectors", rights.ManagePolicies, edit)
	s.Route("DELETE policy-sets/{id}/tag-selectors", rights.ManagePolicies, edit)
}

func (s *Policies) editSelectors(c *kernel.Call, set *policySet) (*jsonapi.Reply, error) {
	var body struct {
		Data []tagSelector `json:"data"`
	}
	if err := json.Unmarshal(c.Content, &body); err != nil {
		return nil, jsonapi.Malformed(err)
	}
	if len(body.Data) == 0 {
		return nil, jsonapi.Unprocessable("param is missing or the value is empty: data")
	}
	next := set.setSettings
	for _, named := range body.Data {
		next.selectors = slices.DeleteFunc(slices.Clone(next.selectors), named.equal)
		if c.Method == http.MethodPost {
			next.selectors = append(next.selectors, named)
		}
	}
	return jsonapi.NoContent(), s.save(set, next)
}

func (set *setSettings) checkSelectors() error {
	errs := lists.Map(set.selectors, func(t tagSelector) error { return jsonapi.CheckPresent("tag-key", t.Key) })
	return jsonapi.FirstError(append(errs, jsonapi.CheckOneOf("tag-selector-matching-logic", set.selectorLogic, "", "any", "all"))...)
}

// selects reports whether the selectors of one sense match the tags.
func (set *setSettings) selects(tags map[string]string, excludes bool) bool {
	selectors := lists.Filter(set.selectors, func(t tagSelector) bool { return t.Excludes == excludes })
	matching := lists.Filter(selectors, func(t tagSelector) bool {
		value, tagged := tags[t.Key]
		return tagged && (t.Value == nil || *t.Value == value)
	})
	return len(matching) > 0 && (set.selectorLogic != "all" || len(matching) == len(selectors))
}
