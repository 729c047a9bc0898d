package naming

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	svchost "github.com/hashicorp/terraform-svchost"
)

type cloudBlockFunction struct{}

type cloudBlock struct {
	Hostname     string `json:"hostname,omitempty"`
	Organization string `json:"organization,omitempty"`
	Workspaces   struct {
		Name    string `json:"name,omitempty"`
		Project string `json:"project,omitempty"`
		// Tags is a list or a map.
		Tags json.RawMessage `json:"tags,omitempty"`
	} `json:"workspaces"`
}

func (cloudBlockFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "cloud_block"
}

func (cloudBlockFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Writes the backend.tf.json that connects a configuration to a workspace",
		MarkdownDescription: "Returns the JSON of a `backend.tf.json` that holds a `cloud` block. " +
			"Settings that are null or left out are not written, so the CLI's `TF_CLOUD_*` variables can supply them.",
		Parameters: []function.Parameter{function.DynamicParameter{
			Name: "settings",
			MarkdownDescription: "An object with exactly one of `name` and `tags`, and optionally `organization`, " +
				"`hostname` (which OpenTofu requires) and `project`. " +
				"`tags` is a list of tag names or, for a CLI that supports it, a map of key/value tags.",
		}},
		Return: function.StringReturn{},
	}
}

func (cloudBlockFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var argument types.Dynamic
	if resp.Error = req.Arguments.Get(ctx, &argument); resp.Error != nil {
		return
	}
	settings, err := argument.ToTerraformValue(ctx)
	if err == nil && !settings.IsFullyKnown() {
		resp.Error = resp.Result.Set(ctx, types.StringUnknown())
		return
	}
	var block cloudBlock
	if err == nil {
		err = block.read(settings)
	}
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	file, _ := json.MarshalIndent(map[string]map[string]cloudBlock{"terraform": {"cloud": block}}, "", "  ") // Strings always encode.
	resp.Error = resp.Result.Set(ctx, string(file)+"\n")
}

func (b *cloudBlock) read(settings tftypes.Value) error {
	const expected = "an object of organization, hostname, project, and name or tags"
	var given map[string]tftypes.Value
	if settings.As(&given) != nil {
		return errors.New("it must be " + expected)
	}
	texts := map[string]*string{
		"hostname": &b.Hostname, "organization": &b.Organization, "name": &b.Workspaces.Name, "project": &b.Workspaces.Project,
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		var err error
		switch value := given[key]; {
		case key != "tags" && texts[key] == nil:
			return fmt.Errorf("%q is not a setting; it must be %s", key, expected)
		case value.IsNull():
		case key == "tags":
			b.Workspaces.Tags, err = encodeTags(value)
		default:
			if *texts[key], err = plainText(value); err == nil && *texts[key] == "" {
				err = errors.New("must not be blank")
			}
		}
		if err != nil {
			return fmt.Errorf("%s %w", key, err)
		}
	}
	return b.check()
}

func (b *cloudBlock) check() error {
	switch {
	case (b.Workspaces.Name == "") == (b.Workspaces.Tags == nil):
		return errors.New("set exactly one of name and tags")
	case notInName.MatchString(b.Workspaces.Name):
		return fmt.Errorf("name %q must consist of letters, digits, - and _; workspace_name builds one", b.Workspaces.Name)
	case notInName.MatchString(b.Organization):
		return fmt.Errorf("organization %q must consist of letters, digits, - and _", b.Organization)
	case b.Hostname == "":
		return nil
	}
	// The provider accepts these spellings, and the CLI does not.
	host, err := svchost.ForComparison(strings.TrimRight(strings.TrimPrefix(strings.ToLower(b.Hostname), "https://"), "/"))
	if err != nil {
		return fmt.Errorf("hostname %q must be a host with an optional port", b.Hostname)
	}
	b.Hostname = host.ForDisplay()
	return nil
}

// plainText refuses templates because no spelling of one is text to both CLIs. No valid setting holds one.
func plainText(value tftypes.Value) (text string, _ error) {
	if value.IsNull() || value.As(&text) != nil {
		return "", errors.New("must be text")
	}
	if strings.ContainsAny(text, "{}") {
		return "", fmt.Errorf("must not hold braces, as %q does", text)
	}
	return text, nil
}

func encodeTags(tags tftypes.Value) (json.RawMessage, error) {
	var (
		list  []tftypes.Value
		pairs map[string]tftypes.Value
	)
	if tags.As(&list) == nil && len(list) > 0 {
		names := make([]string, len(list))
		for i, element := range list {
			var err error
			if names[i], err = plainText(element); err != nil {
				return nil, err
			}
		}
		return json.Marshal(names)
	}
	if tags.As(&pairs) != nil || len(pairs) == 0 {
		return nil, errors.New("must be a list or a map with at least one tag")
	}
	values := map[string]string{}
	for key, element := range pairs {
		_, err := plainText(tftypes.NewValue(tftypes.String, key))
		if err == nil {
			values[key], err = plainText(element)
		}
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(values)
}
