package registry

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const keysPath = "/api/registry/private/v2/gpg-keys"

type gpgKey struct {
	kernel.Record
	core.Owned
	keyID, armor string
	updatedAt    jsonapi.Timestamp
}

type keyInput struct {
	Namespace string `json:"namespace"`
	Armor     string `json:"ascii-armor"`
}

func (s *service) registerKeys() {
	s.orgKeys = kernel.Children(&s.Organizations, &s.keys, (*gpgKey).Organization)

	find := func(c *kernel.Call) *gpgKey { return s.keyWithID(s.FindOrganization(c), c.PathValue("key")) }
	s.Route("GET "+keysPath, rights.AnyToken, s.listKeys)
	s.Route("POST "+keysPath, rights.ManageProviders, s.createKey)
	s.Route("GET "+keysPath+"/{org}/{key}", rights.Member, kernel.Show(find, renderKey))
	s.Route("PATCH "+keysPath+"/{org}/{key}", rights.ManageProviders, kernel.With(find, s.moveKey))
	s.Route("DELETE "+keysPath+"/{org}/{key}", rights.ManageProviders, kernel.With(find, s.keys.ServeDelete))
}

func (s *service) keyWithID(org *core.Organization, keyID string) *gpgKey {
	return lists.First(s.orgKeys.Of(org), func(k *gpgKey) bool { return k.keyID == keyID })
}

func namespaceNotAuthorized() error {
	return jsonapi.StatusProblem(http.StatusForbidden, "namespace not authorized")
}

func (s *service) listKeys(c *kernel.Call) (*jsonapi.Reply, error) {
	names := c.QueryList("filter[namespace]")
	if len(names) == 0 {
		return nil, jsonapi.BadRequest("filter[namespace] is required")
	}
	orgs := lists.Filter(lists.Map(names, s.OrganizationNamed), func(org *core.Organization) bool {
		return org != nil && c.May(rights.Member, org)
	})
	if len(orgs) == 0 {
		return nil, namespaceNotAuthorized()
	}
	return kernel.Paged(c, lists.Filter(s.keys.All(), func(k *gpgKey) bool { return slices.Contains(orgs, k.Org) }), renderKey)
}

func (s *service) createKey(c *kernel.Call) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[keyInput](c, "gpg-keys")
	in := data.Attributes
	if err := jsonapi.FirstError(err, jsonapi.CheckPresent("namespace", in.Namespace)); err != nil {
		return nil, err
	}
	org := s.OrganizationNamed(in.Namespace)
	if org == nil {
		return nil, jsonapi.ErrNotFound
	}
	if err := c.Allow(org); err != nil {
		return nil, err
	}
	keyID, err := parseKeyID(in.Armor)
	if err != nil {
		return nil, err
	}
	if s.keyWithID(org, keyID) != nil {
		return nil, jsonapi.Taken("key-id")
	}
	s.keysAdded++
	now := jsonapi.Now()
	k := &gpgKey{kernel.Record{ID: strconv.Itoa(s.keysAdded), CreatedAt: now}, core.Owned{Org: org}, keyID, in.Armor, now}
	s.keys.Add(k)
	return jsonapi.Created(renderKey(k)), nil
}

// parseKeyID does not pass on the parser's message, since the text may be a secret key.
func parseKeyID(armor string) (string, error) {
	keys, err := openpgp.ReadArmoredKeyRing(strings.NewReader(armor))
	if err != nil || len(keys) != 1 || keys[0].PrivateKey != nil {
		return "", jsonapi.Invalid("ascii-armor", "Ascii armor must be one public GPG key")
	}
	key := keys[0].PrimaryKey
	supported := []packet.PublicKeyAlgorithm{packet.PubKeyAlgoRSA, packet.PubKeyAlgoRSASignOnly, packet.PubKeyAlgoDSA}
	if !slices.Contains(supported, key.PubKeyAlgo) {
		return "", jsonapi.Invalid("ascii-armor", "Ascii armor must be an RSA or a DSA key")
	}
	return fmt.Sprintf("%016X", key.KeyId), nil
}

// moveKey is the one update that a key allows. Its documented status is 201.
func (s *service) moveKey(c *kernel.Call, k *gpgKey) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[keyInput](c, "gpg-keys")
	org := s.OrganizationNamed(data.Attributes.Namespace)
	switch err = jsonapi.FirstError(err, jsonapi.CheckPresent("namespace", data.Attributes.Namespace)); {
	case err != nil:
		return nil, err
	case org == nil || !c.May(rights.ManageProviders, org):
		return nil, namespaceNotAuthorized()
	case org != k.Org && s.keyWithID(org, k.keyID) != nil:
		return nil, jsonapi.Taken("key-id")
	}
	s.keys.Update(k, func() { k.Org, k.updatedAt = org, jsonapi.Now() })
	return jsonapi.Created(renderKey(k)), nil
}

func renderKey(k *gpgKey) jsonapi.Resource {
	inSeconds := func(t jsonapi.Timestamp) string { return time.Time(t).UTC().Format(time.RFC3339) }
	return jsonapi.Resource{
		ID: k.ID, Type: "gpg-keys", Links: jsonapi.Links{"self": "/v2/gpg-keys/" + k.ID},
		Attributes: jsonapi.Encode(struct {
			keyInput
			KeyID          string  `json:"key-id"`
			CreatedAt      string  `json:"created-at"`
			UpdatedAt      string  `json:"updated-at"`
			Source         string  `json:"source"`
			SourceURL      *string `json:"source-url"`
			TrustSignature string  `json:"trust-signature"`
		}{keyInput: keyInput{k.Org.Name, k.armor}, KeyID: k.keyID, CreatedAt: inSeconds(k.CreatedAt), UpdatedAt: inSeconds(k.updatedAt)}),
	}
}
