package rootmodule

import (
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

var sourceCredential = regexp.MustCompile(`https?://(?:[^/:@]*:)?([^/]+)@|[?&]sshkey=([^&]+)`)

// HideCredentials removes the secrets of source from diagnostics, since the log of a failed download repeats it.
func (c Call) HideCredentials(diags *diag.Diagnostics) {
	for _, found := range sourceCredential.FindAllStringSubmatch(c.Source.ValueString(), -1) {
		for i, d := range *diags {
			if secret := found[1] + found[2]; d.Severity() == diag.SeverityError {
				(*diags)[i] = diag.NewErrorDiagnostic(d.Summary(), strings.ReplaceAll(d.Detail(), secret, "(sensitive)"))
			} else {
				(*diags)[i] = diag.NewWarningDiagnostic(d.Summary(), strings.ReplaceAll(d.Detail(), secret, "(sensitive)"))
			}
		}
	}
}
