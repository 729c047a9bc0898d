package tfkit

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// ImportID returns the ID to import, whether it was given as text or in an identity.
func ImportID(req resource.ImportStateRequest) string {
	if req.ID != "" {
		return strings.TrimSpace(req.ID)
	}
	return ImportIdentity(req, "id")
}

// ImportIdentity returns one attribute of the identity to import, or blank.
func ImportIdentity(req resource.ImportStateRequest, name string) string {
	if req.Identity == nil {
		return ""
	}
	return textOf(attributesOf(req.Identity.Raw)[name])
}

// Imported starts the state of an imported object from defaults and the given attributes, of
// which blank ones stay null. Read fills in the rest.
func Imported(ctx context.Context, resp *resource.ImportStateResponse, attributes map[string]string) {
	reset(ctx, &resp.State)
	values := map[string]tftypes.Value{}
	for name, text := range attributes {
		if text != "" {
			values[name] = tftypes.NewValue(tftypes.String, text)
		}
	}
	setAttributes(&resp.State.Raw, values)
	copyIdentity(ctx, resp.State, resp.Identity)
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, takenOverKey, []byte("true"))...)
}

const takenOverKey = "taken_over"

// WasTakenOver reports whether the object was imported or moved rather than created here. Keys
// that only the configuration knows, such as a revision, are then missing rather than changed.
func WasTakenOver(ctx context.Context, private PrivateState) bool {
	stored, _ := private.GetKey(ctx, takenOverKey) // It fails only for a reserved key.
	return len(stored) > 0
}

// ImportByIDOrName imports an object of an organization by its ID, or as ORGANIZATION/NAME.
func ImportByIDOrName(
	ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse,
	prefix string, forms []string, find func(organization, name string) (id string, err error),
) {
	given := ImportID(req)
	id := given
	if parts, ok := SplitImportID(given, 2); ok {
		var err error
		if id, err = find(parts[0], parts[1]); ImportFailed(resp, given, err, forms...) {
			return
		}
	} else if !IsID(prefix, id) {
		BadImportID(resp, given, forms...)
		return
	}
	Imported(ctx, resp, map[string]string{"id": id})
}

// BadImportID reports an ID of no accepted form, and lists the forms.
func BadImportID(resp *resource.ImportStateResponse, id string, forms ...string) {
	resp.Diagnostics.AddError("Invalid import ID",
		fmt.Sprintf("%q is not of a form that this resource accepts:\n\n  %s", id, strings.Join(forms, "\n  ")))
}

// ImportFailed reports err, if there is one, with the accepted forms in case the ID was misread.
func ImportFailed(resp *resource.ImportStateResponse, id string, err error, forms ...string) bool {
	if err != nil {
		resp.Diagnostics.AddError(fmt.Sprintf("Cannot import %q", id),
			Sentence(err)+"\n\nThe accepted forms of ID are:\n\n  "+strings.Join(forms, "\n  "))
	}
	return err != nil
}

// SplitImportID splits id at slashes into exactly n parts, none blank. The last keeps further slashes.
func SplitImportID(id string, n int) ([]string, bool) {
	parts := strings.SplitN(id, "/", n)
	for _, part := range parts {
		if part == "" {
			return nil, false
		}
	}
	return parts, len(parts) == n
}

// IsName reports whether text could be the name of an organization or a workspace.
func IsName(text string) bool { return namePattern.MatchString(text) }
