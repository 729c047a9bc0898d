package tfkit

import "testing"

func TestSplitImportIDRefusesBlankAndMissingParts(t *testing.T) {
	for id, want := range map[string]bool{"a/b": true, "a/b/c": true, "a": false, "a/": false, "/b": false} {
		_, ok := SplitImportID(id, 2)
		expect(t, id, ok, want)
	}
	parts, _ := SplitImportID("a/b/c", 2)
	expect(t, "the parts", parts, []string{"a", "b/c"})
}

func TestAMoveAppliesOnlyCarriedRenamesOfTheirValue(t *testing.T) {
	move := Move{Renames: []Rename{
		{From: "force", FromValue: "true", To: "policy", ToValue: `"force"`, Carried: true},
		{From: "operations", FromValue: "false", To: "mode", ToValue: `"local"`},
	}}
	stored := move.renamed(MovedState{"force": []byte("true"), "operations": []byte("false")})
	expect(t, "the carried one", MovedValue[string](stored, "policy"), "force")
	expect(t, "the other", MovedValue[string](stored, "mode"), "")
	expect(t, "that of another value", MovedValue[string](move.renamed(MovedState{"force": []byte("false")}), "policy"), "")
}

func TestAMoveFromNothingHasNoMovers(t *testing.T) {
	expect(t, "the number of movers", len(Move{}.Movers()), 0)
}
