package registry

import (
	"encoding/json"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const providerVersionPath = providerPath + "/versions/{version}"

type providerVersion struct {
	kernel.Record
	providerVersionInput
	provider        *provider
	sums, signature *asset
}

// providerVersionInput may name a key that the registry does not have. The version then cannot be installed.
type providerVersionInput struct {
	Version   string   `json:"version"`
	KeyID     string   `json:"key-id"`
	Protocols []string `json:"protocols"`
}

func (v *providerVersion) Scope() rights.Scope { return v.provider.Scope() }

func (s *service) registerProviderVersions() {
	s.versionsOfProvider = kernel.Children(&s.providers, &s.providerVersions, func(v *providerVersion) *provider { return v.provider })
	core.OwnsStorage(s.Service, &s.providerVersions)

	s.Route("GET "+providerPath+"/versions", rights.Member,
		kernel.With(s.findProvider, func(c *kernel.Call, p *provider) (*jsonapi.Reply, error) {
			_, doc, err := providerPage(c, s.versionsOfProvider.Of(p), s.renderProviderVersion)
			return doc.Reply(), jsonapi.FirstError(p.refuseIfPublic(), err)
		}))
	s.Route("POST "+providerPath+"/versions", rights.ManageProviders, kernel.With(s.findProvider, s.createProviderVersion))
	s.Route("GET "+providerVersionPath, rights.Member, kernel.Show(s.findProviderVersion, s.renderProviderVersion))
	s.Route("DELETE "+providerVersionPath, rights.ManageProviders, kernel.With(s.findProviderVersion, s.providerVersions.ServeDelete))
}

func (s *service) findProviderVersion(c *kernel.Call) *providerVersion {
	return s.providerVersionNumbered(s.findProvider(c), c.PathValue("version"))
}

func (s *service) providerVersionNumbered(p *provider, number string) *providerVersion {
	return lists.First(s.versionsOfProvider.Of(p), func(v *providerVersion) bool { return v.Version == number })
}

func (s *service) createProviderVersion(c *kernel.Call, p *provider) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[providerVersionInput](c, "registry-provider-versions", untyped)
	in := data.Attributes
	in.Protocols = lists.OrEmpty(in.Protocols)
	protocolErrs := lists.Map(in.Protocols, func(name string) error { return jsonapi.CheckOneOf("protocols", name, "4.0", "5.0", "6.0") })
	if err := jsonapi.FirstError(p.refuseIfPublic(), err, checkForm("version", in.Version, semverForm),
		jsonapi.CheckPresent("key-id", in.KeyID), jsonapi.FirstError(protocolErrs...)); err != nil {
		return nil, err
	}
	if s.providerVersionNumbered(p, in.Version) != nil {
		return nil, jsonapi.Taken("version")
	}
	v := &providerVersion{Record: kernel.NewRecord("provver"), providerVersionInput: in, provider: p}
	v.sums, v.signature = s.newAsset(v), s.newAsset(v)
	s.providerVersions.Add(v)
	return jsonapi.Created(s.renderProviderVersion(v)), nil
}

func (s *service) renderProviderVersion(v *providerVersion) jsonapi.Resource {
	platforms := jsonapi.ToMany("registry-provider-platforms", s.platformsOfVersion.Of(v))
	platforms.Links = jsonapi.Related(v.provider.path("registry-providers") + "/versions/" + v.Version + "/platforms").Links
	return jsonapi.Resource{
		ID: v.ID, Type: "registry-provider-versions",
		Links:         s.assetLinks(v, map[string]*asset{"shasums": v.sums, "shasums-sig": v.signature}),
		Relationships: jsonapi.Relationships{"registry-provider": jsonapi.ToOne("registry-providers", v.provider.ID), "platforms": platforms},
		Attributes: jsonapi.Encode(struct {
			providerVersionInput
			CreatedAt    jsonapi.Timestamp `json:"created-at"`
			UpdatedAt    jsonapi.Timestamp `json:"updated-at"`
			HasSums      bool              `json:"shasums-uploaded"`
			HasSignature bool              `json:"shasums-sig-uploaded"`
			Permissions  json.RawMessage   `json:"permissions"`
		}{v.providerVersionInput, v.CreatedAt, v.CreatedAt, v.sums.uploaded, v.signature.uploaded, s.RenderPermissions(assetPermissions, v)}),
	}
}
