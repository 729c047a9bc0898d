package configuration

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type model struct {
	ID             types.String `tfsdk:"id"`
	WorkspaceID    types.String `tfsdk:"workspace_id"`
	SourceDir      types.String `tfsdk:"source_dir"`
	FollowSymlinks types.Bool   `tfsdk:"follow_symlinks"`
	Files          types.Map    `tfsdk:"files"`
	Speculative    types.Bool   `tfsdk:"speculative"`
	Revision       types.String `tfsdk:"revision"`
	ExpectedHash   types.String `tfsdk:"expected_hash"`
	ContentHash    types.String `tfsdk:"content_hash"`
}

func (m model) label() string {
	return tfkit.Label("configuration version", types.StringNull(), m.ID) + " of workspace " + m.WorkspaceID.ValueString()
}

// hasCode is false for an imported version that has not been given its source.
func (m model) hasCode() bool { return !m.SourceDir.IsNull() || !m.Files.IsNull() }

func (m model) code() runner.Code {
	if m.SourceDir.IsNull() {
		return runner.Files(tfkit.StringsByKey(m.Files))
	}
	return runner.Directory(m.SourceDir.ValueString(), m.FollowSymlinks.ValueBool())
}

const followSymlinksDescription = "Upload what a link points to outside `source_dir`, as the CLI does. Otherwise such a link is an error."

var hashPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

func (*versionResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	const replaces = " Changing it replaces the resource."
	resp.Schema = schema.Schema{
		MarkdownDescription: fmt.Sprintf("Uploads code to a workspace and waits until runs can use it. "+
			"It never queues a run; pass its `id` to `hcptf_run`. An upload may hold %d MiB and %d files, unless the server allows less.\n\n"+
			"Destroying it only forgets it, because the API cannot delete a version. One that the server has archived or purged stays in state "+
			"with a warning, so that no run starts by surprise. An imported version is taken to hold the code that it is first given.",
			runner.MaxUploadBytes>>20, runner.MaxUploadFiles),
		Attributes: map[string]schema.Attribute{
			"id":           tfkit.StableString("ID of the configuration version."),
			"workspace_id": tfkit.Replacing(tfkit.RequiredString("ID of the workspace.", tfkit.ID("ws-"))),
			"source_dir": tfkit.OptionalString("Folder to upload. Set exactly one of `source_dir` and `files`. "+
				"Its `.terraformignore` is honoured, and `.git`, `.terraform`, state and saved plans [are left out](../guides/uploads.md). "+
				"It must hold the workspace's `working_directory`. "+
				"Editing a file plans a replacement; touching or re-cloning it does not. Defaults to none."+replaces,
				stringvalidator.LengthAtLeast(1), stringvalidator.ConflictsWith(path.MatchRoot("files"))),
			"follow_symlinks": tfkit.Bool(followSymlinksDescription+replaces, false),
			"files": schema.MapAttribute{
				Optional:            true,
				ElementType:         types.StringType,
				MarkdownDescription: "Files to upload, as content by relative path. They are stored in state. Defaults to none." + replaces,
				Validators:          []validator.Map{mapvalidator.SizeAtLeast(1), mapvalidator.NoNullValues()},
			},
			"speculative": tfkit.Bool("Allow only plan-only runs, and leave the workspace's current code as it is."+replaces, false),
			"revision": tfkit.OptionalString("Any text. Files that another resource writes into `source_dir` are not there to see " +
				"during the plan, so tie this to that resource, such as to its content hash. Defaults to none." + replaces),
			"expected_hash": schema.StringAttribute{
				Optional: true, WriteOnly: true,
				MarkdownDescription: "Refuse to upload code with any other `content_hash`. Take it from `hcptf_source`, and a saved plan " +
					"uploads only the files that it was made from. Changing it plans nothing. Defaults to no check.",
				Validators: []validator.String{tfkit.Rule("be a content_hash: 64 digits and letters from a to f", hashPattern.MatchString)},
			},
			"content_hash": tfkit.StableString("SHA-256 of the names, content, link targets and executable bits that were uploaded. " +
				"It is unknown until applied, so files that change during an apply cannot break the plan."),
		},
	}
}

func (*versionResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema("workspace_id")
}

func (*versionResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	if err := runner.CheckPaths(slices.Collect(maps.Keys(config.Files.Elements()))); err != nil {
		resp.Diagnostics.AddAttributeError(path.Root("files"), "Invalid files", tfkit.Sentence(err))
	}
	if config.FollowSymlinks.ValueBool() && tfkit.IsSet(config.Files) {
		resp.Diagnostics.AddAttributeError(path.Root("follow_symlinks"), "Invalid follow_symlinks",
			"It applies only to source_dir, since files holds no links. Remove it.")
	}
}
