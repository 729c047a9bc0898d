package policy

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// plainText drops what editors, Git and servers add to a text or take from it.
func plainText(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
}

func sameText(a, b types.String) bool {
	return tfkit.IsSet(a) && tfkit.IsSet(b) && plainText(a.ValueString()) == plainText(b.ValueString())
}

const sightingKey = "text"

// sighting records which text a policy had at which time of update, so that a refresh need not download it again.
type sighting struct {
	UpdatedAt time.Time `json:"updated_at"`
	Hash      string    `json:"hash"`
	// Unreliable is set for good once an upload has left the time as it was.
	Unreliable bool `json:"unreliable,omitzero"`
}

func textHash(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(plainText(text)))) }

func loadSighting(ctx context.Context, private tfkit.PrivateState) (s sighting) {
	stored, _ := private.GetKey(ctx, sightingKey) // It fails only for a reserved key.
	_ = json.Unmarshal(stored, &s)                // An imported policy has none.
	return s
}

func (s *sighting) save(ctx context.Context, private tfkit.PrivateState, diags *diag.Diagnostics) {
	encoded, _ := json.Marshal(s) // A time that was decoded encodes again.
	diags.Append(private.SetKey(ctx, sightingKey, encoded)...)
}

// shows reports whether the policy is known to have that text still.
func (s *sighting) shows(p api.Policy, text types.String) bool {
	return !s.Unreliable && !p.UpdatedAt.IsZero() && p.UpdatedAt.Equal(s.UpdatedAt) && s.Hash == textHash(text.ValueString())
}

// download takes a policy that was read before, so that an edit in between shows as a later time.
func (s *sighting) download(ctx context.Context, client *api.Client, p api.Policy) (string, error) {
	text, err := client.Policies().Text(ctx, p.ID)
	if err != nil {
		return "", fmt.Errorf("downloading its text: %w", err)
	}
	s.UpdatedAt, s.Hash = p.UpdatedAt, textHash(text)
	return text, nil
}

// upload replaces the text of a policy that was just read, and returns the policy as it is then.
func (s *sighting) upload(ctx context.Context, client *api.Client, before api.Policy, text string) (api.Policy, error) {
	if err := client.Policies().Upload(ctx, before.ID, text); err != nil {
		return before, fmt.Errorf("uploading its text: %w. Apply again to repair it", err)
	}
	after, err := client.Policies().Get(ctx, before.ID)
	s.Unreliable = s.Unreliable || err == nil && after.UpdatedAt.Equal(before.UpdatedAt)
	return after, err
}
