// Package registry serves the private registry: its API, and the protocols by which a CLI installs from it.
package registry

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
)

// storageKind names the secret URLs of the registry's files.
const storageKind = "object"

type service struct {
	*core.Service

	modules          kernel.Table[module]
	moduleVersions   kernel.Table[moduleVersion]
	noCodeModules    kernel.Table[noCodeModule]
	providers        kernel.Table[provider]
	providerVersions kernel.Table[providerVersion]
	platforms        kernel.Table[platform]
	keys             kernel.Table[gpgKey]

	orgModules         *kernel.Index[*core.Organization, module]
	versionsOfModule   *kernel.Index[*module, moduleVersion]
	noCodeOfModule     *kernel.Index[*module, noCodeModule]
	orgProviders       *kernel.Index[*core.Organization, provider]
	versionsOfProvider *kernel.Index[*provider, providerVersion]
	platformsOfVersion *kernel.Index[*providerVersion, platform]
	orgKeys            *kernel.Index[*core.Organization, gpgKey]

	keysAdded int
}

// Register adds the domain.
func Register(base *core.Service) {
	s := &service{Service: base}
	s.registerModules()
	s.registerModuleVersions()
	s.registerSources()
	s.registerTestVariables()
	s.registerNoCodeModules()
	s.registerModuleProtocol()
	s.registerProviders()
	s.registerProviderVersions()
	s.registerPlatforms()
	s.registerKeys()
	s.registerProviderProtocol()
}
