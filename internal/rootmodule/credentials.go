package rootmodule

import (
	"context"
	"net/url"
	"regexp"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
)

var sourceCredential = regexp.MustCompile(`https?://([^/:@]*:)?([^/]+)@|[?&]sshkey=([^&]+)`)

// shortestToken tells a token that stands alone before the @ from the name of a user or an organization.
const shortestToken = 20

// HidingSecrets keeps the inputs, and the secrets of source, out of errors and logs.
func (c Call) HidingSecrets(ctx context.Context) context.Context {
	for _, found := range sourceCredential.FindAllStringSubmatch(c.Source.ValueString(), -1) {
		secret, mayBeName := found[2]+found[3], found[1]+found[3] == ""
		if api.MayBeSecret(secret) && (!mayBeName || len(secret) >= shortestToken) {
			decoded, _ := url.PathUnescape(secret) // A blank secret hides nothing.
			ctx = api.WithSecrets(ctx, secret, decoded)
		}
	}
	if inputs, err := runkit.ToCty(ctx, c.Inputs); err == nil {
		ctx = runner.Hiding(ctx, inputs)
	}
	return ctx
}
