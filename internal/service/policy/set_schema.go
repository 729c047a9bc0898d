package policy

import (
	"context"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	latestTool        = "latest"
	maxUpdatePatterns = 100
)

var toolVersionPattern = regexp.MustCompile(`^(` + latestTool + `|\d+\.\d+\.\d+([-+][\w.+-]+)?)$`)

func (*setResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	patterns := tfkit.TextList("Glob patterns, from the root of `vcs_repo`, for the files whose changes update the set. "+
		"With none, any change beneath `policies_path` does.", tfkit.NotBlank())
	patterns.Validators = append(patterns.Validators, listvalidator.SizeAtMost(maxUpdatePatterns))

	resp.Schema = schema.Schema{
		MarkdownDescription: "A set of policies that checks the runs of some workspaces, or of all. " +
			"Its policies come from one of `policy_ids`, `source_dir` and `vcs_repo`. " +
			"A change between `policy_ids` and either of the others replaces the set, which also loses its parameters and attachments.",
		Attributes: map[string]schema.Attribute{
			"id":           tfkit.StableString("ID of the policy set."),
			"organization": tfkit.OrganizationAttribute(),
			"name":         tfkit.RequiredString("Name, unique in the organization.", tfkit.Name()),
			"description":  tfkit.Text("What the set is for."),
			"kind":         kindAttribute("The language of all its policies."),
			"global": tfkit.Bool("Check every workspace that is not excluded. "+
				"Turning it on detaches the set from its workspaces and projects.", false),
			"workspace_ids": tfkit.UnmanagedSet("All the workspaces that the set is attached to. Others are detached once a plan has shown them, "+
				"so do not use it together with `hcptf_workspace_policy_set`.", tfkit.ID("ws-")),
			"agent_enabled": schema.BoolAttribute{
				Optional: true, Computed: true,
				MarkdownDescription: "Run as a policy evaluation on an agent, instead of as a policy check. " +
					"Defaults to `false` for Sentinel. For OPA it is always `true`.",
			},
			"overridable": tfkit.Bool("Let those who may override policies continue a run that failed them. "+
				"A Sentinel set needs `agent_enabled` for this.", false),
			"policy_tool_version": tfkit.UnmanagedString("Version of OPA or Sentinel, such as `0.61.0`. "+
				"A Sentinel set needs `agent_enabled` for this, and also takes `latest`.",
				tfkit.Rule("be an exact version such as 0.61.0, or latest", toolVersionPattern.MatchString)),
			"policy_ids": tfkit.UnmanagedSet("All the `hcptf_policy` resources in the set, which must be of its `kind`. "+
				"Others are taken out once a plan has shown them.", tfkit.ID("pol-")),

			"vcs_repo":               repositoryAttribute(),
			"policies_path":          tfkit.Text("Folder of `vcs_repo` that holds the policies; blank means its root."),
			"policy_update_patterns": patterns,

			"source_dir": tfkit.OptionalString("Folder to upload, with its `policies.hcl` or `sentinel.hcl`. "+
				"Its `.terraformignore` is honoured, and `.git`, `.terraform`, state and saved plans [are left out](../guides/uploads.md). "+
				"Editing a file uploads a new version in place, and so does the apply after an upload by someone else. "+
				"When unset, uploads are not managed, and the last one stays in force.", stringvalidator.LengthAtLeast(1)),
			"follow_symlinks": tfkit.Bool("Upload what a link points to outside `source_dir`. Otherwise such a link is an error.", false),
			"revision": tfkit.OptionalString("Any text. Changing it makes the apply look at `source_dir` again. Files that another resource " +
				"writes there are not there to see during the plan, so tie this to that resource, such as to its content hash. Defaults to none."),
			"content_hash": schema.StringAttribute{
				Computed: true,
				MarkdownDescription: "SHA-256 of the names, content, link targets and executable bits that were uploaded from `source_dir`. " +
					"It is unknown during any update, so files that change during an apply cannot break the plan.",
			},
			"version_id":     schema.StringAttribute{Computed: true, MarkdownDescription: versionDescription},
			"adopt_existing": tfkit.AdoptExisting("policy set of the same name"),
		},
	}
}

const versionDescription = "ID of the newest version that was uploaded or fetched from the repository, or null."

func (*setResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (*setResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	diags := &resp.Diagnostics
	m, ok := tfkit.Load[setModel](ctx, req.Config, diags)
	if !ok {
		return
	}
	refuseIf(m.Global.ValueBool() && len(m.WorkspaceIDs.Elements()) > 0, diags, "workspace_ids",
		"A global set applies to every workspace. Remove workspace_ids, or set global = false.")

	const oneSource = "A set takes its policies from only one of policy_ids, source_dir and vcs_repo."
	refuseIf(len(m.PolicyIDs.Elements()) > 0 && (tfkit.IsSet(m.SourceDir) || tfkit.IsSet(m.VCSRepo)), diags, "policy_ids", oneSource)
	refuseIf(tfkit.IsSet(m.SourceDir) && tfkit.IsSet(m.VCSRepo), diags, "source_dir", oneSource)
	const needsFolder = "It applies only to a set that has source_dir."
	refuseIf(m.SourceDir.IsNull() && m.FollowSymlinks.ValueBool(), diags, "follow_symlinks", needsFolder)
	refuseIf(m.SourceDir.IsNull() && tfkit.IsSet(m.Revision), diags, "revision", needsFolder)
	validateRepository(m, diags)

	kind := configuredKind(m.Kind)
	refuseIf(kind == api.PolicyKindOPA && m.AgentEnabled.Equal(types.BoolValue(false)), diags, "agent_enabled",
		"An OPA set always runs on an agent. Remove the argument.")
	const needsAgent = "A Sentinel set has this setting only with agent_enabled = true."
	withoutAgent := kind == api.PolicyKindSentinel && !m.AgentEnabled.IsUnknown() && !m.AgentEnabled.ValueBool()
	refuseIf(withoutAgent && m.Overridable.ValueBool(), diags, "overridable", needsAgent)
	refuseIf(withoutAgent && tfkit.IsSet(m.PolicyToolVersion), diags, "policy_tool_version", needsAgent)
}
