package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/datasource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	defaultTimeout = time.Minute
	pathAdvice     = "Each path starts at the top of the repository, not at the //folder of source, and takes no wildcards."
)

type revisionDataSource struct{ tfkit.DataSource[struct{}] }

var (
	_ datasource.DataSourceWithConfigure      = (*revisionDataSource)(nil)
	_ datasource.DataSourceWithValidateConfig = (*revisionDataSource)(nil)
)

type model struct {
	Source       types.String   `tfsdk:"source"`
	Ref          types.String   `tfsdk:"ref"`
	Paths        types.List     `tfsdk:"paths"`
	Timeouts     timeouts.Value `tfsdk:"timeouts"`
	Commit       types.String   `tfsdk:"commit"`
	PinnedSource types.String   `tfsdk:"pinned_source"`
}

func (*revisionDataSource) Schema(ctx context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Resolves a Git branch or tag to a commit, so that a push plans exactly one run. " +
			"It calls `git` with your own credential helpers and SSH settings. It never prompts, so askpass programs are not used.",
		Attributes: map[string]schema.Attribute{
			"source": schema.StringAttribute{
				Required: true,
				MarkdownDescription: "A Git URL, or a Git source as a `module` block takes it: `git::https://…`, `git::ssh://…`, " +
					"`git@example.com:org/repo.git`, `github.com/org/repo` or `bitbucket.org/org/repo`, " +
					"with an optional `//folder` and `?ref=`.",
			},
			"ref": schema.StringAttribute{
				Optional: true,
				MarkdownDescription: "A branch, a tag, a fuller name such as `tags/v1` or `refs/heads/main`, a commit ID, " +
					"or a step from one, such as `main~1`. Without `paths`, a whole commit ID is returned unchecked. " +
					"Defaults to the `?ref=` of `source`, and then to the default branch.",
				Validators: []validator.String{tfkit.Rule(refExpectation, isRef)},
			},
			"paths": schema.ListAttribute{
				Optional: true, ElementType: types.StringType,
				MarkdownDescription: "Files and folders, from the top of the repository and without wildcards. " +
					"`commit` is then the last one that touched any of them, so other commits start no run. " +
					"Defaults to `[]`, with which every commit counts.",
				Validators: tfkit.ListOf(tfkit.Rule(pathExpectation, isPath)),
			},
			"timeouts": timeoutsAttribute(ctx),
			"commit": tfkit.Result(types.StringType, "ID of the commit. For an annotated tag, that of the commit behind it. "+
				"With `paths`, the last one up to there that touched them."),
			"pinned_source": tfkit.Result(types.StringType, "`source` as a module source of exactly that commit, for `hcptf_module`. "+
				"Passwords, tokens and `sshkey` are left out, so that they reach no plan and rotating one starts no run; give the workspace its own."),
		},
	}
}

func (*revisionDataSource) ValidateConfig(
	ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse,
) {
	if config, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics); ok && tfkit.IsSet(config.Source) {
		config.parse(&resp.Diagnostics)
	}
}

func (m model) parse(diags *diag.Diagnostics) (source, bool) {
	text := m.Source.ValueString()
	parsed, err := parseSource(text)
	switch {
	case err == nil:
	case strings.Contains(text, "@") || strings.Contains(text, "sshkey"):
		// For an error on an attribute, the CLI would print the line with its credentials.
		diags.AddError("Invalid source", tfkit.Sentence(err))
	default:
		diags.AddAttributeError(path.Root("source"), "Invalid source", tfkit.Sentence(err))
	}
	return parsed, err == nil
}

func (*revisionDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	config, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	timeout, diags := config.Timeouts.Read(ctx, defaultTimeout)
	resp.Diagnostics.Append(diags...)
	repository, ok := config.parse(&resp.Diagnostics)
	if !ok || diags.HasError() {
		return
	}

	bounded, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	ref, what := cmp.Or(config.Ref.ValueString(), repository.ref), "the default branch"
	if ref != "" {
		what = fmt.Sprintf("%q", ref)
	}
	what += " of " + repository.public
	found, err := resolve(bounded, repository, ref, tfkit.Strings(config.Paths))
	if errors.Is(err, errUntouched) {
		resp.Diagnostics.AddAttributeError(path.Root("paths"), "Cannot resolve "+what, tfkit.Sentence(err)+" "+pathAdvice)
		return
	}
	if tfkit.Failed(&resp.Diagnostics, "resolve", what, err) {
		return
	}
	if found.passedOver != "" {
		resp.Diagnostics.AddWarning("Ambiguous ref "+what, fmt.Sprintf(
			"It is taken for %q, as in a module block, but %q points to another commit. Write one of the two.",
			found.name, found.passedOver))
	}
	if len(found.absentPaths) > 0 {
		resp.Diagnostics.AddAttributeWarning(path.Root("paths"), "Paths are missing from "+what,
			fmt.Sprintf("There is nothing at %q. %s", found.absentPaths, pathAdvice))
	}
	config.Commit, config.PinnedSource = types.StringValue(found.commit), types.StringValue(repository.pinned(found.commit))
	resp.Diagnostics.Append(resp.State.Set(ctx, &config)...)
}

// timeoutsAttribute adds the description that the library leaves out.
func timeoutsAttribute(ctx context.Context) schema.Attribute {
	attribute, _ := timeouts.AttributesWithOpts(ctx, timeouts.Opts{
		ReadDescription: "How long to wait for git, such as `30s`. Defaults to `1m`.",
	}).(schema.SingleNestedAttribute)
	attribute.MarkdownDescription = "Time limits. Defaults to those of its arguments."
	return attribute
}
