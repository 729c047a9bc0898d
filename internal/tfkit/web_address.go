package tfkit

import (
	"net/url"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

// WebAddress accepts an HTTP or HTTPS URL. Its error quotes the value, so it is not for a URL that is a secret.
func WebAddress() validator.String {
	return Rule("be a URL that starts with https:// or http://", func(text string) bool {
		parsed, err := url.Parse(text)
		return err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") && parsed.Hostname() != "" && !strings.Contains(text, " ")
	})
}
