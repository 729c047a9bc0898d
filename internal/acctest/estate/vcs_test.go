package estate_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(domain{
	Given: func(env *acctest.Env) map[string]string {
		return map[string]string{"connected_project": env.API.CreateNamed("projects", "vcs-connected")}
	},
	Listed: 1,
})

func TestImportsVCSConnectionsAndSSHKeys(t *testing.T) {
	env := acctest.NewSandbox(t)
	objects := existing(env)
	identity := func(address string) string { return fmt.Sprintf("{ id = %q }", objects[address].ID()) }
	env.ExpectImport("hcptf_oauth_client", "sandbox/bitbucket", objects["tfe_oauth_client.unnamed"].ID(), identity("tfe_oauth_client.github"))

	link := objects["tfe_project_oauth_client.github"]
	env.ExpectImport("hcptf_project_oauth_client", link.ID(), "sandbox/"+link.Text("project_id")+"/github")

	id := objects["tfe_ssh_key.plain"].ID()
	env.ExpectImport("hcptf_ssh_key", id, "sandbox/"+id, "sandbox/write-only", identity("tfe_ssh_key.plain"))
	expectBadImports(env, "hcptf_ssh_key", []badImport{{"sshkey-elsewhere", "put that before the ID"}, {"sandbox/absent", "no SSH key named"}})
}
