package registry

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

const revoked = "Revoked"

type deprecation struct {
	Reason string `json:"reason"`
	Link   string `json:"link"`
}

// revocation is stored and reported, but stops no run.
type revocation struct {
	Status  string `json:"status"`
	Message string `json:"message,omitempty"`
	Link    string `json:"link,omitempty"`
}

type deprecationInput struct {
	deprecation
	Status string `json:"deprecated-status"`
}

// changeStanding deprecates or revokes a version, or takes either back.
func (s *service) changeStanding(c *kernel.Call, v *moduleVersion) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		Deprecation *deprecationInput `json:"deprecation"`
		Revocation  *revocation       `json:"revocation"`
	}](c, "module-versions")
	switch in := data.Attributes; {
	case err != nil:
		return nil, err
	case (in.Deprecation == nil) == (in.Revocation == nil):
		return nil, jsonapi.Unprocessable("Give either a deprecation or a revocation")
	case in.Deprecation != nil:
		return deprecate(v, *in.Deprecation)
	}
	err = revoke(v, data.Attributes.Revocation)
	return jsonapi.One(s.renderModuleVersion(v)), err
}

func deprecate(v *moduleVersion, in deprecationInput) (*jsonapi.Reply, error) {
	r := jsonapi.Resource{ID: v.ID, Type: "module-versions", Attributes: jsonapi.Encode(struct{}{})}
	switch err := jsonapi.CheckOneOf("deprecated-status", in.Status, "Deprecated", "Undeprecated"); {
	case !v.module.Org.Entitled("module-deprecations"), !v.usable():
		return nil, jsonapi.ErrNotFound
	case err != nil:
		return nil, err
	case v.revocation != nil && v.revocation.Status == revoked:
		return nil, jsonapi.Unprocessable("The deprecation of a revoked version cannot be changed")
	case in.Status == "Undeprecated":
		v.deprecation = nil
		return jsonapi.One(r), nil
	}
	v.deprecation = &in.deprecation
	r.Relationships = jsonapi.Relationships{"deprecation": jsonapi.ToOne("deprecations", v.ID)}
	return jsonapi.One(r, jsonapi.Resource{ID: v.ID, Type: "deprecations", Attributes: jsonapi.Encode(v.deprecation)}), nil
}

func revoke(v *moduleVersion, in *revocation) error {
	switch err := jsonapi.CheckOneOf("status", in.Status, revoked, "Unrevoked"); {
	case !v.module.Org.Entitled("module-revocations"):
		return jsonapi.ErrNotFound
	case err != nil:
		return err
	case v.deprecation == nil:
		return jsonapi.Unprocessable("A version must be deprecated before it is revoked")
	}
	v.revocation = in
	return nil
}
