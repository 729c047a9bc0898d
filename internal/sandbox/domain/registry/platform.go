package registry

import (
	"encoding/json"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

type platform struct {
	kernel.Record
	platformInput
	version *providerVersion
	binary  *asset
}

type target struct {
	OS   string `json:"os"`
	Arch string `json:"arch"`
}

type platformInput struct {
	target
	Filename string `json:"filename"`
	Shasum   string `json:"shasum"`
}

func (p *platform) Scope() rights.Scope { return p.version.Scope() }

func (s *service) registerPlatforms() {
	s.platformsOfVersion = kernel.Children(&s.providerVersions, &s.platforms, func(p *platform) *providerVersion { return p.version })
	core.OwnsStorage(s.Service, &s.platforms)

	const path = providerVersionPath + "/platforms"
	s.Route("GET "+path, rights.Member, kernel.With(s.findProviderVersion, func(c *kernel.Call, v *providerVersion) (*jsonapi.Reply, error) {
		_, doc, err := providerPage(c, s.platformsOfVersion.Of(v), s.renderPlatform)
		return doc.Reply(), err
	}))
	s.Route("POST "+path, rights.ManageProviders, kernel.With(s.findProviderVersion, s.createPlatform))
	s.Route("GET "+path+"/{os}/{arch}", rights.Member, kernel.Show(s.findPlatform, s.renderPlatform))
	s.Route("DELETE "+path+"/{os}/{arch}", rights.ManageProviders, kernel.With(s.findPlatform, s.platforms.ServeDelete))
}

func (s *service) findPlatform(c *kernel.Call) *platform {
	return s.platformFor(s.findProviderVersion(c), target{c.PathValue("os"), c.PathValue("arch")})
}

func (s *service) platformFor(v *providerVersion, t target) *platform {
	return lists.First(s.platformsOfVersion.Of(v), func(p *platform) bool { return p.target == t })
}

func (s *service) createPlatform(c *kernel.Call, v *providerVersion) (*jsonapi.Reply, error) {
	// The documentation's table and its example give different types.
	data, err := kernel.DecodeOne[platformInput](c, "registry-provider-platforms", "registry-provider-version-platforms", untyped)
	in := data.Attributes
	if err := jsonapi.FirstError(err, checkForm("os", in.OS, wordForm), checkForm("arch", in.Arch, wordForm),
		jsonapi.CheckPresent("shasum", in.Shasum), jsonapi.CheckPresent("filename", in.Filename)); err != nil {
		return nil, err
	}
	if s.platformFor(v, in.target) != nil {
		return nil, jsonapi.Taken("arch")
	}
	p := &platform{Record: kernel.NewRecord("provpltfrm"), platformInput: in, version: v}
	p.binary = s.newAsset(p)
	s.platforms.Add(p)
	return jsonapi.Created(s.renderPlatform(p)), nil
}

func (s *service) renderPlatform(p *platform) jsonapi.Resource {
	return jsonapi.Resource{
		ID: p.ID, Type: "registry-provider-platforms", Links: s.assetLinks(p, map[string]*asset{"provider-binary": p.binary}),
		Relationships: jsonapi.Relationships{"registry-provider-version": jsonapi.ToOne("registry-provider-versions", p.version.ID)},
		Attributes: jsonapi.Encode(struct {
			platformInput
			HasBinary   bool            `json:"provider-binary-uploaded"`
			Permissions json.RawMessage `json:"permissions"`
		}{p.platformInput, p.binary.uploaded, s.RenderPermissions(assetPermissions, p)}),
	}
}
