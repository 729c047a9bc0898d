package naming

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const maxNameLength = 90

var (
	placeholder = regexp.MustCompile(`\{[^{}]+\}`)
	notInName   = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
)

type workspaceNameFunction struct{}

func (workspaceNameFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "workspace_name"
}

func (workspaceNameFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Builds a valid workspace name from a pattern",
		MarkdownDescription: "Fills the `{placeholders}` of a pattern and returns a name of at most 90 letters, digits, `-` and `_`. " +
			"Text that is already such a name is returned as it is. Otherwise other characters become `-`, the text is shortened to fit, " +
			"and eight digits of its SHA-256 are appended, so that different texts keep different names.",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "pattern", MarkdownDescription: "Text with placeholders, such as `{stack}-{component}`."},
			function.MapParameter{
				Name: "values", ElementType: types.StringType, MarkdownDescription: "A value for each placeholder. Others are ignored.",
			},
		},
		Return: function.StringReturn{},
	}
}

func (workspaceNameFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var (
		pattern string
		values  types.Map
	)
	if resp.Error = req.Arguments.Get(ctx, &pattern, &values); resp.Error != nil {
		return
	}
	if !tfkit.FullyKnown(values) {
		resp.Error = resp.Result.Set(ctx, types.StringUnknown())
		return
	}
	text, err := fill(pattern, tfkit.StringsByKey(values))
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, validName(text))
}

func fill(pattern string, values map[string]string) (string, error) {
	if strings.ContainsAny(placeholder.ReplaceAllString(pattern, ""), "{}") {
		return "", fmt.Errorf("%q has a brace that is not part of a {placeholder}", pattern)
	}
	var missing []string
	text := placeholder.ReplaceAllStringFunc(pattern, func(found string) string {
		value, ok := values[strings.Trim(found, "{}")]
		if !ok {
			missing = append(missing, found)
		}
		return value
	})
	switch {
	case len(missing) > 0:
		return "", fmt.Errorf("values has nothing for %s; it holds %q", strings.Join(missing, ", "), slices.Sorted(maps.Keys(values)))
	case text == "":
		return "", errors.New("the name would be empty")
	default:
		return text, nil
	}
}

// validName must never change its answers: that would rename users' workspaces.
func validName(text string) string {
	if len(text) <= maxNameLength && !notInName.MatchString(text) {
		return text
	}
	digest := sha256.Sum256([]byte(text))
	suffix := fmt.Sprintf("-%x", digest[:4])
	stem := strings.Trim(notInName.ReplaceAllString(text, "-"), "-")
	stem = strings.TrimRight(stem[:min(len(stem), maxNameLength-len(suffix))], "-")
	return strings.TrimPrefix(stem+suffix, "-")
}
