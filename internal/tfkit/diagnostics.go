package tfkit

import (
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type (
	gone interface {
		error
		Gone() bool
		Doubt() string
	}
	postponed interface {
		error
		Postponed() bool
	}
	exists interface {
		error
		ExistingID() string
	}
)

// Label names an object in diagnostics, by its ID until its name is known.
func Label(noun string, name, id types.String) string {
	if IsSet(name) {
		return noun + " " + name.String()
	}
	return strings.TrimSpace(noun + " " + id.ValueString())
}

// Failed reports err, if there is one, as "Cannot VERB OBJECT" with the cause beneath.
func Failed(diags *diag.Diagnostics, verb, object string, err error) bool {
	if err != nil {
		diags.AddError("Cannot "+verb+" "+object, Sentence(err))
	}
	return err != nil
}

// Sentence writes an error for a diagnostic's detail.
func Sentence(err error) string {
	if err == context.Canceled { //nolint:errorlint // A wrapped one explains itself.
		return "Interrupted before it was done. Run the command again to finish."
	}
	text := err.Error()
	first, size := utf8.DecodeRuneInString(text)
	// An ID or an argument's name keeps its case.
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, "_-./") {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if last, _ := utf8.DecodeLastRuneInString(text); last != '.' && last != '\n' {
		text += "."
	}
	return text
}

// Refreshed handles the outcome of the request in Read, and reports whether there is an object
// to map. One that is deleted leaves state; any other failure keeps state as it is.
func Refreshed(ctx context.Context, resp *resource.ReadResponse, object string, err error) bool {
	if err == nil {
		return true
	}
	// State from an older CLI has no identity, and the framework insists on one even now.
	copyIdentity(ctx, resp.State, resp.Identity)
	if deleted, ok := errors.AsType[gone](err); ok {
		WarnOfDoubt(&resp.Diagnostics, object, deleted.Doubt())
		resp.State.RemoveResource(ctx)
	} else if _, ok := errors.AsType[postponed](err); ok {
		resp.Diagnostics.AddWarning("Not refreshed: the provider's settings are not known yet",
			"The plan relies on the stored state of "+object+", and cannot show changes that were made outside Terraform.")
	} else {
		Failed(&resp.Diagnostics, "read", object, err)
	}
	return false
}

// Existing returns the ID of the object that a create clashed with, if that is why it failed.
func Existing(err error) (id string, ok bool) {
	if clash, ok := errors.AsType[exists](err); ok {
		return clash.ExistingID(), true
	}
	return "", false
}

// WarnOfDoubt says that an object is taken as deleted only because unseenID answers 404. A blank
// unseenID means that there is proof. The title is the same for all that went out of sight with it.
func WarnOfDoubt(diags *diag.Diagnostics, object, unseenID string) {
	if unseenID != "" {
		diags.AddWarning(unseenID+" is taken as deleted, without proof", "The server answers 404 for "+unseenID+", so "+object+
			" leaves state, and nothing is deleted or destroyed for it. The server gives the same answer when the token has lost access, "+
			"such as to one project. If nobody deleted it, restore the token's access; if it has left state by then, import it again.")
	}
}
