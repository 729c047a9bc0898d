package configuration

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
)

// expectedHash is blank while the argument is unset or unknown. Being write-only, it is in the configuration alone.
func expectedHash(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) string {
	var hash types.String
	diags.Append(config.GetAttribute(ctx, path.Root("expected_hash"), &hash)...)
	return hash.ValueString()
}

// mismatched reports err, if it says that the code is not what expected_hash names.
func mismatched(diags *diag.Diagnostics, err error) bool {
	mismatch, ok := errors.AsType[*runner.MismatchError](err)
	if ok {
		diags.AddAttributeError(path.Root("expected_hash"), "The code is not what was expected", fmt.Sprintf(
			"Its hash is %s, but expected_hash is %s, so nothing was uploaded.\n\n"+
				"If the files changed after the plan was made, plan and review again, or restore them. "+
				"Otherwise, check that the hash was taken with the same source_dir and follow_symlinks.",
			mismatch.Actual, mismatch.Expected))
	}
	return ok
}
