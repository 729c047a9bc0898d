package notification_test

import (
	"crypto/hmac"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const (
	typeName = "hcptf_notification_configuration"
	address  = typeName + ".test"
)

func config(workspaceID, arguments string) string {
	return fmt.Sprintf(`
		resource "hcptf_notification_configuration" "test" {
		  workspace_id     = %q
		  name             = "hook"
		  destination_type = "generic"
		  %s
		}`, workspaceID, arguments)
}

// delivery is a test message that a receiver got.
type delivery struct{ path, signature, body string }

func (d *delivery) signedWith(token string) bool {
	if token == "" {
		return d.signature == ""
	}
	mac := hmac.New(sha512.New, []byte(token))
	mac.Write([]byte(d.body))
	return d.signature == hex.EncodeToString(mac.Sum(nil))
}

func TestSecretsReachTheReceiverInEitherForm(t *testing.T) {
	env := acctest.NewSandbox(t)
	var last atomic.Pointer[delivery]
	receiver := env.Receiver(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		last.Store(&delivery{r.URL.Path, r.Header.Get("X-TFE-Notification-Signature"), string(body)})
	})
	workspaceID, cli := env.API.CreateWorkspace("app"), env.CLI()
	const writeOnly = "url_wo = \"URL/hidden-%[1]d\"\n url_wo_version = %[2]d\n token_wo = \"hidden-%[1]d\"\n token_wo_version = %[2]d\n"

	for _, step := range []struct{ name, arguments, path, token string }{
		{"plain", "url = \"URL/plain\"\n token = \"plain\"", "/plain", "plain"},
		{"write-only", fmt.Sprintf(writeOnly, 1, 1), "/hidden-1", "hidden-1"},
		{"new values under the old versions", fmt.Sprintf(writeOnly, 2, 1) + `triggers = ["run:errored"]`, "/hidden-1", "hidden-1"},
		{"new versions", fmt.Sprintf(writeOnly, 2, 2), "/hidden-2", "hidden-2"},
		{"both removed", "", "/hidden-2", ""},
		{"plain again", "url = \"URL/again\"\n token = \"again\"", "/again", "again"},
	} {
		last.Store(&delivery{})
		cli.Write(config(workspaceID, "enabled = true\n"+strings.ReplaceAll(step.arguments, "URL", receiver))).TryApply().OK()
		acctest.Equal(t, step.name+": the path", last.Load().path, step.path)
		acctest.Equal(t, step.name+": signed with the token", last.Load().signedWith(step.token), true)
		acctest.Equal(t, step.name+": a write-only value is in state", strings.Contains(cli.ReadFile("terraform.tfstate"), "hidden"), false)
	}
}

func TestRefusedWebhookIsExplainedWithoutItsSecrets(t *testing.T) {
	env := acctest.NewSandbox(t)
	hook := env.Receiver(nil) + "/services/s3cret-path"
	env.Sandbox.Inject(sandbox.Fault{
		Method: http.MethodPost, Path: "notification-configurations$", Status: http.StatusBadRequest,
		Body: fmt.Sprintf(`{"errors":[{"detail":"Verification of %s failed: cannot POST /services/s3cret-path with s3cret-token"}]}`, hook),
	})
	cli := env.CLI()
	cli.Environment = append(cli.Environment, "TF_VAR_url="+hook, "TF_VAR_token=s3cret-token")
	result := cli.Write(config(env.API.CreateWorkspace("app"), "enabled = true\n url_wo = var.url\n url_wo_version = 1\n token = var.token")+`
		variable "url" { ephemeral = true }
		variable "token" { sensitive = true }`).TryApply().Fails("Verification of", "set enabled = false")
	acctest.Equal(t, "a secret is in the output", strings.Contains(result.Raw, "s3cret"), false)
}

func TestAccNotificationImport(t *testing.T) {
	env := acctest.New(t)
	workspaceID := env.API.CreateWorkspace("app")
	create := func(attributes string) string {
		return env.API.Create("workspaces/"+workspaceID+"/notification-configurations", "notification-configurations", attributes).ID()
	}
	hook := create(`{"name":"hook","destination-type":"generic","enabled":false,"url":"https://hooks.example.com/a","token":"kept"}`)
	slack := create(`{"name":"chat","destination-type":"slack","enabled":false,` +
		`"url":"https://hooks.example.com/b","triggers":["run:errored"]}`)
	env.ExpectImport(typeName, hook, create(`{"name":"mail","destination-type":"email","enabled":true}`), fmt.Sprintf(`{ id = %q }`, slack))

	env.CLI().Write(config(workspaceID, `url = "https://hooks.example.com/a"`) +
		fmt.Sprintf("\nimport {\n to = %s\n id = %q\n}", address, hook)).
		Plan().OK().Planned(map[string]string{address: "import"})
}

func TestAccNotificationIsNotReplacedWithoutItsURL(t *testing.T) {
	env := acctest.New(t)
	workspaceID := env.API.CreateWorkspace("app")
	env.Test(
		resource.TestStep{
			Config: config(workspaceID, "url = \"https://hooks.example.com/a\"\n triggers = [\"run:completed\"]"),
			Check: env.OnServer(address, "notification-configurations", map[string]string{
				"attributes.url": "https://hooks.example.com/a", "attributes.triggers": `["run:completed"]`, "attributes.enabled": "false",
			}),
		},
		resource.TestStep{
			Config:      strings.Replace(config(workspaceID, ""), "generic", "slack", 1),
			PlanOnly:    true,
			ExpectError: regexp.MustCompile("needs url or url_wo"),
		},
	)
}

func TestInvalidNotification(t *testing.T) {
	of := func(kind, arguments string) string {
		return fmt.Sprintf("workspace_id = \"ws-1\"\n name = \"n\"\n destination_type = %q\n%s", kind, arguments)
	}
	acctest.NewSandbox(t).ExpectInvalid(typeName, map[string]string{
		of("slack", `url = "hooks.example.com/a"`):        `starts with https:// or http://, with no white space in or around it\.\n$`,
		of("slack", `url = "https://example.com/a\n"`):    "white space",
		of("slack", `token = "t"`):                        "no use for token",
		of("slack", `email_user_ids = ["user-1"]`):        "no use for email_user_ids",
		of("email", `url = "https://example.com"`):        "no use for url",
		of("email", `email_addresses = ["nobody"]`):       "be an email address",
		of("email", `triggers = ["run:finished"]`):        "must be one of",
		of("generic", `url_wo = "https://example.com"`):   "needs url_wo_version",
		of("generic", `token_wo_version = 1`):             "needs token_wo too",
		of("generic", "token = \"a\"\n token_wo = \"b\""): "not both",
	})
}

func TestRenamingKeepsRecipientsAndTriggers(t *testing.T) {
	env := acctest.NewSandbox(t)
	user := env.API.InviteMember("ops@acme.example")
	lists := fmt.Sprintf("triggers = [\"run:errored\"]\nemail_user_ids = [%q]", user)
	email := strings.Replace(config(env.API.CreateWorkspace("app"), lists), "generic", "email", 1)
	cli := env.CLI()
	cli.Write(email).TryApply().OK()
	cli.Apply(strings.Replace(email, `"hook"`, `"renamed"`, 1))
	env.API.Expect("notification-configurations/"+cli.ID(address), map[string]string{
		"attributes.name": "renamed", "relationships.users.data.0.id": user,
	})
	writes := env.Writes()
	acctest.Equal(t, "the triggers' being sent", strings.Contains(writes[len(writes)-1], "run:errored"), true)
}

func TestOrganizationTokenIsNamedAsTheCause(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := env.API.CreateWorkspace("app")
	env.API.CreateSSHKey("deploy")
	env.Token = env.Sandbox.NewToken(sandbox.OrganizationToken)
	cli := env.CLI()
	cli.Write(config(workspace, `url = "https://hooks.invalid/a"`)).TryApply().Fails("An organization token cannot use notifications")
	cli.Write(`data "hcptf_ssh_key" "test" { name = "deploy" }`).Plan().Fails("An organization token cannot use SSH keys")
}
