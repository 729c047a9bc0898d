package api

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"
)

// Tags are the key/value tags of a workspace or project. Both maps are nil on a server without them.
type Tags struct {
	Direct map[string]string
	// Effective adds those inherited from the project.
	Effective map[string]string
}

type tagAttributes struct {
	Key   string `json:"key"`
	Value string `json:"value,omitempty"`
}

func newTags() Tags { return Tags{Direct: map[string]string{}, Effective: map[string]string{}} }

// add files one effective binding. The API marks an inherited one by a link or by a relationship.
func (t Tags) add(binding object[json.RawMessage]) bool {
	var tag tagAttributes
	if json.Unmarshal(binding.Attributes, &tag) != nil {
		return false
	}
	link := string(binding.Links["inherited-from"])
	if (link == "" || link == "null") && binding.Relationships["inherited-from"].one().ID == "" {
		t.Direct[tag.Key] = tag.Value
	}
	// An inherited binding is listed even where the object overrides its key.
	t.Effective[tag.Key] = tag.Value
	if own, overrides := t.Direct[tag.Key]; overrides {
		t.Effective[tag.Key] = own
	}
	return true
}

// included indexes the objects that came along with a reply.
type included map[Reference]object[json.RawMessage]

func indexIncluded(all []object[json.RawMessage]) included {
	index := make(included, len(all))
	for _, one := range all {
		index[Reference{one.Type, one.ID}] = one
	}
	return index
}

// findIncluded returns the object that a relationship points to, or nil unless the reply held it.
func findIncluded[A, T any](index included, related relationship, convert func(object[A]) T) *T {
	found, ok := index[related.one()]
	data := object[A]{ID: found.ID, Relationships: found.Relationships}
	if !ok || json.Unmarshal(found.Attributes, &data.Attributes) != nil {
		return nil
	}
	return new(convert(data))
}

// tags returns zero Tags unless the reply held every binding that it refers to.
func (index included) tags(relationships map[string]relationship) Tags {
	bindings := relationships["effective-tag-bindings"].many()
	if bindings == nil {
		return Tags{}
	}
	tags := newTags()
	for _, reference := range bindings {
		if !tags.add(index[reference]) {
			return Tags{}
		}
	}
	return tags
}

// completeTags reads the tags by their own route when a reply came without them.
func (c *Client) completeTags(ctx context.Context, tags Tags, collection, id string) (Tags, error) {
	if tags.Effective != nil || c.features.noTagBindings.Load() {
		return tags, nil
	}
	path := route(collection, id, "effective-tag-bindings")
	got, err := getDocument[[]object[json.RawMessage]](ctx, c, path, nil)
	refusedInclude := c.features.workspaceRead.refuses(includeTags) || c.features.workspaceList.refuses(includeTags) ||
		c.features.project.refuses(includeTags)
	if errors.Is(err, ErrMissingRoute) || errors.Is(err, ErrNotFound) && refusedInclude {
		c.features.noTagBindings.Store(true)
		return Tags{}, nil
	}
	if errors.Is(err, ErrNotFound) {
		// The object itself was just read, so this must not pass for its absence.
		return Tags{}, nil
	}
	if err != nil {
		return Tags{}, err
	}
	tags = newTags()
	for _, binding := range got.Data {
		tags.add(binding)
	}
	return tags, nil
}

// tagBindings replaces the whole set of key/value tags.
func tagBindings(tags map[string]string) relationship {
	bindings := make([]object[tagAttributes], 0, len(tags))
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		bindings = append(bindings, object[tagAttributes]{Type: "tag-bindings", Attributes: tagAttributes{key, tags[key]}})
	}
	return relate(bindings)
}

type flatTagAttributes struct {
	Name string `json:"name"`
}

func flatTags(names []string) []object[flatTagAttributes] {
	tags := make([]object[flatTagAttributes], len(names))
	for i, name := range names {
		tags[i] = object[flatTagAttributes]{Type: "tags", Attributes: flatTagAttributes{name}}
	}
	return tags
}

// projectTagCache spares a read for each new workspace, whose inherited tags are its project's.
type projectTagCache struct{ byProject sync.Map }

type datedTags struct {
	tags   Tags
	readAt time.Time
}

// inheritedTags returns the tags of a workspace in projectID that has none of its own.
func (c *Client) inheritedTags(ctx context.Context, projectID string) (Tags, error) {
	unlock, err := c.locks.lock(ctx, "tags of "+projectID)
	if err != nil {
		return Tags{}, err
	}
	defer unlock()

	stored, _ := c.projectTags.byProject.Load(projectID)
	cached, ok := stored.(datedTags)
	if !ok || time.Since(cached.readAt) > c.config.Timing.Minute/2 {
		tags, err := c.completeTags(ctx, Tags{}, "projects", projectID)
		if err != nil {
			return Tags{}, err
		}
		cached = datedTags{tags, time.Now()}
		c.projectTags.byProject.Store(projectID, cached)
	}
	if cached.tags.Effective == nil {
		return Tags{}, nil
	}
	return Tags{Direct: map[string]string{}, Effective: cached.tags.Effective}, nil
}
