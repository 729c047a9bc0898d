package configuration

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type sourceDataSource struct{ tfkit.DataSource[struct{}] }

var _ datasource.DataSourceWithConfigure = (*sourceDataSource)(nil)

var _ datasource.DataSource = (*sourceDataSource)(nil)

type sourceModel struct {
	SourceDir      types.String `tfsdk:"source_dir"`
	FollowSymlinks types.Bool   `tfsdk:"follow_symlinks"`
	ContentHash    types.String `tfsdk:"content_hash"`
	Paths          types.List   `tfsdk:"paths"`
}

func (*sourceDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Shows what `hcptf_configuration_version` would upload from a folder, " +
			"and gives the hash for its `expected_hash`. A saved plan keeps that hash, so its apply refuses files that were " +
			"edited since. It sends no request.",
		Attributes: map[string]schema.Attribute{
			"source_dir": schema.StringAttribute{
				Required:            true,
				MarkdownDescription: "Folder to read. It must exist and hold a file.",
				Validators:          []validator.String{stringvalidator.LengthAtLeast(1)},
			},
			"follow_symlinks": schema.BoolAttribute{
				Optional: true, MarkdownDescription: followSymlinksDescription + " Defaults to `false`.",
			},
			"content_hash": tfkit.Result(types.StringType, "SHA-256 of the names, content, link targets and executable bits."),
			"paths": tfkit.Result(tfkit.StringListType,
				"The files and links that would be uploaded, sorted, relative to `source_dir` and with forward slashes."),
		},
	}
}

// ReadsOnlyLocalFiles keeps identical blocks from sharing one read.
func (*sourceDataSource) ReadsOnlyLocalFiles() {}

func (*sourceDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	config, ok := tfkit.Load[sourceModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	contents, err := runner.Directory(config.SourceDir.ValueString(), config.FollowSymlinks.ValueBool()).Contents(ctx)
	if err != nil {
		detail := tfkit.Sentence(err)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, runner.ErrNoFiles) {
			detail += " Check the path and .terraformignore. If a resource writes the files, add it to depends_on."
		}
		resp.Diagnostics.AddAttributeError(path.Root("source_dir"), "Cannot read the folder "+config.SourceDir.String(), detail)
		return
	}
	warnOfContents(&resp.Diagnostics, config.SourceDir, contents)
	for i, name := range contents.Paths {
		// A file's name may be any bytes, but Terraform's strings are UTF-8.
		contents.Paths[i] = strings.ToValidUTF8(name, "\uFFFD")
	}
	config.ContentHash, config.Paths = types.StringValue(contents.Hash), tfkit.StringList(contents.Paths)
	resp.Diagnostics.Append(resp.State.Set(ctx, &config)...)
}

// warnOfContents names the folder in the title, because the CLI folds warnings of one title together.
func warnOfContents(diags *diag.Diagnostics, dir types.String, contents runner.Contents) {
	if len(contents.Warnings) > 0 {
		diags.AddAttributeWarning(path.Root("source_dir"),
			"Check what is uploaded from "+dir.String(), strings.Join(contents.Warnings, "\n\n"))
	}
}
