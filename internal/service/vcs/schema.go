package vcs

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// applicationLinks connect by a consumer key and an RSA key pair, and need no token.
var applicationLinks = []string{"bitbucket_data_center", "bitbucket_server"}

var serviceProviders = slices.Concat([]string{
	"github", "github_enterprise", "gitlab_hosted", "gitlab_community_edition", "gitlab_enterprise_edition",
	api.AzureDevOpsServer, "ado_services", "bitbucket_hosted",
}, applicationLinks)

const leftAlone = " Changing it disconnects nothing. When unset it is not managed, and the server keeps the one that it has."

func (*clientResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"id":           tfkit.StableString("ID of the connection. Workspaces need `oauth_token_id` instead."),
		"organization": tfkit.OrganizationAttribute(),
		"name": tfkit.Text("Name to show. It need not be unique, but only the name tells two connections to one service apart, " +
			"so give each its own."),
		"service_provider": tfkit.Replacing(tfkit.RequiredString("One of `"+strings.Join(serviceProviders, "`, `")+"`.",
			stringvalidator.OneOf(serviceProviders...))),
		"http_url": baseURL("Home page of the service, such as `https://github.com`."),
		"api_url":  baseURL("Base URL of its API, such as `https://api.github.com`."),
		"rsa_public_key": tfkit.UnmanagedString("Public half of `secret`, for the application link of Bitbucket Data Center or Server.",
			tfkit.NotBlank()),
		"agent_pool_id": tfkit.OptionalString("Pool whose agents forward requests to a service on a private network. Defaults to none.",
			tfkit.IDOrBlank("apool-")),
		"organization_scoped": tfkit.Bool("Let every project use the connection. "+
			"If `false`, only those with an `hcptf_project_oauth_client` may.", true),
		"adopt_existing": tfkit.AdoptExisting("connection of the same name, service provider and URLs, and give it this resource's " +
			"credentials. One without a name is never taken over"),
		"oauth_token_id": tfkit.StableString("ID by which workspaces, policy sets and modules use the connection. Without `oauth_token`, " +
			"it is `\"\"` until someone authorizes the connection in a browser."),
		"callback_url": tfkit.StableString("URL to register with the service, for a connection that uses `key` and `secret`."),
	}
	tfkit.AddSecretArgument(attributes, "oauth_token", "Access token from the service. Creating a connection needs this, or `key` and "+
		"`secret`. The server never shows it, so an outside change goes unnoticed and an import has none."+leftAlone)
	tfkit.AddSecretArgument(attributes, "key", "Client ID or consumer key of an application that is registered with the service."+leftAlone)
	tfkit.AddSecretArgument(attributes, "secret", "That application's secret. For Bitbucket Data Center or Server, "+
		"the private key of the application link."+leftAlone)
	tfkit.AddSecretArgument(attributes, "private_key", "SSH private key with which repositories are cloned. "+
		"Creating an `ado_server` connection needs it; others need it only for Git submodules."+leftAlone)
	resp.Schema = schema.Schema{
		MarkdownDescription: "A connection to a version control service (VCS), such as GitHub or GitLab. Deleting or replacing it " +
			"disconnects the workspaces, policy sets and modules that use it, and the plan names them in a warning.",
		Attributes: attributes,
	}
}

func baseURL(description string) schema.StringAttribute {
	const replaces = "Changing more than a slash at its end replaces the resource."
	attribute := tfkit.RequiredString(description+" "+replaces, tfkit.WebAddress())
	attribute.PlanModifiers = []planmodifier.String{stringplanmodifier.RequiresReplaceIf(
		func(_ context.Context, req planmodifier.StringRequest, resp *stringplanmodifier.RequiresReplaceIfFuncResponse) {
			resp.RequiresReplace = !sameURL(req.PlanValue, req.StateValue)
		}, replaces, replaces)}
	return attribute
}

func sameURL(planned, prior types.String) bool {
	return !planned.IsUnknown() && api.SameBaseURL(planned.ValueString(), prior.ValueString())
}

func (*clientResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}
