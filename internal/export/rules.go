package export

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// rule reports whether to write an argument, given its value and the object that holds it. An argument that is not
// managed when unset needs one: leaving it out never shows in a plan, although the setting would be missing from the code.
type rule func(value tftypes.Value, siblings attributes) bool

func always(tftypes.Value, attributes) bool { return true }

func never(tftypes.Value, attributes) bool { return false }

func unlessEmpty(value tftypes.Value, _ attributes) bool { return !isEmpty(value) }

func unlessTrue(value tftypes.Value, _ attributes) bool { return !isTrue(value) }

func unlessSensitive(_ tftypes.Value, siblings attributes) bool {
	return !isTrue(siblings["sensitive"])
}

func ifPublic(_ tftypes.Value, siblings attributes) bool {
	return textOf(siblings["registry_name"]) == api.PublicRegistry
}

func unlessSameAs(other string) rule {
	return func(value tftypes.Value, siblings attributes) bool {
		return !isEmpty(value) && !value.Equal(siblings[other])
	}
}

// ifExemptFromAutoDestroy leaves out what a schedule of the workspace's own implies.
func ifExemptFromAutoDestroy(inherits tftypes.Value, siblings attributes) bool {
	return !isTrue(inherits) && !isEmpty(siblings["project_id"]) &&
		isEmpty(siblings["auto_destroy_at"]) && isEmpty(siblings["auto_destroy_activity_duration"])
}

func secret(name string) func(attributes) []string {
	return func(attributes) []string { return []string{name} }
}

func valueIfSensitive(state attributes) []string {
	if isTrue(state["sensitive"]) {
		return []string{"value"}
	}
	return nil
}

// notificationSecrets counts the URL, since whoever has that of a webhook can post to it.
func notificationSecrets(state attributes) []string {
	switch textOf(state["destination_type"]) {
	case "email":
		return nil
	case "generic":
		return []string{"url", "token"}
	default:
		return []string{"url"}
	}
}

// connectionSecrets names them all, since the server does not say which a connection has.
func connectionSecrets(attributes) []string {
	return []string{"oauth_token", "key", "secret", "private_key"}
}
