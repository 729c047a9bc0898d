package policy

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/hashicorp/go-slug"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// slugKey holds, from a move until the first update, the checksum of what hashicorp/tfe last uploaded.
const slugKey = "moved_slug"

func rememberSlug(ctx context.Context, source tfkit.MovedState, resp *resource.MoveStateResponse) {
	if checksum := tfkit.MovedValue[tfkit.MovedState](source, "slug")["id"]; checksum != nil {
		resp.Diagnostics.Append(resp.TargetPrivate.SetKey(ctx, slugKey, checksum)...)
	}
}

// takeSlug returns the checksum, if there is one, and forgets it.
func takeSlug(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) (checksum string) {
	if stored, _ := req.Private.GetKey(ctx, slugKey); json.Unmarshal(stored, &checksum) == nil {
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, slugKey, nil)...)
	}
	return checksum
}

// isSlugOf reports whether hashicorp/tfe would have found a folder unchanged. Its checksum covers the files' times too.
func isSlugOf(checksum, dir string) bool {
	if checksum == "" {
		return false
	}
	hash := sha256.New()
	_, err := slug.Pack(dir, hash, true)
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == checksum
}
