package registry

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

func (s *service) registerProviderProtocol() {
	s.Advertise("providers.v1", engine.ProvidersPath)

	const address = "GET " + engine.ProvidersPath + "{org}/{name}"
	s.Route(address+"/versions", rights.Member, kernel.With(s.findProvider, s.listInstallable), kernel.RunReadable)
	s.Route(address+"/{version}/download/{os}/{arch}", rights.Member, kernel.With(s.findPlatform, s.describePackage), kernel.RunReadable)
}

func (p *platform) complete() bool {
	return p.binary.uploaded && p.version.sums.uploaded && p.version.signature.uploaded
}

func (s *service) listInstallable(_ *kernel.Call, p *provider) (*jsonapi.Reply, error) {
	type listed struct {
		Version   string   `json:"version"`
		Protocols []string `json:"protocols"`
		Platforms []target `json:"platforms"`
	}
	versions := []listed{}
	for _, v := range s.versionsOfProvider.Of(p) {
		if complete := lists.Filter(s.platformsOfVersion.Of(v), (*platform).complete); len(complete) > 0 {
			versions = append(versions, listed{v.Version, v.Protocols, lists.Map(complete, func(p *platform) target { return p.target })})
		}
	}
	return plainJSON(map[string][]listed{"versions": versions}), nil
}

// describePackage checks neither the sums nor their signature, which is the CLI's job.
func (s *service) describePackage(_ *kernel.Call, p *platform) (*jsonapi.Reply, error) {
	type signingKey struct {
		ID    string `json:"key_id"`
		Armor string `json:"ascii_armor"`
	}
	v := p.version
	key := s.keyWithID(v.provider.Org, v.KeyID)
	if key == nil || !p.complete() {
		return nil, jsonapi.ErrNotFound
	}
	return plainJSON(struct {
		platformInput
		Protocols []string                `json:"protocols"`
		Binary    string                  `json:"download_url"`
		Sums      string                  `json:"shasums_url"`
		Signature string                  `json:"shasums_signature_url"`
		Keys      map[string][]signingKey `json:"signing_keys"`
	}{
		p.platformInput, v.Protocols, s.URL(p.binary.downloadPath), s.URL(v.sums.downloadPath), s.URL(v.signature.downloadPath),
		map[string][]signingKey{"gpg_public_keys": {{key.keyID, key.armor}}},
	}), nil
}
