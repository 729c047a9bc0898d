package tfkit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Move describes how the state of one hashicorp/tfe resource becomes ours. Movers have no client:
// attributes of the same name and type are carried over, secrets included, and Read fills the rest.
type Move struct {
	From    string
	Version int64
	// KeyedBy names the attribute that identifies the object, if the source has no id.
	KeyedBy string
	// Skip names the attributes whose meaning differs despite the name.
	Skip []string
	// These four are as in Counterpart.
	Blocks   []string
	Renames  []Rename
	Defaults []Default
	Lacks    []string
	// Finish, if set, completes resp.TargetState from the source's attributes.
	Finish func(ctx context.Context, source MovedState, resp *resource.MoveStateResponse)
}

// MovedState is the stored attributes of the resource that is being moved.
type MovedState map[string]json.RawMessage

// MovedValue decodes one attribute. One that is absent, null or of another type gives the zero value.
func MovedValue[T any](source MovedState, name string) T {
	var value T
	_ = json.Unmarshal(source[name], &value)
	return value
}

// Movers returns what a resource's MoveState method should.
func (m Move) Movers() []resource.StateMover {
	if m.From == "" {
		return nil
	}
	return []resource.StateMover{{StateMover: m.move}}
}

func (m Move) move(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
	// The registry host differs between the CLIs and with mirrors, and OpenTofu 1.11 sends only the name.
	fromTFE := req.SourceProviderAddress == "tfe" || strings.HasSuffix(req.SourceProviderAddress, "/hashicorp/tfe")
	if req.SourceTypeName != m.From || !fromTFE {
		return
	}
	summary := "Cannot move this " + m.From
	if req.SourceSchemaVersion != m.Version {
		resp.Diagnostics.AddError(summary, fmt.Sprintf(
			"Its state has schema version %d, and only version %d, which hashicorp/tfe 0.79 writes, is understood. "+
				"If the state is older, apply once with hashicorp/tfe 0.79 first. Otherwise use a removed block and an import block instead.",
			req.SourceSchemaVersion, m.Version))
		return
	}
	var source MovedState
	key := cmp.Or(m.KeyedBy, "id")
	if req.SourceRawState == nil || json.Unmarshal(req.SourceRawState.JSON, &source) != nil || MovedValue[string](source, key) == "" {
		resp.Diagnostics.AddError(summary, "Its state cannot be read, or holds no ID. Use a removed block and an import block instead.")
		return
	}

	reset(ctx, &resp.TargetState)
	stored := m.renamed(source)
	carried := map[string]tftypes.Value{}
	for name, attribute := range resp.TargetState.Schema.GetAttributes() {
		// The older SDK stores what is unset as blank or empty.
		if slices.Contains(m.Skip, name) || slices.Contains([]string{"", "null", `""`, "[]", "{}"}, string(stored[name])) {
			continue
		}
		if value, err := (tfprotov6.RawState{JSON: stored[name]}).Unmarshal(attribute.GetType().TerraformType(ctx)); err == nil {
			carried[name] = value
		}
	}
	setAttributes(&resp.TargetState.Raw, carried)
	resp.Diagnostics.Append(resp.TargetPrivate.SetKey(ctx, takenOverKey, []byte("true"))...)
	if m.Finish != nil {
		m.Finish(ctx, source, resp)
	}
	copyIdentity(ctx, resp.TargetState, resp.TargetIdentity)
}

// renamed returns source with the values that its carried renames imply.
func (m Move) renamed(source MovedState) MovedState {
	stored := maps.Clone(source)
	for _, r := range m.Renames {
		if r.Carried && string(source[r.From]) == r.FromValue {
			stored[r.To] = json.RawMessage(r.ToValue)
		}
	}
	return stored
}
