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
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Link is a resource that joins two objects and has no settings. Its ID is both of theirs.
type Link[C Operation] struct {
	Resource[C]
	Description string
	// Noun says what kind of link it is.
	Noun string
	// Label names one link in diagnostics. It is a format that takes the two IDs.
	Label         string
	First, Second LinkEnd

	Calls func(client C) LinkCalls

	// NamedForm is the import ID that gives an organization and both ends. Find resolves its parts.
	NamedForm string
	Find      func(ctx context.Context, client C, organization, first, second string) (firstID, secondID string, err error)
	// MovedFrom is the counterpart in hashicorp/tfe, if there is one.
	MovedFrom string
	// Shared is set if another resource can own the whole list, which belongs to the first end unless SecondOwnsList.
	Shared         *SharedList
	SecondOwnsList bool
	// Slashed joins the ID with / in place of _. That tells it from another kind of link between the same two objects,
	// as the ledger needs. An import takes either.
	Slashed bool
}

// LinkEnd is the argument that holds one of a Link's IDs.
type LinkEnd struct {
	Name, Description, Prefix string
}

// LinkCalls are the API's calls for one kind of link.
type LinkCalls interface {
	Add(ctx context.Context, firstID, secondID string) error
	Refresh(ctx context.Context, firstID, secondID string) error
	Remove(ctx context.Context, firstID, secondID string) error
}

// New returns a fresh resource, for Service.Resources.
func (l Link[C]) New() resource.Resource { return &linkResource[C]{l} }

// Takeover returns the entry for Service.Takeovers.
func (l Link[C]) Takeover() Takeover {
	return Takeover{
		TypeName:    l.TypeName,
		ImportForms: []string{l.id(l.First.Prefix+"ID", l.Second.Prefix+"ID"), l.NamedForm},
		Move:        Move{From: l.MovedFrom, Version: 0},
	}
}

func (l Link[C]) id(firstID, secondID string) string {
	if l.Slashed {
		return firstID + "/" + secondID
	}
	return firstID + "_" + secondID
}

type linkResource[C Operation] struct{ Link[C] }

var (
	_ resource.ResourceWithConfigure      = (*linkResource[Operation])(nil)
	_ resource.ResourceWithIdentity       = (*linkResource[Operation])(nil)
	_ resource.ResourceWithImportState    = (*linkResource[Operation])(nil)
	_ resource.ResourceWithModifyPlan     = (*linkResource[Operation])(nil)
	_ resource.ResourceWithMoveState      = (*linkResource[Operation])(nil)
	_ resource.ResourceWithValidateConfig = (*linkResource[Operation])(nil)
)

func (r *linkResource[C]) ends(object tftypes.Value) (firstID, secondID, label string) {
	attributes := attributesOf(object)
	firstID, secondID = textOf(attributes[r.First.Name]), textOf(attributes[r.Second.Name])
	return firstID, secondID, fmt.Sprintf(r.Label, firstID, secondID)
}

func (r *linkResource[C]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: r.Description,
		Attributes: map[string]schema.Attribute{
			"id":          StableString(fmt.Sprintf("`%s` and `%s`, joined by `%s`.", r.First.Name, r.Second.Name, r.id("", ""))),
			adoptExisting: AdoptExisting("link between the same two objects"),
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
	diags.Append(state.SetAttribute(ctx, path.Root("id"), r.id(firstID, secondID))...)
	copyIdentity(ctx, *state, identity)
}

func (r *linkResource[C]) key() NaturalKey {
	return NaturalKey{Noun: r.Noun, Arguments: []string{r.First.Name, r.Second.Name}}
}

func (r *linkResource[C]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	r.key().Plan(ctx, r.Client, req, resp)
	if r.Shared != nil && !req.Plan.Raw.IsNull() {
		ownerID, secondID, _ := r.ends(req.Plan.Raw)
		if r.SecondOwnsList {
			ownerID = secondID
		}
		r.Shared.OwnsOne(r.Client, ownerID, &resp.Diagnostics)
	}
}

func (r *linkResource[C]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	firstID, secondID, label := r.ends(req.Plan.Raw)
	state := tfsdk.State(req.Plan)
	r.save(ctx, &state, nil, &resp.Diagnostics)
	linked, ok := Load[types.Object](ctx, state, &resp.Diagnostics)
	if !ok {
		return
	}
	CreateOrAdopt(ctx, r.Client, r.key(), req, resp, Creation[types.Object]{
		TypeName: r.TypeName, Label: label,
		Make: func() (types.Object, error) {
			if err := r.Calls(r.Client).Add(ctx, firstID, secondID); err != nil {
				return types.Object{}, err
			}
			return linked, nil
		},
		Adopt: func(string) (before, after types.Object, err error) { return linked, linked, nil },
	})
}

func (r *linkResource[C]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	firstID, secondID, label := r.ends(req.State.Raw)
	if Refreshed(ctx, resp, label, r.Calls(r.Client).Refresh(ctx, firstID, secondID)) {
		r.save(ctx, &resp.State, resp.Identity, &resp.Diagnostics)
	}
}

// Update only records adopt_existing.
func (*linkResource[C]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	SavePlan(ctx, req, resp)
}

func (r *linkResource[C]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	firstID, secondID, label := r.ends(req.State.Raw)
	r.key().Delete(ctx, r.Client, req, resp, func() {
		Failed(&resp.Diagnostics, "remove", label, r.Calls(r.Client).Remove(ctx, firstID, secondID))
	})
}

func (r *linkResource[C]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	forms := r.Takeover().ImportForms
	given := ImportID(req)
	if given == "" {
		given = r.id(ImportIdentity(req, r.First.Name), ImportIdentity(req, r.Second.Name))
	}
	firstID, rest, found := strings.Cut(given, r.id("", r.Second.Prefix))
	if !found {
		firstID, rest, _ = strings.Cut(given, "_"+r.Second.Prefix)
	}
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
	Imported(ctx, resp, map[string]string{"id": r.id(firstID, secondID), r.First.Name: firstID, r.Second.Name: secondID})
}

func (r *linkResource[C]) MoveState(context.Context) []resource.StateMover {
	return r.Takeover().Move.Movers()
}
