package vcs

import (
	"strconv"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// installationNumber is the ID that GitHub would know the installation by.
const installationNumber = 1

// installation is the GitHub App's, which every person has authorized. The API cannot make or change one.
type installation struct{ id string }

func (installation) ServiceProvider() string { return "github_app" }

func (installation) Serves(*core.Organization, *core.Project) bool { return true }

// InstallationID returns the ID of the one installation.
func (s *Connections) InstallationID() string { return s.installation.id }

func (s *Connections) registerInstallations() {
	s.Route("GET github-app/installations", rights.AnyToken, s.listInstallations, kernel.UserOnly)
	s.Route("GET github-app/installation/{id}", rights.AnyToken, s.readInstallation, kernel.UserOnly)
}

func (s *Connections) listInstallations(c *kernel.Call) (*jsonapi.Reply, error) {
	var found []installation
	name, number := c.Query.Get("filter[name]"), c.Query.Get("filter[installation_id]")
	if (name == "" || strings.EqualFold(name, account)) && (number == "" || number == strconv.Itoa(installationNumber)) {
		found = append(found, s.installation)
	}
	return kernel.Paged(c, found, installation.render)
}

func (s *Connections) readInstallation(c *kernel.Call) (*jsonapi.Reply, error) {
	named := installation{c.PathValue("id")}
	if named != s.installation && !s.AcceptsAnyRepository() {
		return nil, jsonapi.ErrNotFound
	}
	return jsonapi.One(named.render()), nil
}

func (i installation) render() jsonapi.Resource {
	address := core.VCSHost + "settings/installations/" + strconv.Itoa(installationNumber)
	return jsonapi.Resource{ID: i.id, Type: "github-app-installations", Attributes: jsonapi.Encode(struct {
		Name    string `json:"name"`
		Number  int    `json:"installation-id"`
		Type    string `json:"installation-type"`
		URL     string `json:"installation-url"`
		IconURL string `json:"icon-url"`
	}{account, installationNumber, "Organization", address, address + "/icon"})}
}
