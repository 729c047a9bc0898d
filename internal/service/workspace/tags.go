package workspace

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/inheritable"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// A flat tag may also show up as a key with no value, and a key as a flat tag: the CLI copies
// them, and the server may. Such a mirror belongs to the argument that names the tag.

func (m model) ownedTags() inheritable.OwnedTags {
	owned := inheritable.OwnedTags{Keys: inheritable.KeysOf(m.Tags)}
	if tfkit.IsSet(m.TagNames) {
		owned.Names = tfkit.Strings(m.TagNames)
	}
	return owned
}

// recordTags notes which tags the configuration m has applied. State shows all tags of a kind that
// it leaves unset, so listing them later would plan nothing, and they would never become ours.
func (m model) recordTags(ctx context.Context, private tfkit.PrivateState, diags *diag.Diagnostics) {
	owned, before := m.ownedTags(), inheritable.LoadOwnedTags(ctx, private).WithFormer()
	var unset []string
	if m.Tags.IsNull() {
		owned.FormerKeys, unset = before.Keys, append(unset, "tags")
	}
	if m.TagNames.IsNull() {
		owned.FormerNames, unset = before.Names, append(unset, "tag_names")
	}
	if !m.IgnoreAdditionalTags.ValueBool() {
		unset = nil // Turning it on is an update, which records them.
	}
	owned.Save(ctx, private, diags)
	tfkit.AwaitArguments(ctx, private, unset, diags)
}

// withTags returns m with the server's tags of both kinds.
func (m model) withTags(w api.Workspace, owned inheritable.OwnedTags) model {
	ignore, priorTags, priorNames := m.IgnoreAdditionalTags.ValueBool(), tfkit.StringsByKey(m.Tags), tfkit.Strings(m.TagNames)

	tags := owned.Visible(w.Tags.Direct, ignore)
	maps.DeleteFunc(tags, func(key, value string) bool {
		_, named := priorTags[key]
		return !named && value == "" && slices.Contains(w.TagNames, key)
	})
	names := slices.DeleteFunc(slices.Clone(w.TagNames), func(name string) bool {
		additional := ignore && owned.Names != nil && !slices.Contains(owned.Names, name)
		return additional || !slices.Contains(priorNames, name) && mirrors(name, tags)
	})
	m.Tags, m.TagNames, m.EffectiveTags = tfkit.StringMap(tags), tfkit.StringSet(names), tfkit.StringMap(w.Tags.Effective)
	return m
}

func mirrors(name string, tags map[string]string) bool {
	for key, value := range tags {
		if strings.EqualFold(name, key) || strings.EqualFold(name, key+":"+value) {
			return true
		}
	}
	return false
}

// tagsMayChange is true also when the tags that state was hiding have to go.
func (m model) tagsMayChange(prior model) bool {
	return !m.Tags.Equal(prior.Tags) || !m.TagNames.Equal(prior.TagNames) ||
		prior.IgnoreAdditionalTags.ValueBool() && (m.IgnoreAdditionalTags.IsUnknown() || !m.IgnoreAdditionalTags.ValueBool())
}

// tagNameChanges returns the flat tags to add to w and to remove from it. m is the configuration.
func (m model) tagNameChanges(w api.Workspace, owned inheritable.OwnedTags) (add, remove []string) {
	if m.TagNames.IsNull() {
		return nil, nil
	}
	wanted := tfkit.Strings(m.TagNames)
	for _, name := range wanted {
		if !slices.Contains(w.TagNames, name) {
			add = append(add, name)
		}
	}
	for _, name := range w.TagNames {
		ours := !m.IgnoreAdditionalTags.ValueBool() || slices.Contains(owned.Names, name)
		if ours && !slices.Contains(wanted, name) && !mirrors(name, tfkit.StringsByKey(m.Tags)) {
			remove = append(remove, name)
		}
	}
	return add, remove
}

// tagChange returns the key/value tags that w should have, or nil if it has them. m is the configuration.
func (m model) tagChange(w api.Workspace, owned inheritable.OwnedTags) map[string]string {
	if m.Tags.IsNull() {
		return nil
	}
	wanted := tfkit.StringsByKey(m.Tags)
	if m.IgnoreAdditionalTags.ValueBool() {
		wanted = owned.WithAdditional(w.Tags.Direct, wanted)
	}
	for key, value := range w.Tags.Direct {
		if _, named := wanted[key]; !named && value == "" && slices.Contains(w.TagNames, key) && !slices.Contains(owned.Keys, key) {
			wanted[key] = ""
		}
	}
	if maps.Equal(wanted, w.Tags.Direct) {
		return nil
	}
	return wanted
}
