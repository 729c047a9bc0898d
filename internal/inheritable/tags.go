package inheritable

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var tagPattern = regexp.MustCompile(`^[\pL\pN _.=+@:-]*$`)

// tagText counts apart from the pattern, where a bound would take 10 ms to compile at each start.
func tagText(shortest, longest int) func(string) bool {
	return func(text string) bool {
		length := utf8.RuneCountInString(text)
		return length >= shortest && length <= longest && tagPattern.MatchString(text)
	}
}

// TagValidators check the key/value tags of a workspace or project.
func TagValidators() []validator.Map {
	return []validator.Map{
		mapvalidator.SizeAtMost(10),
		mapvalidator.NoNullValues(),
		mapvalidator.KeysAre(
			tfkit.Rule("have a key of 1 to 128 letters, digits and _ . = + - @ :", tagText(1, 128)),
			tfkit.Rule("have a key that does not start with the reserved hc: or hcp:", func(key string) bool {
				return !strings.HasPrefix(key, "hc:") && !strings.HasPrefix(key, "hcp:")
			})),
		mapvalidator.ValueStringsAre(tfkit.Rule("be up to 256 letters, digits and _ . = + - @ :", tagText(0, 256))),
	}
}

// OwnedTags are the tags that the configuration last applied, nil if it set none. State cannot
// tell: it shows everybody's tags until ignore_additional_tags has been applied.
type OwnedTags struct {
	Keys  []string `json:"keys"`
	Names []string `json:"names"`
	// FormerKeys and FormerNames were applied before their argument was removed, which left them on the server.
	FormerKeys  []string `json:"former_keys,omitempty"`
	FormerNames []string `json:"former_names,omitempty"`
}

// WithFormer returns the tags that an update may remove.
func (o OwnedTags) WithFormer() OwnedTags {
	return OwnedTags{Keys: slices.Concat(o.Keys, o.FormerKeys), Names: slices.Concat(o.Names, o.FormerNames)}
}

const ownedTagsKey = "owned_tags"

// LoadOwnedTags reads what Save stored.
func LoadOwnedTags(ctx context.Context, private tfkit.PrivateState) OwnedTags {
	var owned OwnedTags
	stored, _ := private.GetKey(ctx, ownedTagsKey) // It fails only for a reserved key.
	_ = json.Unmarshal(stored, &owned)             // An imported object has no record.
	return owned
}

// Save records the tags as applied.
func (o OwnedTags) Save(ctx context.Context, private tfkit.PrivateState, diags *diag.Diagnostics) {
	var encoded []byte
	if o.Keys != nil || o.Names != nil || len(o.FormerKeys)+len(o.FormerNames) > 0 {
		encoded, _ = json.Marshal(o) // Strings always encode.
	}
	diags.Append(private.SetKey(ctx, ownedTagsKey, encoded)...)
}

// KeysOf returns the keys of a map that is set, and nil for one that is not.
func KeysOf(tags types.Map) []string {
	if !tfkit.IsSet(tags) {
		return nil
	}
	return slices.AppendSeq([]string{}, maps.Keys(tags.Elements()))
}

// Visible returns the tags that belong in state.
func (o OwnedTags) Visible(server map[string]string, ignoreAdditional bool) map[string]string {
	visible := maps.Clone(server)
	if ignoreAdditional && o.Keys != nil {
		maps.DeleteFunc(visible, func(key, _ string) bool { return !slices.Contains(o.Keys, key) })
	}
	return visible
}

// WithAdditional returns the planned tags plus those on the server that were never ours.
func (o OwnedTags) WithAdditional(server, planned map[string]string) map[string]string {
	merged := maps.Clone(planned)
	for key, value := range server {
		if _, ok := merged[key]; !ok && !slices.Contains(o.Keys, key) {
			merged[key] = value
		}
	}
	return merged
}

// WarnOfAdditionalTags warns when ignore_additional_tags is turned off. State has been hiding
// other tags, so the plan cannot list those that the apply will remove.
func WarnOfAdditionalTags(prior, planned types.Bool, object string, diags *diag.Diagnostics) {
	if prior.ValueBool() && planned.Equal(types.BoolValue(false)) {
		diags.AddAttributeWarning(path.Root("ignore_additional_tags"), "Additional tags will be removed",
			"This apply removes the tags of "+object+" that the configuration does not list.")
	}
}

// WarnOfKeptTags corrects a plan under ignore_additional_tags that shows other people's tags as
// removed, because state still holds them. listed is nil while the argument is unset or unknown.
func WarnOfKeptTags(argument string, shown, listed, owned []string, diags *diag.Diagnostics) {
	kept := slices.DeleteFunc(slices.Sorted(slices.Values(shown)), func(tag string) bool {
		return slices.Contains(listed, tag) || slices.Contains(owned, tag)
	})
	if listed != nil && len(kept) > 0 {
		diags.AddAttributeWarning(path.Root(argument), "Additional tags only leave state",
			"No apply of this configuration has set these tags, so they stay on the server: "+strings.Join(kept, ", ")+
				". To remove one, apply with it listed in "+argument+", then take it out.")
	}
}
