package tfkit

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

var (
	namePattern = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	idPattern   = regexp.MustCompile(`^[A-Za-z]+-[A-Za-z0-9_-]+$`)
)

// rule checks a known string. An unknown one is checked again during apply.
type rule struct {
	expectation string
	holds       func(string) bool
}

// Rule makes a validator. expectation completes "The value must ...". The error quotes the
// value, so this is not for secrets.
func Rule(expectation string, holds func(string) bool) validator.String {
	return rule{expectation, holds}
}

func (r rule) Description(context.Context) string { return "must " + r.expectation }

func (r rule) MarkdownDescription(ctx context.Context) string { return r.Description(ctx) }

func (r rule) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if value := req.ConfigValue; !value.IsNull() && !value.IsUnknown() && !r.holds(value.ValueString()) {
		resp.Diagnostics.AddAttributeError(req.Path, fmt.Sprintf("Invalid %s", req.Path),
			fmt.Sprintf("The value must %s, but it is %s.", r.expectation, value))
	}
}

// Name accepts the names that most objects allow.
func Name() validator.String {
	return Rule("consist of letters, digits, - and _", namePattern.MatchString)
}

// IsID reports whether text looks like an ID that starts with prefix, such as "ws-".
func IsID(prefix, text string) bool {
	return strings.HasPrefix(text, prefix) && idPattern.MatchString(text)
}

// ID accepts an ID that starts with prefix, which may be blank. It catches a name given by mistake.
func ID(prefix string) validator.String {
	return Rule(idExpectation(prefix), func(text string) bool { return IsID(prefix, text) })
}

// IDOrBlank is ID for an argument where "" means the same as unset.
func IDOrBlank(prefix string) validator.String {
	return Rule(idExpectation(prefix), func(text string) bool { return text == "" || IsID(prefix, text) })
}

func idExpectation(prefix string) string {
	if prefix == "" {
		return "be an ID, not a name"
	}
	return fmt.Sprintf("be an ID that starts with %q, not a name", prefix)
}

// ListOf checks each element of a list of strings, and refuses null elements.
func ListOf(validators ...validator.String) []validator.List {
	return []validator.List{listvalidator.NoNullValues(), listvalidator.ValueStringsAre(validators...)}
}

// SetOf checks each element of a set of strings, and refuses null elements.
func SetOf(validators ...validator.String) []validator.Set {
	return []validator.Set{setvalidator.NoNullValues(), setvalidator.ValueStringsAre(validators...)}
}
