package notification

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func refuse(diags *diag.Diagnostics, name, detail string) {
	diags.AddAttributeError(path.Root(name), "Invalid "+name, detail)
}

// ValidateConfig never quotes a URL or a token. What is unknown is checked again during apply.
func (r *notificationResource[M]) ValidateConfig(
	ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse,
) {
	diags := &resp.Diagnostics
	config, ok := r.load(ctx, req.Config, diags)
	if !ok {
		return
	}
	config.url().validate(diags)
	config.token().validate(diags)
	for name, address := range map[string]types.String{"url": config.URL, "url_wo": config.URLWO} {
		if tfkit.IsSet(address) && !isWebURL(address.ValueString()) {
			refuse(diags, name, "The value must be a URL that starts with https:// or http://, with no white space in or around it.")
		}
	}

	if !tfkit.IsSet(config.DestinationType) {
		return
	}
	kind := config.DestinationType.ValueString()
	for name, misplaced := range map[string]bool{
		"url":             kind == email && tfkit.IsSet(config.URL),
		"url_wo":          kind == email && tfkit.IsSet(config.URLWO),
		"token":           kind != generic && config.Token.ValueString() != "",
		"token_wo":        kind != generic && tfkit.IsSet(config.TokenWO),
		"email_addresses": kind != email && len(config.EmailAddresses.Elements()) > 0,
		"email_user_ids":  kind != email && len(config.EmailUserIDs.Elements()) > 0,
	} {
		if misplaced {
			refuse(diags, name, fmt.Sprintf("destination_type = %q has no use for %s. Remove it, or choose another type.", kind, name))
		}
	}
}

func (s secret) validate(diags *diag.Diagnostics) {
	writeOnly, version := s.name+"_wo", s.name+"_wo_version"
	switch {
	case tfkit.IsSet(s.plain) && tfkit.IsSet(s.writeOnly):
		refuse(diags, writeOnly, fmt.Sprintf("Set %s or %s, not both.", s.name, writeOnly))
	case tfkit.IsSet(s.writeOnly) && s.version.IsNull():
		refuse(diags, writeOnly, fmt.Sprintf("%s needs %s too, which says when to send it. After a move from hashicorp/tfe, "+
			"use the number that is in state.", writeOnly, version))
	case tfkit.IsSet(s.version) && s.writeOnly.IsNull():
		refuse(diags, version, fmt.Sprintf("%s needs %s too.", version, writeOnly))
	}
}

func isWebURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") && parsed.Hostname() != "" && !strings.Contains(text, " ")
}

// ModifyPlan plans a url that the configuration leaves unset.
func (r *notificationResource[M]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	r.key().Plan(ctx, r.Client, req, resp)
	if req.Plan.Raw.IsNull() {
		return
	}
	config, ok := r.load(ctx, req.Config, &resp.Diagnostics)
	if !ok || !config.URL.IsNull() {
		return
	}
	at, planned := path.Root("url"), types.StringNull()
	switch {
	case req.State.Raw.IsNull():
		// A replacement is planned as a create too, so this comes before anything is deleted.
		if config.URLWO.IsNull() && tfkit.IsSet(config.DestinationType) && config.DestinationType.ValueString() != email {
			resp.Diagnostics.AddAttributeError(at, "Missing url",
				fmt.Sprintf("Creating a configuration of type %s needs url or url_wo.", config.DestinationType))
		}
	case config.URLWOVersion.IsUnknown():
		planned = types.StringUnknown()
	case config.URLWOVersion.IsNull():
		resp.Diagnostics.Append(req.State.GetAttribute(ctx, at, &planned)...)
	}
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, at, planned)...)
}
