package tfkit

import (
	"cmp"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// SecretArgument is a sensitive argument together with its write-only twin.
type SecretArgument struct {
	Name             string
	Plain, WriteOnly types.String
	Version          types.Int64
}

// AddSecretArgument adds NAME, NAME_wo and NAME_wo_version to a schema's attributes.
func AddSecretArgument(attributes map[string]schema.Attribute, name, description string) {
	attributes[name] = schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: description}
	attributes[name+"_wo"] = schema.StringAttribute{
		Optional: true, Sensitive: true, WriteOnly: true,
		MarkdownDescription: fmt.Sprintf("Like `%[1]s`, but kept out of plans and state. "+
			"It is sent only on create and when `%[1]s_wo_version` changes. Defaults to none.", name),
	}
	attributes[name+"_wo_version"] = schema.Int64Attribute{
		Optional:            true,
		MarkdownDescription: fmt.Sprintf("Required with `%[1]s_wo`. Change it to send `%[1]s_wo` again. Defaults to none.", name),
	}
}

// Value is blank for a write-only secret, except in the configuration.
func (s SecretArgument) Value() string {
	return cmp.Or(s.Plain.ValueString(), s.WriteOnly.ValueString())
}

// MayBeSet is false only if the secret is known to be unset or blank.
func (s SecretArgument) MayBeSet() bool {
	return s.Plain.IsUnknown() || s.Plain.ValueString() != "" || !s.Version.IsNull()
}

// Differs reports whether an update may have to send the secret, or clear it.
func (s SecretArgument) Differs(prior SecretArgument) bool {
	return s.Plain.IsUnknown() || s.Plain.ValueString() != prior.Plain.ValueString() || !s.Version.Equal(prior.Version)
}

// ChangeFrom is called on the configuration. It returns nil if there is nothing to send, and blank if the secret was removed.
func (s SecretArgument) ChangeFrom(prior SecretArgument) *string {
	if !s.Differs(prior) {
		return nil
	}
	return new(s.Value())
}

// Validate never quotes the secret. What is unknown is checked again during apply.
func (s SecretArgument) Validate(diags *diag.Diagnostics) {
	writeOnly, version := s.Name+"_wo", s.Name+"_wo_version"
	refuse := func(name, detail string) { diags.AddAttributeError(path.Root(name), "Invalid "+name, detail) }
	switch {
	case IsSet(s.Plain) && IsSet(s.WriteOnly):
		refuse(writeOnly, fmt.Sprintf("Set %s or %s, not both.", s.Name, writeOnly))
	case IsSet(s.WriteOnly) && s.Version.IsNull():
		refuse(writeOnly, fmt.Sprintf("%s needs %s too, which says when to send it.", writeOnly, version))
	case IsSet(s.Version) && s.WriteOnly.IsNull():
		refuse(version, fmt.Sprintf("%s needs %s too.", version, writeOnly))
	}
}
