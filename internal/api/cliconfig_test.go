package api_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// comparison has the CLI's own remote backend and the provider call one server in one plan.
type comparison struct {
	env  *acctest.Env
	cli  *acctest.CLI
	home string
}

func newComparison(t *testing.T) comparison {
	env := acctest.NewSandbox(t)
	c := comparison{env: env, cli: env.ProcessCLI(), home: t.TempDir()}
	c.cli.Write(fmt.Sprintf(`
		provider "hcptf" {
			hostname     = %[1]q
			organization = %[2]q
		}
		data "hcptf_workspace" "app" { name = "app" }
		data "terraform_remote_state" "app" {
			backend = "remote"
			config  = { hostname = %[1]q, organization = %[2]q, workspaces = { name = "app" } }
		}`, env.Hostname, env.Organization))
	c.setenv("HOME="+c.home, "XDG_CONFIG_HOME="+c.home+"/config", "XDG_DATA_HOME="+c.home+"/data",
		"TF_CLI_CONFIG_FILE=", "TERRAFORM_CONFIG=",
		"SSL_CERT_FILE="+env.CACertFile, "TFE_CA_CERT_FILE="+env.CACertFile, "no_proxy=127.0.0.1")
	return c
}

func (c comparison) setenv(settings ...string) {
	c.cli.Environment = append(c.cli.Environment, settings...)
}

func (c comparison) write(name, content string) {
	acctest.WriteFiles(c.env.T, c.home, map[string]string{name: content})
	acctest.Must(c.env.T, os.Chmod(filepath.Join(c.home, name), 0o700))
}

// writeConfig writes a file whose token is its name, and whose host block leads to a path of that name.
func (c comparison) writeConfig(name string) {
	form := `credentials %[1]q { token = %[2]q }
		host %[1]q {
			services = { "tfe.v2.1" = "/%[2]s/api/v2/", "login.v1" = { client = "cli", ports = [10000, 10010] } }
		}`
	if strings.HasSuffix(name, ".json") {
		form = `{"credentials": {%[1]q: {"token": %[2]q}}, "host": {%[1]q: {"services": {"tfe.v2.1": "/%[2]s/api/v2/"}}}}`
	}
	c.write(name, fmt.Sprintf(form, c.env.Hostname, name))
}

// agreedToken returns the token that the CLI sends, if any. The provider must send the same, to the same place.
func (c comparison) agreedToken(args ...string) string {
	c.env.T.Helper()
	c.env.Sandbox.ResetRequests()
	result := c.cli.Run(append(args, "plan", "-no-color")...)
	var token, byCLI, byProvider string
	for _, request := range c.env.Sandbox.Requests() {
		base, _, isAPI := strings.Cut(request.Path, "/api/v2/")
		sent := strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")
		if isProvider := strings.HasPrefix(request.Header.Get("User-Agent"), "terraform-provider-hcptf"); isAPI && isProvider {
			byProvider = sent + " to " + base
		} else if isAPI {
			token, byCLI = sent, sent+" to "+base
		}
	}
	if byCLI != "" && byCLI != byProvider {
		c.env.T.Fatalf("the CLI sent %q, and the provider %q:\n%s", byCLI, byProvider, result.Output)
	}
	return token
}

// The CLI itself gives the order: each place that it uses is taken away, until it finds none.
func TestTokensAndHostBlocksRankAsInTheCLI(t *testing.T) {
	c := newComparison(t)
	for _, name := range []string{
		".terraformrc", ".tofurc", ".terraform.d/a.tfrc", ".terraform.d/credentials.tfrc.json", ".terraform.d/z.tfrc",
		".terraform.d/z.tfrc.old", "config/opentofu/tofurc", "config/opentofu/credentials.tfrc.json",
	} {
		c.writeConfig(name)
	}
	c.write(".terraform.d/zz-broken.tfrc", "credentials {{")
	c.write(".terraform.d/helper.tfrc", `credentials_helper "vault" {}`)
	for _, name := range []string{
		".terraform.d/plugins/terraform-credentials-vault_v1.9.0", ".terraform.d/plugins/terraform-credentials-vault_v1.10.0",
		"data/opentofu/plugins/terraform-credentials-vault_v2.0.0",
	} {
		c.write(name, fmt.Sprintf("#!/bin/sh\necho '{\"token\": %q}'\n", name))
	}

	var order []string
	for range 2 {
		for name := c.agreedToken(); name != ""; name = c.agreedToken() {
			order = append(order, name)
			acctest.Must(t, os.Remove(filepath.Join(c.home, name)))
		}
		// OpenTofu turns to XDG_CONFIG_HOME only when this folder is gone.
		acctest.Must(t, os.RemoveAll(filepath.Join(c.home, ".terraform.d")))
	}
	t.Logf("the order is %v", order)
	if login := slices.Index(order, ".terraform.d/credentials.tfrc.json"); login < 0 || login > slices.Index(order, ".terraformrc") {
		t.Errorf("a login does not outrank .terraformrc in %v", order)
	}
}

func TestEnvironmentOutranksFilesAsInTheCLI(t *testing.T) {
	c := newComparison(t)
	for _, name := range []string{".terraform.d/credentials.tfrc.json", "older.tfrc", "named.tfrc"} {
		c.writeConfig(name)
	}
	c.setenv("TERRAFORM_CONFIG=" + filepath.Join(c.home, "older.tfrc"))
	acctest.Equal(t, "the token", c.agreedToken(), "older.tfrc")

	// As a shell would start it, in another folder than the configuration's.
	chdir := "-chdir=" + c.cli.Dir
	c.cli.Dir = c.home
	c.setenv("TF_CLI_CONFIG_FILE=named.tfrc", "PWD="+c.home)
	acctest.Equal(t, "the token", c.agreedToken(chdir), "named.tfrc")

	c.setenv("TF_TOKEN_"+c.env.Hostname+"=first", "TF_TOKEN_"+strings.ReplaceAll(c.env.Hostname, ".", "_")+"=second")
	acctest.Equal(t, "the token", c.agreedToken(chdir), "second")
}

func TestHostBlockStandsInForDiscovery(t *testing.T) {
	c := newComparison(t)
	id := c.env.API.CreateWorkspace("app")
	apply := func(services string) acctest.Result {
		c.write(".terraformrc", fmt.Sprintf("credentials %[1]q { token = %[2]q }\nhost %[1]q {\n  services = { %[3]s }\n}\n",
			c.env.Hostname, c.env.Token, services))
		return c.cli.TryApply("-target=data.hcptf_workspace.app")
	}
	apply(`"modules.v1" = "/modules/"`).OK()
	acctest.Equal(t, "discoveries", c.env.Count(http.MethodGet, "well-known"), 1)

	c.env.Sandbox.Inject(sandbox.Fault{Path: "well-known", Status: http.StatusNotFound})
	apply(`"tfe.v2" = "https://` + c.env.Hostname + `/api/v2/"`).OK()
	acctest.Equal(t, "the ID", c.cli.ID("data.hcptf_workspace.app"), id)
	acctest.Equal(t, "discoveries", c.env.Count(http.MethodGet, "well-known"), 1)
	apply(`"tfe.v2" = "http://`+c.env.Hostname+`/api/v2/"`).Fails("the host block in .*terraformrc", "not plain HTTPS")
}
