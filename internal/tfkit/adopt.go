package tfkit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/boolplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/ledger"
)

const adoptExisting = "adopt_existing"

// AdoptExisting is the argument that lets a create take over what is in its way. It matters only
// to a create, so an existing object keeps the value that it has.
func AdoptExisting(what string) schema.BoolAttribute {
	return schema.BoolAttribute{
		Optional: true, Computed: true,
		MarkdownDescription: "On create, take over an existing " + what + ". Defaults to the provider's `adopt_existing`.",
		PlanModifiers:       []planmodifier.Bool{boolplanmodifier.UseStateForUnknown()},
	}
}

// planAdoption shows the provider's default in the plan of a create.
func planAdoption(op Operation, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	configured, ok := attributesOf(req.Config.Raw)[adoptExisting]
	if adopts, known := op.AdoptsExisting(); ok && known && configured.IsNull() {
		setAttributes(&resp.Plan.Raw, map[string]tftypes.Value{adoptExisting: tftypes.NewValue(tftypes.Bool, adopts)})
	}
}

// adoptsExisting reports whether the provider or the object has adopt_existing on.
func adoptsExisting(op Operation, object tftypes.Value) bool {
	byDefault, _ := op.AdoptsExisting()
	own, has := attributesOf(object)[adoptExisting]
	return byDefault || has && own.Equal(tftypes.NewValue(tftypes.Bool, true))
}

// Creation is how one type makes its object or takes one over. M is its model.
type Creation[M any] struct {
	TypeName, Label string
	// Make creates the object. Where the name is taken, its error has an ExistingID. With any
	// other error, a model that has an ID is saved all the same.
	Make func() (M, error)
	// Adopt gives an existing object the planned settings, and returns it as it was and as it is.
	Adopt func(id string) (before, after M, err error)
	// ImportPrefix comes before an object's ID in its import ID.
	ImportPrefix string
	// LookAlikes is for a name that the server does not keep unique. It lists the IDs that have
	// the name, the likeliest first.
	LookAlikes func() ([]string, error)
}

// CreateOrAdopt is the whole Create of a type with a natural key. It takes an existing object only
// with adopt_existing, or when another address gives it up in this apply.
func CreateOrAdopt[M any](
	ctx context.Context, op Operation, key NaturalKey, req resource.CreateRequest, resp *resource.CreateResponse, creation Creation[M],
) {
	c := creator[M]{creation, op, key, key.subject(req.Plan.Raw), req, resp}
	earlier := slices.Clone(resp.Diagnostics)
	for first := true; ; first = false {
		awaitDelete := op.Ledger().WatchDeletes(c.subject.Lock)
		inTheWay := c.attempt(ctx)
		// The CLI may be about to delete or rename what is in the way.
		if inTheWay == "" || !awaitDelete(ctx) && (!first || op.Ledger().StandingOf(inTheWay) != ledger.Renamed) {
			break
		}
		resp.Diagnostics = slices.Clone(earlier)
	}
	if resp.Diagnostics.HasError() && resp.State.Raw.IsNull() {
		op.Ledger().Fail(c.subject.Object)
	}
}

type creator[M any] struct {
	Creation[M]
	op      Operation
	key     NaturalKey
	subject Subject
	req     resource.CreateRequest
	resp    *resource.CreateResponse
}

// attempt returns the ID of an object that it could not take, or else blank.
func (c creator[M]) attempt(ctx context.Context) (inTheWay string) {
	unlock, err := c.op.Lock(ctx, c.subject.Lock)
	if Failed(&c.resp.Diagnostics, "create", c.Label, err) {
		return ""
	}
	defer unlock()
	defer func() {
		if claimed := c.subject.Object; !c.resp.State.Raw.IsNull() {
			claimed.ID = c.key.id(c.resp.State.Raw)
			c.op.Ledger().Claim(claimed)
		}
	}()

	duplicates, err := c.duplicates()
	if Failed(&c.resp.Diagnostics, "create", c.Label, err) {
		return ""
	}
	if len(duplicates) > 0 && c.mayTake(duplicates[0]) {
		c.adopt(ctx, duplicates[0])
		return ""
	}
	made, err := c.Make()
	id, exists := Existing(err)
	switch {
	case !exists:
		if err == nil {
			c.subject.announceMade(c.op, c.req.Plan.Raw)
		}
		if c.save(ctx, made, "create", err) && len(duplicates) > 0 {
			c.warnOfDuplicates(duplicates)
		}
		return ""
	case !c.mayTake(id):
		c.refuse(id)
		return id
	case !c.adopt(ctx, id):
		return id
	default:
		return ""
	}
}

// duplicates lists the look-alikes that no other address has taken, with a released one first.
func (c creator[M]) duplicates() ([]string, error) {
	if c.LookAlikes == nil {
		return nil, nil
	}
	ids, err := c.LookAlikes()
	standing := c.op.Ledger().StandingOf
	ids = slices.DeleteFunc(ids, func(id string) bool { return standing(id) == ledger.Taken || standing(id) == ledger.Renamed })
	if at := slices.IndexFunc(ids, func(id string) bool { return standing(id) == ledger.Released }); at > 0 {
		ids[0], ids[at] = ids[at], ids[0]
	}
	return ids, err
}

func (c creator[M]) mayTake(id string) bool {
	switch c.op.Ledger().StandingOf(id) {
	case ledger.Released:
		return true
	case ledger.Renamed:
		return false
	default:
		var adopts bool
		_ = attributesOf(c.req.Plan.Raw)[adoptExisting].As(&adopts) // Null reads as false.
		return adopts
	}
}

func (c creator[M]) refuse(id string) {
	var detail string
	switch c.op.Ledger().StandingOf(id) {
	case ledger.Taken:
		detail = "It already exists as " + id + ": another resource of this configuration has just created or adopted it. " +
			"Remove one of the two, or give it another name."
	case ledger.Renamed:
		detail = "It already exists as " + id + ", which another resource of this configuration is about to rename. " +
			"Apply again, or make this resource depend on that one."
	default:
		detail = fmt.Sprintf("It already exists, and this configuration does not manage it. To manage it here, add this block to the "+
			"root module. Write the resource's whole address, as the plan shows it, after \"to\"; inside a module that is "+
			"module.MODULE.%[1]s.NAME.\n\n  import {\n    to = %[1]s.NAME\n    id = %[2]q\n  }\n\n"+
			"Or set adopt_existing = true, to take it over and apply this configuration's settings to it.", c.TypeName, c.ImportPrefix+id)
	}
	c.resp.Diagnostics.AddError("Cannot create "+c.Label, detail)
}

func (c creator[M]) warnOfDuplicates(ids []string) {
	c.resp.Diagnostics.AddWarning("There is more than one "+c.Label, "It was created beside "+strings.Join(ids, " and ")+
		", of the same name. If an interrupted apply left that behind, delete it. With adopt_existing = true it would have been taken over.")
}

// save stores whatever has an ID, and reports whether all went well.
func (c creator[M]) save(ctx context.Context, model M, verb string, err error) bool {
	state := tfsdk.State{Schema: c.resp.State.Schema}
	if !IsEmpty(model) {
		Save(ctx, &state, nil, model, &c.resp.Diagnostics)
	}
	if state.Raw.Type() != nil && textOf(attributesOf(state.Raw)["id"]) != "" {
		c.resp.State.Raw = state.Raw
		copyIdentity(ctx, state, c.resp.Identity)
	}
	if !Failed(&c.resp.Diagnostics, verb, c.Label, err) && !c.resp.Diagnostics.HasError() {
		Settle(ctx, c.req.Config, c.req.Plan, &c.resp.State, c.Label, &c.resp.Diagnostics)
	}
	return !c.resp.Diagnostics.HasError()
}

// adopt warns, listing what changed. After an error it empties state instead: a failed create is
// tainted, and the next apply would delete an object that this resource never made.
func (c creator[M]) adopt(ctx context.Context, id string) bool {
	before, after, err := c.Adopt(id)
	if !c.save(ctx, after, "adopt", err) {
		c.resp.State.RemoveResource(ctx)
		return false
	}
	earlier := tfsdk.State{Schema: c.resp.State.Schema}
	Save(ctx, &earlier, nil, before, &c.resp.Diagnostics)
	detail := "It existed already, and is managed by this resource from now on. "
	if changes := changedSettings(earlier, c.resp.State); len(changes) > 0 {
		detail += "These settings were changed:\n\n" + strings.Join(changes, "\n")
	} else {
		detail += "No setting had to change."
	}
	c.resp.Diagnostics.AddWarning("Adopted "+c.Label, detail)
	return true
}

func changedSettings(before, after tfsdk.State) (changes []string) {
	was, now := attributesOf(before.Raw), attributesOf(after.Raw)
	for name, attribute := range after.Schema.GetAttributes() {
		switch {
		case !attribute.IsOptional() && !attribute.IsRequired(), attribute.IsWriteOnly(), was[name].Equal(now[name]):
		case attribute.IsSensitive():
			changes = append(changes, "  "+name+": (sensitive)")
		default:
			changes = append(changes, fmt.Sprintf("  %s: %s -> %s", name, render(was[name]), render(now[name])))
		}
	}
	slices.Sort(changes)
	return changes
}
