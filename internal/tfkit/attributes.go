package tfkit

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/boolplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// The constructors here keep an attribute's behaviour and the sentence that documents it together.

const (
	replaces  = " Changing it replaces the resource."
	unmanaged = " When unset it is not managed, and shows the server's value."
)

// StableString is a computed string that no update changes, such as an ID.
func StableString(description string) schema.StringAttribute {
	return schema.StringAttribute{
		Computed:            true,
		MarkdownDescription: description,
		PlanModifiers:       []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
	}
}

// RequiredString is a required argument that is updated in place.
func RequiredString(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{Required: true, MarkdownDescription: description, Validators: validators}
}

// OptionalString is an argument that is null when unset; the description says what that means.
func OptionalString(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: validators}
}

// Replacing makes a change of the argument, or a value that is unknown, replace the resource.
func Replacing(attribute schema.StringAttribute) schema.StringAttribute {
	attribute.MarkdownDescription += replaces
	attribute.PlanModifiers = append(attribute.PlanModifiers, stringplanmodifier.RequiresReplace())
	return attribute
}

// Text is an argument that defaults to blank, so that unset and "" are one value after an import too.
func Text(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{
		Optional: true, Computed: true,
		Default:             stringdefault.StaticString(""),
		MarkdownDescription: description + " Defaults to `\"\"`.",
		Validators:          validators,
	}
}

// Choice is one of the given words, by default the first.
func Choice(description string, choices ...string) schema.StringAttribute {
	return schema.StringAttribute{
		Optional: true, Computed: true,
		Default:             stringdefault.StaticString(choices[0]),
		MarkdownDescription: fmt.Sprintf("%s One of `%s`. Defaults to `%s`.", description, strings.Join(choices, "`, `"), choices[0]),
		Validators:          []validator.String{stringvalidator.OneOf(choices...)},
	}
}

// Bool is a switch with a default.
func Bool(description string, byDefault bool) schema.BoolAttribute {
	return schema.BoolAttribute{
		Optional: true, Computed: true,
		Default:             booldefault.StaticBool(byDefault),
		MarkdownDescription: fmt.Sprintf("%s Defaults to `%t`.", description, byDefault),
	}
}

// TextList is a list of strings that defaults to empty.
func TextList(description string, validators ...validator.String) schema.ListAttribute {
	return schema.ListAttribute{
		Optional: true, Computed: true,
		ElementType:         types.StringType,
		Default:             listdefault.StaticValue(StringList(nil)),
		MarkdownDescription: description + " Defaults to `[]`.",
		Validators:          ListOf(validators...),
	}
}

// UnmanagedString is an argument that is left alone on the server while it is unset.
func UnmanagedString(description string, validators ...validator.String) schema.StringAttribute {
	attribute := StableString(description + unmanaged)
	attribute.Optional, attribute.Validators = true, validators
	return attribute
}

// UnmanagedBool is UnmanagedString for a switch.
func UnmanagedBool(description string) schema.BoolAttribute {
	return schema.BoolAttribute{
		Optional: true, Computed: true,
		MarkdownDescription: description + unmanaged,
		PlanModifiers:       []planmodifier.Bool{boolplanmodifier.UseStateForUnknown()},
	}
}

// UnmanagedSet is UnmanagedString for a set of strings.
func UnmanagedSet(description string, validators ...validator.String) schema.SetAttribute {
	return schema.SetAttribute{
		Optional: true, Computed: true,
		ElementType:         types.StringType,
		MarkdownDescription: description + unmanaged,
		PlanModifiers:       []planmodifier.Set{setplanmodifier.UseStateForUnknown()},
		Validators:          SetOf(validators...),
	}
}

// UnmanagedMap is UnmanagedString for a map of strings.
func UnmanagedMap(description string, validators ...validator.Map) schema.MapAttribute {
	return schema.MapAttribute{
		Optional: true, Computed: true,
		ElementType:         types.StringType,
		MarkdownDescription: description + unmanaged,
		PlanModifiers:       []planmodifier.Map{mapplanmodifier.UseStateForUnknown()},
		Validators:          validators,
	}
}
