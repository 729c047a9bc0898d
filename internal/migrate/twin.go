package migrate

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// twin is all that is known of the counterpart of one hashicorp/tfe type.
type twin struct {
	tfkit.Counterpart
	// absorbed is set for a settings resource. TypeName is then that of its owner, and ownerFrom the owner's old one.
	absorbed  *tfkit.Absorbed
	ownerFrom string
	// arguments holds what can be configured here.
	arguments map[string]argumentTraits
	// idPrefix is how the type's IDs begin, if they have a fixed form.
	idPrefix string
}

type argumentTraits struct {
	// isList is true for blocks of which there may be several.
	isList bool
	// refusesBlank is true for an optional string that must not be "", which hashicorp/tfe takes for unset.
	refusesBlank bool
	// isFilledIn is true if an unset argument reads as its default, or as the server's value.
	isFilledIn bool
}

type typeKey struct {
	kind tfkit.Kind
	name string
}

// twins returns the twin of each type of hashicorp/tfe that has one.
func twins(ctx context.Context) map[typeKey]*twin {
	arguments, idPrefixes := ourArguments(ctx), map[string]string{}
	all := map[typeKey]*twin{}
	for _, takeover := range provider.Takeovers() {
		for _, form := range takeover.ImportForms {
			if prefix, isID := strings.CutSuffix(form, "-ID"); isID && !strings.Contains(prefix, "/") && idPrefixes[takeover.TypeName] == "" {
				idPrefixes[takeover.TypeName] = prefix + "-"
			}
		}
		for _, a := range takeover.Absorbs {
			c := tfkit.Counterpart{Kind: tfkit.KindResource, From: a.From, TypeName: takeover.TypeName, Lacks: a.Lacks}
			c.Renames = []tfkit.Rename{{From: a.Owner, ReadAs: "id"}}
			for _, r := range takeover.Move.Renames {
				if slices.Contains(a.Arguments, r.From) {
					c.Renames = append(c.Renames, r)
				}
			}
			all[typeKey{c.Kind, c.From}] = &twin{Counterpart: c, absorbed: &a, ownerFrom: takeover.Move.From}
		}
	}
	for _, c := range provider.Counterparts() {
		all[typeKey{c.Kind, c.From}] = &twin{Counterpart: c, arguments: arguments[typeKey{c.Kind, c.TypeName}], idPrefix: idPrefixes[c.TypeName]}
	}
	return all
}

func (t *twin) rename(name string) (tfkit.Rename, bool) {
	if i := slices.IndexFunc(t.Renames, func(r tfkit.Rename) bool { return r.From == name }); i >= 0 {
		return t.Renames[i], true
	}
	return tfkit.Rename{}, false
}

// isObject reports whether name is a list of one in hashicorp/tfe, and an object here.
func (t *twin) isObject(name string) bool {
	return slices.Contains(t.Blocks, name) && !t.arguments[name].isList
}

// readsDifferently reports whether a reference to an attribute needs more than the new address.
func (t *twin) readsDifferently(name string) bool {
	_, renamed := t.rename(name)
	return renamed || t.isObject(name) || slices.Contains(t.Lacks, name) || slices.Contains(t.Unordered, name) ||
		t.From == runFrom && name == "apply"
}

func ourArguments(ctx context.Context) map[typeKey]map[string]argumentTraits {
	p, all := provider.New("", api.Timing{}), map[typeKey]map[string]argumentTraits{}
	for _, newResource := range p.Resources(ctx) {
		var named resource.MetadataResponse
		var described resource.SchemaResponse
		newResource().Metadata(ctx, resource.MetadataRequest{}, &named)
		newResource().Schema(ctx, resource.SchemaRequest{}, &described)
		all[typeKey{tfkit.KindResource, named.TypeName}] = traitsOf(ctx, described.Schema.Attributes)
	}
	for _, newDataSource := range p.DataSources(ctx) {
		var named datasource.MetadataResponse
		var described datasource.SchemaResponse
		newDataSource().Metadata(ctx, datasource.MetadataRequest{}, &named)
		newDataSource().Schema(ctx, datasource.SchemaRequest{}, &described)
		all[typeKey{tfkit.KindData, named.TypeName}] = traitsOf(ctx, described.Schema.Attributes)
	}
	for _, newEphemeral := range p.EphemeralResources(ctx) {
		var named ephemeral.MetadataResponse
		var described ephemeral.SchemaResponse
		newEphemeral().Metadata(ctx, ephemeral.MetadataRequest{}, &named)
		newEphemeral().Schema(ctx, ephemeral.SchemaRequest{}, &described)
		all[typeKey{tfkit.KindEphemeral, named.TypeName}] = traitsOf(ctx, described.Schema.Attributes)
	}
	return all
}

func traitsOf[A schema.Attribute](ctx context.Context, attributes map[string]A) map[string]argumentTraits {
	traits := map[string]argumentTraits{}
	for name, attribute := range attributes {
		if attribute.IsRequired() || attribute.IsOptional() {
			_, isList := attribute.GetType().(types.ListType)
			traits[name] = argumentTraits{
				isList: isList, isFilledIn: attribute.IsComputed(), refusesBlank: attribute.IsOptional() && refusesBlank(ctx, attribute),
			}
		}
	}
	return traits
}

func refusesBlank(ctx context.Context, attribute schema.Attribute) bool {
	text, ok := attribute.(interface{ StringValidators() []validator.String })
	if !ok {
		return false
	}
	for _, v := range text.StringValidators() {
		// The validators that compare arguments need a whole configuration, and judge no value.
		if _, compares := v.(validator.Bool); !compares {
			var resp validator.StringResponse
			if v.ValidateString(ctx, validator.StringRequest{ConfigValue: types.StringValue("")}, &resp); resp.Diagnostics.HasError() {
				return true
			}
		}
	}
	return false
}

// differences returns the attributes that are read differently here.
func (t *twin) differences() []string {
	names := slices.Concat(t.Blocks, t.Lacks, t.Unordered)
	for _, r := range t.Renames {
		block, _, _ := strings.Cut(r.From, ".")
		names = append(names, block)
	}
	return slices.DeleteFunc(names, func(name string) bool { return !t.readsDifferently(name) })
}

// advice says what to do about an argument or attribute that cannot be rewritten, with no full stop at the end.
func (t *twin) advice(name string) string {
	switch r, _ := t.rename(name); {
	case slices.Contains(t.Unordered, name):
		return t.TypeName + " has a set in its place, which has no order. Read the value that the argument is given"
	case r.To != "":
		return t.TypeName + " has " + r.To + " in its place"
	case r.Note != "":
		return "To move it by hand: " + strings.TrimSuffix(r.Note, ".")
	}
	return t.TypeName + " has nothing in its place"
}

// defaultOf is the value that does here what hashicorp/tfe does by default.
func (t *twin) defaultOf(argument string) string {
	return t.Defaults[slices.IndexFunc(t.Defaults, func(rule tfkit.Default) bool { return rule.Argument == argument })].Value
}
