package tfkit

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func TestObservedTextKeepsThePriorSpelling(t *testing.T) {
	null, text := types.StringNull(), types.StringValue
	expect(t, "blank after null", KeepBlank(null, ""), null)
	expect(t, "blank after blank", KeepBlank(text(""), ""), text(""))
	expect(t, "blank after text", KeepBlank(text("a"), ""), null)
	expect(t, "a name in another case", SameName(text("Acme"), "acme"), text("Acme"))
	expect(t, "a name that the server left out", SameName(text("Acme"), ""), text("Acme"))
	expect(t, "another name", SameName(text("Acme"), "other"), text("other"))
}

func TestOnlyRealChangesAreSent(t *testing.T) {
	null, text := types.StringNull(), types.StringValue
	expect(t, "blank after null", ChangedString(text(""), null), nil)
	expect(t, "unknown text", ChangedString(types.StringUnknown(), text("a")), nil)
	expect(t, "removed text", ChangedString(null, text("a")), new(""))
	expect(t, "a removed switch", ChangedBool(types.BoolNull(), types.BoolValue(true)), nil)
	expect(t, "a new switch", ChangedBool(types.BoolValue(false), types.BoolNull()), new(false))
	noList := types.ListNull(types.StringType)
	expect(t, "empty after null", ChangedStrings(StringList(nil), noList), nil)
	expect(t, "a removed list", ChangedStrings(noList, StringList([]string{"a"})), []string{})
}

func TestCollectionsWithUnknownElements(t *testing.T) {
	partly := types.ListValueMust(types.StringType, []attr.Value{types.StringValue("a"), types.StringUnknown()})
	expect(t, "being fully known", FullyKnown(partly), false)
	expect(t, "the known elements", Strings(partly), []string{"a"})
	expect(t, "a set of duplicates", Strings(StringSet([]string{"b", "a", "b"})), []string{"a", "b"})
}
