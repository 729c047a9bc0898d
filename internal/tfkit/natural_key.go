package tfkit

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/ledger"
)

// Operation is what the resources of one plan or apply share.
type Operation interface {
	Ledger() *ledger.Ledger
	Lock(ctx context.Context, key string) (unlock func(), err error)
	// AdoptsExisting is the provider's adopt_existing.
	AdoptsExisting() (adopts, known bool)
	// Doubt returns what went out of sight, if an object was taken as deleted without proof.
	Doubt(id string) (unseenID string)
}

// NaturalKey says which arguments of a type name its object on the server. It lets one address
// take an object that another gives up. A type calls Plan, Create and Delete from its own methods.
type NaturalKey struct {
	Noun string
	// Arguments make up the name. With none, an object is known only by its ID.
	Arguments []string
	// Fixed are the arguments that an adoption may be unable to change. Where they differ, the
	// object is deleted and created anew.
	Fixed []string
	// AnyCase are the arguments whose letter case does not matter, beside the organization.
	AnyCase []string
	// IDPerOrganization is for an ID that several organizations can share. The ledger, and the errors
	// of the type's calls, then name an object as ORGANIZATION/ID, with the organization in lower case.
	IDPerOrganization bool
	// IDOfParent is for a type that has its parent's ID, and would otherwise pass for the parent at another address.
	IDOfParent bool
}

func (k NaturalKey) id(object tftypes.Value) string {
	id := textOf(attributesOf(object)["id"])
	switch {
	case id == "":
	case k.IDPerOrganization:
		return strings.ToLower(textOf(attributesOf(object)[organization])) + "/" + id
	case k.IDOfParent:
		return k.Noun + " of " + id
	}
	return id
}

// name is blank unless all the arguments are known.
func (k NaturalKey) name(object tftypes.Value, arguments []string) string {
	var parts []string
	for _, argument := range arguments {
		switch value := attributesOf(object)[argument]; {
		case !value.IsKnown():
			return ""
		case argument == organization || slices.Contains(k.AnyCase, argument):
			parts = append(parts, strings.ToLower(render(value)))
		case !value.IsNull():
			parts = append(parts, render(value))
		}
	}
	return strings.Join(parts, ", ")
}

func (k NaturalKey) subject(raw tftypes.Value) Subject {
	id, name := k.id(raw), k.name(raw, k.Arguments)
	return Subject{
		Object: ledger.Object{Kind: k.Noun, Name: k.name(raw, slices.Concat(k.Arguments, k.Fixed)), ID: id},
		Label:  k.Noun + " " + orID(name, id),
		// Some servers ignore the letter case of names.
		Lock: "object " + k.Noun + " " + strings.ToLower(orID(name, id)),
	}
}

func orID(name, id string) string {
	if name == "" {
		return id
	}
	return "(" + name + ")"
}

// Plan enters the plan in the ledger, and warns if it looks like a move. Call it from
// ModifyPlan, after PlanOrganization. It reports whether the plan deletes the object for good.
func (k NaturalKey) Plan(
	ctx context.Context, op Operation, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) (deletes bool) {
	switch {
	case req.Plan.Raw.IsNull():
		return k.subject(req.State.Raw).PlanDelete(ctx, op, resp)
	case req.State.Raw.IsNull():
		planAdoption(op, req, resp)
		k.subject(resp.Plan.Raw).PlanCreate(op, &resp.Diagnostics)
	default:
		prior := k.subject(req.State.Raw)
		prior.PlanKeep(op, &resp.Diagnostics)
		if planned := k.name(resp.Plan.Raw, k.Arguments); planned != k.name(req.State.Raw, k.Arguments) {
			if op.Ledger().PlanNewKey(prior.ID); planned != "" {
				op.Ledger().PlanRename(prior.Object)
			}
		}
	}
	return false
}

// Delete calls remove, which reports its own failures, unless another address wants the object.
func (k NaturalKey) Delete(ctx context.Context, op Operation, req resource.DeleteRequest, resp *resource.DeleteResponse, remove func()) {
	subject := k.subject(req.State.Raw)
	subject.Delete(ctx, op, req, resp, func() {
		remove()
		WarnOfDoubt(&resp.Diagnostics, subject.Label, op.Doubt(subject.ID))
	})
}

// Subject is one object as the ledger knows it.
type Subject struct {
	ledger.Object
	// Label names it in diagnostics.
	Label string
	// Lock keeps its creates and deletes apart.
	Lock string
}

const ticketKey = "deletion"

func (s Subject) madeFact() string { return "made " + s.Lock }

func (s Subject) madeWithoutAdoptionFact() string { return "made, with adoption off, a " + s.Kind }

// announceMade tells a deposed object's delete that its successor, planned as that value, may be a new object.
func (s Subject) announceMade(op Operation, planned tftypes.Value) {
	op.Ledger().Announce(s.madeFact())
	if !adoptsExisting(op, planned) {
		op.Ledger().Announce(s.madeWithoutAdoptionFact())
	}
}

// hasNewSuccessor does without the plan's notes. Only an adoption leaves a deposed object that is the same as its successor.
func (s Subject) hasNewSuccessor(op Operation, deposed tftypes.Value) bool {
	return op.Ledger().Announced(s.madeFact()) || op.Ledger().Announced(s.madeWithoutAdoptionFact()) && !adoptsExisting(op, deposed)
}

// PlanDelete is the part of NaturalKey.Plan for a deletion.
func (s Subject) PlanDelete(ctx context.Context, op Operation, resp *resource.ModifyPlanResponse) (deletes bool) {
	ticket := op.Ledger().PlanDelete(ctx, s.Object)
	encoded, _ := json.Marshal(ticket) // Strings always encode.
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, ticketKey, encoded)...)
	s.warnOfMove(ticket.Reason, &resp.Diagnostics)
	return ticket.Reason == ""
}

// PlanCreate is the part of NaturalKey.Plan for a create.
func (s Subject) PlanCreate(op Operation, diags *diag.Diagnostics) {
	if op.Ledger().PlanCreate(s.Object) {
		s.warnOfMove(ledger.Claimed, diags)
	}
}

// PlanKeep is the part of NaturalKey.Plan for an object that stays.
func (s Subject) PlanKeep(op Operation, diags *diag.Diagnostics) {
	if op.Ledger().PlanKeep(s.ID) {
		s.warnOfMove(ledger.Held, diags)
	}
}

// MovedBlock ends a warning of a move.
const MovedBlock = "To only change the address, add a moved block:\n\n  moved {\n    from = OLD_ADDRESS\n    to   = NEW_ADDRESS\n  }"

func (s Subject) warnOfMove(reason ledger.Reason, diags *diag.Diagnostics) {
	switch reason {
	case ledger.Claimed:
		diags.AddWarning("This looks like a move of "+s.Label,
			"The plan deletes it at one address and creates it at another, as after a changed label or for_each key. "+
				"The apply will hand it over to the new address instead of destroying it. "+MovedBlock)
	case ledger.Held:
		diags.AddWarning("This looks like the end of a move of "+s.Label,
			"The plan deletes it at one address, but another address still manages it. "+
				"The apply will forget the old address and destroy nothing. Next time, use a moved block.")
	}
}

// Delete calls remove unless another address wants the object.
func (s Subject) Delete(ctx context.Context, op Operation, req resource.DeleteRequest, resp *resource.DeleteResponse, remove func()) {
	var ticket ledger.Ticket
	stored, _ := req.Private.GetKey(ctx, ticketKey) // It fails only for a reserved key.
	_ = json.Unmarshal(stored, &ticket)             // A replacement has none.
	// After a failure private state is kept, and the ticket is good for this plan alone.
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, ticketKey, nil)...)

	unlock, err := op.Lock(ctx, s.Lock)
	if Failed(&resp.Diagnostics, "delete", s.Label, err) {
		return
	}
	defer unlock()
	defer op.Ledger().EndDelete(s.Lock)
	verdict := op.Ledger().Judge(s.Object, ticket)
	if verdict == ledger.Doubt && s.hasNewSuccessor(op, req.State.Raw) {
		verdict = ledger.Proceed
	}
	switch verdict {
	case ledger.Proceed:
		remove()
	case ledger.Yield:
		s.WarnOfYield(&resp.Diagnostics)
	case ledger.Doubt:
		resp.Diagnostics.AddWarning("Left "+s.Label+" as it is", "It was deposed by a create_before_destroy that did not finish, and its "+
			"successor may be the very same object. The plan noted which in the .terraform folder, but this apply does not have that folder. "+
			"The deposed one is forgotten. If no resource manages the object now, delete it yourself.")
	case ledger.Stay:
		resp.Diagnostics.AddError("Cannot hand over "+s.Label,
			"The address that was to take it over has failed, so it was not deleted, and stays at its old address. "+MovedBlock)
	}
}

// WarnOfYield says that a delete has left its object to another address.
func (s Subject) WarnOfYield(diags *diag.Diagnostics) {
	diags.AddWarning("Kept "+s.Label,
		"It was not deleted or destroyed, because another resource of this configuration takes it over. Only the old one is forgotten.")
}
