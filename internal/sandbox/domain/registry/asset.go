package registry

import (
	"net/http"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

var assetPermissions = kernel.NewPermissions(map[string]rights.Set{
	"delete": rights.ManageProviders, "upload-asset": rights.ManageProviders,
})

// asset is a file of a provider's release.
type asset struct {
	uploaded                 bool
	content                  []byte
	uploadPath, downloadPath string
}

// assetOwner is a provider's version or one of its platforms.
type assetOwner interface {
	jsonapi.Keyed
	rights.Scoped
}

// assetURLLifetime outlasts any sandbox, so that one pair of URLs serves every read.
const assetURLLifetime = 365 * 24 * time.Hour

func (s *service) newAsset(owner assetOwner) *asset {
	a := &asset{}
	a.uploadPath = s.StoragePath(owner, http.MethodPut, storageKind, assetURLLifetime, func(c *kernel.Call) (*jsonapi.Reply, error) {
		a.uploaded, a.content = true, c.Content
		return &jsonapi.Reply{Status: http.StatusOK}, nil
	})
	a.downloadPath = s.StoragePath(owner, http.MethodGet, storageKind, assetURLLifetime, func(*kernel.Call) (*jsonapi.Reply, error) {
		return jsonapi.RawReply(http.StatusOK, jsonapi.OctetStream, a.content), nil
	})
	return a
}

// assetLinks offers each file for download or, to those who may supply it, for upload.
func (s *service) assetLinks(owner assetOwner, assets map[string]*asset) jsonapi.Links {
	links := jsonapi.Links{}
	for name, a := range assets {
		if a.uploaded {
			links[name+"-download"] = s.URL(a.downloadPath)
		} else if s.ViewerRights(owner).HasAny(rights.ManageProviders) {
			links[name+"-upload"] = s.URL(a.uploadPath)
		}
	}
	return links
}
