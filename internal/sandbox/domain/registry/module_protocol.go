package registry

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const defaultListLimit = 15

// release is a module's version, as the protocol lists it.
type release struct {
	ID          string            `json:"id"`
	Namespace   string            `json:"namespace"`
	Name        string            `json:"name"`
	Provider    string            `json:"provider"`
	Version     string            `json:"version"`
	PublishedAt jsonapi.Timestamp `json:"published_at"`
	Deprecation *deprecation      `json:"deprecation"`
}

func (s *service) registerModuleProtocol() {
	s.Advertise("modules.v1", engine.ModulesPath)

	const address = "GET " + engine.ModulesPath + "{org}/{name}/{provider}"
	s.Route(address+"/versions", rights.Member, kernel.With(s.findModule, s.listReleases), kernel.RunReadable)
	for _, path := range []string{address, address + "/{version}"} {
		s.Route(path, rights.Member, kernel.With(s.findRelease, s.readRelease), kernel.RunReadable)
		s.Route(path+"/download", rights.Member, kernel.With(s.findRelease, s.downloadRelease), kernel.RunReadable)
	}
	for _, path := range []string{"", "search", "{org}", "{org}/{name}"} {
		s.Route("GET "+strings.TrimSuffix(engine.ModulesPath+path, "/"), rights.AnyToken, s.browseModules, kernel.RunReadable)
	}
}

// findRelease finds a usable version, or the latest if the path names none.
func (s *service) findRelease(c *kernel.Call) *moduleVersion {
	m, number := s.findModule(c), c.PathValue("version")
	if number == "" {
		return s.latestVersion(m)
	}
	return lists.First(s.usableVersions(m), func(v *moduleVersion) bool { return v.number == number })
}

func plainJSON[T any](value T) *jsonapi.Reply {
	return jsonapi.RawReply(http.StatusOK, jsonapi.PlainJSON, jsonapi.Encode(value))
}

func (m *module) address() string { return m.Org.Name + "/" + m.name + "/" + m.provider }

func releaseOf(v *moduleVersion) release {
	m := v.module
	return release{m.address() + "/" + v.number, m.Org.Name, m.name, m.provider, v.number, v.CreatedAt, v.deprecation}
}

func (s *service) listReleases(_ *kernel.Call, m *module) (*jsonapi.Reply, error) {
	type listed struct {
		Version     string       `json:"version"`
		Deprecation *deprecation `json:"deprecation"`
	}
	type listing struct {
		Source   string   `json:"source"`
		Versions []listed `json:"versions"`
	}
	versions := lists.Map(s.usableVersions(m), func(v *moduleVersion) listed { return listed{v.number, v.deprecation} })
	if len(versions) == 0 {
		return nil, jsonapi.ErrNotFound
	}
	return plainJSON(map[string][]listing{"modules": {{m.address(), versions}}}), nil
}

func (s *service) readRelease(c *kernel.Call, v *moduleVersion) (*jsonapi.Reply, error) {
	type root struct {
		Name string `json:"name"`
		engine.Module
	}
	namesakes := lists.Filter(s.orgModules.Of(v.module.Org), func(m *module) bool { return m.isAt(c) && s.latestVersion(m) != nil })
	return plainJSON(struct {
		release
		Root      root     `json:"root"`
		Providers []string `json:"providers"`
		Versions  []string `json:"versions"`
	}{
		releaseOf(v), root{v.module.name, v.contents}, lists.Map(namesakes, func(m *module) string { return m.provider }),
		lists.Map(lists.Reversed(s.usableVersions(v.module)), func(v *moduleVersion) string { return v.number }),
	}), nil
}

func (s *service) downloadRelease(c *kernel.Call, v *moduleVersion) (*jsonapi.Reply, error) {
	if c.PathValue("version") == "" {
		location := s.URL(engine.ModulesPath + releaseOf(v).ID + "/download")
		return &jsonapi.Reply{Status: http.StatusFound, Header: http.Header{"Location": {location}}}, nil
	}
	// The CLI reads the format from the query, since the path has no extension.
	location := s.DownloadURL(v, storageKind, jsonapi.OctetStream, v.archive) + "?archive=tar.gz"
	return &jsonapi.Reply{Status: http.StatusNoContent, Header: http.Header{"X-Terraform-Get": {location}}}, nil
}

// browseModules lists the latest version of each module that the caller can see.
func (s *service) browseModules(c *kernel.Call) (*jsonapi.Reply, error) {
	offset, offsetErr := strconv.Atoi(cmp.Or(c.Query.Get("offset"), "0"))
	limit, limitErr := strconv.Atoi(cmp.Or(c.Query.Get("limit"), strconv.Itoa(defaultListLimit)))
	if offsetErr != nil || limitErr != nil || offset < 0 || limit < 1 {
		return nil, jsonapi.BadRequest("The offset and the limit must be positive integers")
	}
	fits := func(wanted, value string) bool { return wanted == "" || strings.EqualFold(wanted, value) }
	found := []release{}
	for _, m := range kernel.Visible(c, rights.Member, s.modules.All()) {
		if v := s.latestVersion(m); v != nil && kernel.ContainsFold(m.address(), c.Query.Get("q")) &&
			fits(cmp.Or(c.PathValue("org"), c.Query.Get("namespace")), m.Org.Name) &&
			fits(c.PathValue("name"), m.name) && fits(c.Query.Get("provider"), m.provider) {
			found = append(found, releaseOf(v))
		}
	}
	meta := map[string]int{"limit": limit, "current_offset": offset}
	if found = found[min(offset, len(found)):]; len(found) > limit {
		found, meta["next_offset"] = found[:limit], offset+limit
	}
	return plainJSON(struct {
		Meta    map[string]int `json:"meta"`
		Modules []release      `json:"modules"`
	}{meta, found}), nil
}
