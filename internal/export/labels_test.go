package export

import (
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"pgregory.net/rapid"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func project(id, name string, age int) *object {
	return &object{kind: kindNamed("project"), importID: id, name: name, createdAt: time.Unix(int64(-age), 0)}
}

func TestLabelsComeFromNames(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"App-Prod": "app_prod", " a  b ": "a_b", "2nd": "_2nd", "Café": "cafe", "../../x": "x",
		strings.Repeat("a", 300): strings.Repeat("a", 80),
	} {
		o := project("prj-1", name, 0)
		assignLabels([]*object{o}, nil)
		acctest.Equal(t, "the label of "+name, o.label, want)
	}
}

func TestANewerObjectChangesNoLabel(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.OneOf(rapid.String(), rapid.StringMatching(`[aA1][-_ ](b|override)`)), 1, 8).Draw(t, "names")
		labelled := func(count int) (objects []*object) {
			for i, name := range names[:count] {
				objects = append(objects, project("prj-"+digest(string(rune(i))), name, len(names)-i))
			}
			assignLabels(objects, nil)
			return objects
		}
		before, files := labelled(len(names)-1), map[string]bool{}
		for i, o := range labelled(len(names)) {
			file := fileOf(o)
			if !hclsyntax.ValidIdentifier(o.label) || files[strings.ToLower(file)] || strings.HasSuffix(file, "_override.tf") {
				t.Fatalf("%q has the label %q and the file %q", o.name, o.label, file)
			}
			if files[strings.ToLower(file)] = true; i < len(before) && before[i].label != o.label {
				t.Fatalf("the label of %q went from %q to %q", o.name, before[i].label, o.label)
			}
		}
	})
}
