package module

import (
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

var sourceCredential = regexp.MustCompile(`https?://(?:[^/:@]*:)?([^/]+)@|[?&]sshkey=([^&]+)`)

// hideCredentials removes the secrets of source from diagnostics, since the log of a failed download repeats it.
func (k Keys) hideCredentials(diags *diag.Diagnostics) {
	for _, found := range sourceCredential.FindAllStringSubmatch(k.Source.ValueString(), -1) {
		for i, d := range *diags {
			if secret := found[1] + found[2]; d.Severity() == diag.SeverityError {
				(*diags)[i] = diag.NewErrorDiagnostic(d.Summary(), strings.ReplaceAll(d.Detail(), secret, "(sensitive)"))
			} else {
				(*diags)[i] = diag.NewWarningDiagnostic(d.Summary(), strings.ReplaceAll(d.Detail(), secret, "(sensitive)"))
			}
		}
	}
}
