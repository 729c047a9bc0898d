package notification

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	generic = "generic"
	email   = "email"
)

func (r *notificationResource[M]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"id":         tfkit.StableString("ID of the configuration."),
		r.argument(): tfkit.Replacing(tfkit.RequiredString(r.ownerText, tfkit.ID(r.idPrefix))),
		"name":       tfkit.RequiredString("Name of the configuration.", tfkit.NotBlank()),
		"destination_type": tfkit.Replacing(tfkit.RequiredString("One of `generic`, `slack` and `microsoft-teams`, "+
			"which post to a URL, and `email`.",
			stringvalidator.OneOf(generic, "slack", "microsoft-teams", email))),
		"adopt_existing": tfkit.AdoptExisting("configuration of the same name and type, instead of adding a second"),
		"enabled": tfkit.Bool("Send notifications. While this is on, the server posts a test message to the URL on every change, "+
			"and saves nothing unless it is answered with a 2xx status.", false),
		"triggers":       textSet("Events to report: any of `"+strings.Join(r.triggers, "`, `")+"`.", stringvalidator.OneOf(r.triggers...)),
		"email_user_ids": textSet("IDs of the organization's users to write to, for `email`.", tfkit.ID("user-")),
		"email_addresses": textSet("Other addresses to write to, for `email` on Terraform Enterprise.",
			tfkit.Rule("be an email address", func(text string) bool { return strings.Contains(strings.Trim(text, "@"), "@") })),
		"url": schema.StringAttribute{
			// Computed, because generated configuration leaves out what is sensitive.
			Optional: true, Computed: true, Sensitive: true,
			MarkdownDescription: "HTTP or HTTPS address to post to. Creating any type but `email` needs this or `url_wo`. " +
				"When both are unset on an existing configuration, its URL is not managed.",
		},
		"token": schema.StringAttribute{
			Optional: true, Sensitive: true,
			MarkdownDescription: "Key with which the server signs `generic` requests, in `X-TFE-Notification-Signature`. " +
				"The server never shows it, so an outside change goes unnoticed and an import has none. Removing it clears the key. Defaults to none.",
		},
	}
	for _, name := range []string{"url", "token"} {
		attributes[name+"_wo"] = schema.StringAttribute{
			Optional: true, Sensitive: true, WriteOnly: true,
			MarkdownDescription: fmt.Sprintf("Like `%[1]s`, but kept out of plans and state. "+
				"It is sent only on create and when `%[1]s_wo_version` changes, and an outside change goes unnoticed. Defaults to none.", name),
		}
		attributes[name+"_wo_version"] = schema.Int64Attribute{
			Optional:            true,
			MarkdownDescription: fmt.Sprintf("Required with `%[1]s_wo`. Change it to send `%[1]s_wo` again. Defaults to none.", name),
		}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: r.summary,
		Attributes:          attributes,
	}
}

// textSet is a set of strings that defaults to empty.
func textSet(description string, element validator.String) schema.SetAttribute {
	return schema.SetAttribute{
		Optional: true, Computed: true, ElementType: types.StringType,
		Default:             setdefault.StaticValue(tfkit.StringSet(nil)),
		MarkdownDescription: description + " Defaults to `[]`.",
		Validators:          tfkit.SetOf(element),
	}
}

func (*notificationResource[M]) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}
