package tfkit

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Link is a resource that joins two objects and has no settings. Its ID is both of theirs.
type Link[C any] struct {
	Resource[C]
	Description string
	// Label names one link in diagnostics. It is a format that takes the two IDs.
	Label         string
	First, Second LinkEnd

	Add, Refresh, Remove func(client C, ctx context.Context, firstID, secondID string) error

	// NamedForm is the import ID that gives an organization and both ends. Find resolves its parts.
	NamedForm string
	Find      func(ctx context.Context, client C, organization, first, second string) (firstID, secondID string, err error)
	// MovedFrom is the counterpart in hashicorp/tfe, if there is one.
	MovedFrom string
}

// LinkEnd is the argument that holds one of a Link's IDs.
type LinkEnd struct {
	Name, Description, Prefix string
}

// New returns a fresh resource, for Service.Resources.
func (l Link[C]) New() resource.Resource { return &linkResource[C]{l} }

type linkResource[C any] struct{ Link[C] }

func linkID(firstID, secondID string) string { return firstID + "_" + secondID }

func (r *linkResource[C]) ends(object tftypes.Value) (firstID, secondID, label string) {
	attributes := attributesOf(object)
	firstID, secondID = textOf(attributes[r.First.Name]), textOf(attributes[r.Second.Name])
	return firstID, secondID, fmt.Sprintf(r.Label, firstID, secondID)
}

func (r *linkResource[C]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: r.Description,
		Attributes: map[string]schema.Attribute{
			"id":          StableString(fmt.Sprintf("`%s` and `%s`, joined by `_`.", r.First.Name, r.Second.Name)),
			r.First.Name:  Replacing(RequiredString(r.First.Description, ID(r.First.Prefix))),
			r.Second.Name: Replacing(RequiredString(r.Second.Description, ID(r.Second.Prefix))),
		},
	}
}

func (r *linkResource[C]) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{}
	for _, end := range []LinkEnd{r.First, r.Second} {
		resp.IdentitySchema.Attributes[end.Name] = identityschema.StringAttribute{RequiredForImport: true, Description: end.Description}
	}
}

func (r *linkResource[C]) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if firstID, secondID, _ := r.ends(req.Config.Raw); firstID != "" && firstID == secondID {
		resp.Diagnostics.AddAttributeError(path.Root(r.Second.Name), "Invalid "+r.Second.Name,
			fmt.Sprintf("The value must differ from %s, but both are %q.", r.First.Name, firstID))
	}
}

func (r *linkResource[C]) save(ctx context.Context, state *tfsdk.State, identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics) {
	firstID, secondID, _ := r.ends(state.Raw)
	diags.Append(state.SetAttribute(ctx, path.Root("id"), linkID(firstID, secondID))...)
	copyIdentity(ctx, *state, identity)
}

func (r *linkResource[C]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	firstID, secondID, label := r.ends(req.Plan.Raw)
	err := r.Add(r.Client, ctx, firstID, secondID)
	if _, exists := Existing(err); exists {
		AlreadyExists(&resp.Diagnostics, r.TypeName, label, linkID(firstID, secondID), false)
	} else if !Failed(&resp.Diagnostics, "create", label, err) {
		resp.State.Raw = req.Plan.Raw
		r.save(ctx, &resp.State, resp.Identity, &resp.Diagnostics)
	}
}

func (r *linkResource[C]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	firstID, secondID, label := r.ends(req.State.Raw)
	if Refreshed(ctx, resp, label, r.Refresh(r.Client, ctx, firstID, secondID)) {
		r.save(ctx, &resp.State, resp.Identity, &resp.Diagnostics)
	}
}

// Update is never planned, since every argument replaces.
func (*linkResource[C]) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}

func (r *linkResource[C]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	firstID, secondID, label := r.ends(req.State.Raw)
	Failed(&resp.Diagnostics, "remove", label, r.Remove(r.Client, ctx, firstID, secondID))
}

func (r *linkResource[C]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	forms := []string{linkID(r.First.Prefix+"ID", r.Second.Prefix+"ID"), r.NamedForm}
	given := ImportID(req)
	if given == "" {
		given = linkID(ImportIdentity(req, r.First.Name), ImportIdentity(req, r.Second.Name))
	}
	firstID, rest, _ := strings.Cut(given, linkID("", r.Second.Prefix))
	secondID := r.Second.Prefix + rest
	if parts, ok := SplitImportID(given, 3); ok {
		var err error
		if firstID, secondID, err = r.Find(ctx, r.Client, parts[0], parts[1], parts[2]); ImportFailed(resp, given, err, forms...) {
			return
		}
	} else if !IsID(r.First.Prefix, firstID) || !IsID(r.Second.Prefix, secondID) {
		BadImportID(resp, given, forms...)
		return
	}
	Imported(ctx, resp, map[string]string{"id": linkID(firstID, secondID), r.First.Name: firstID, r.Second.Name: secondID})
}

func (r *linkResource[C]) MoveState(context.Context) []resource.StateMover {
	if r.MovedFrom == "" {
		return nil
	}
	return Move{From: r.MovedFrom, Version: 0}.Movers()
}
