package registry

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

const (
	private = "private"
	public  = "public"

	maxNameLength = 64
)

var (
	nameForm   = regexp.MustCompile(`^[A-Za-z0-9]([\w-]*[A-Za-z0-9])?$`)
	wordForm   = regexp.MustCompile(`^[a-z0-9]+$`)
	semverForm = regexp.MustCompile(`^(0|[1-9]\d{0,17})(\.(0|[1-9]\d{0,17})){2}(-` + semverLabels + `)?(\+` + semverLabels + `)?$`)
)

const semverLabels = `[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*`

// entry is what a module and a provider share. A public one only points into the public registry.
type entry struct {
	kernel.Record
	core.Owned
	registry, publicNamespace, name string
	updatedAt                       jsonapi.Timestamp
	bindings                        core.TagBindings
}

type entryInput struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Registry  string `json:"registry-name"`
}

type entryAttributes struct {
	entryInput
	CreatedAt jsonapi.Timestamp `json:"created-at"`
	UpdatedAt jsonapi.Timestamp `json:"updated-at"`
}

func newEntry(prefix string, org *core.Organization, in entryInput) entry {
	e := entry{Record: kernel.NewRecord(prefix), Owned: core.Owned{Org: org}, registry: in.Registry, name: in.Name}
	e.updatedAt = e.CreatedAt
	if e.registry == public {
		e.publicNamespace = in.Namespace
	}
	return e
}

// namespace follows the organization's name, for a private entry.
func (e *entry) namespace() string { return cmp.Or(e.publicNamespace, e.Org.Name) }

func (e *entry) check() error {
	if e.registry == "" {
		return jsonapi.Problems{
			jsonapi.Invalid("registry-name", "Registry name can't be blank"),
			jsonapi.Invalid("registry-name", "Registry name is not included in the list"),
		}
	}
	err := jsonapi.FirstError(jsonapi.CheckOneOf("registry-name", e.registry, private, public), checkForm("name", e.name, nameForm))
	if err == nil && e.registry == public {
		return checkForm("namespace", e.publicNamespace, nameForm)
	}
	return err
}

func (e *entry) is(registry, namespace, name string) bool {
	return e.registry == registry && strings.EqualFold(e.namespace(), namespace) && strings.EqualFold(e.name, name)
}

// isAt reports whether the request's path names the entry. A path without a registry or a namespace means the organization's own.
func (e *entry) isAt(c *kernel.Call) bool {
	return e.is(cmp.Or(c.PathValue("registry"), private), cmp.Or(c.PathValue("namespace"), e.Org.Name), c.PathValue("name"))
}

func (e *entry) passesFilters(c *kernel.Call, searched ...string) bool {
	text := strings.Join(append(searched, e.name, e.namespace()), "\n")
	return kernel.ContainsFold(text, c.Query.Get("q")) &&
		passesFilter(c, "registry_name", e.registry) && passesFilter(c, "organization_name", e.Org.Name)
}

func passesFilter(c *kernel.Call, field, value string) bool {
	wanted := c.Query.Get("filter[" + field + "]")
	return wanted == "" || strings.EqualFold(wanted, value)
}

func (e *entry) attributes() entryAttributes {
	return entryAttributes{entryInput{e.name, e.namespace(), e.registry}, e.CreatedAt, e.updatedAt}
}

func (e *entry) path(collection string) string {
	return strings.Join([]string{"/organizations", e.Org.Name, collection, e.registry, e.namespace(), e.name}, "/")
}

func (e *entry) refuseIfPublic() error {
	if e.registry == public {
		return jsonapi.StatusProblem(http.StatusForbidden, "Versions are kept in the public registry")
	}
	return nil
}

func checkForm(attribute, value string, form *regexp.Regexp) error {
	err := jsonapi.FirstError(jsonapi.CheckPresent(attribute, value), jsonapi.CheckLength(attribute, value, maxNameLength))
	if err == nil && !form.MatchString(value) {
		return jsonapi.Invalid(attribute, jsonapi.SentenceName(attribute)+" is invalid")
	}
	return err
}

// compareVersions orders numbers that have the semverForm.
func compareVersions(a, b string) int {
	return version.Must(version.NewSemver(a)).Compare(version.Must(version.NewSemver(b)))
}
