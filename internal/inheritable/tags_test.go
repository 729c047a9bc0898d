package inheritable

import (
	"maps"
	"testing"
)

func TestOtherPeoplesTagsAreHiddenAndKept(t *testing.T) {
	owned := OwnedTags{Keys: []string{"env", "dropped"}}
	server := map[string]string{"env": "dev", "dropped": "1", "owner": "someone"}
	for name, c := range map[string]struct{ got, want map[string]string }{
		"ignoring others": {owned.Visible(server, true), map[string]string{"env": "dev", "dropped": "1"}},
		"owning all":      {owned.Visible(server, false), server},
		"with no record":  {OwnedTags{}.Visible(server, true), server},
		"what a write sets": {
			owned.WithAdditional(server, map[string]string{"env": "prod"}), map[string]string{"env": "prod", "owner": "someone"},
		},
	} {
		if !maps.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}
