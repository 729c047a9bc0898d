package recovery

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestCreatingFirstUnderANewKeyDeletesTheOldObject(t *testing.T) {
	for name, c := range map[string]struct{ adopts, elsewhere bool }{
		"with adoption on": {adopts: true}, "on another machine": {elsewhere: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.ProviderArguments = fmt.Sprintf("adopt_existing = %t", c.adopts)
			first, second, cli := f.API.CreateWorkspace("first"), f.API.CreateWorkspace("second"), f.CLI()
			trigger := func(source string) string {
				return f.in("hcptf_run_trigger", "app", fmt.Sprintf("sourceable_id = %q", source), createsFirst)
			}
			cli.Apply(trigger(first))
			cli.Write(trigger(second)).Plan("-out=saved").OK()
			if c.elsewhere {
				acctest.Must(t, os.RemoveAll(filepath.Join(cli.Dir, ".terraform")))
			}
			cli.TryApply("saved").OK()

			triggers := f.API.List("workspaces/" + f.workspace + "/run-triggers?filter[run-trigger][type]=inbound")
			acctest.Equal(t, "the triggers", len(triggers), 1)
			acctest.Equal(t, "the source", triggers[0].Text("relationships.sourceable.data.id"), second)
		})
	}
}
