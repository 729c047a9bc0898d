package review

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// summaryLines keeps a summary within the size of a pull request's comment.
const summaryLines = 200

// report words a preview. It is given no value and no log, so it can show none.
type report struct {
	runner.Preview
	workspace string
}

func (r report) headline() string {
	counts := r.Counts()
	switch status := r.Approval.Status; {
	case status == runner.NoWorkspace:
		return "the workspace does not exist yet, so its first run is not reviewed"
	case status == runner.Failed:
		return "the plan failed"
	case status == runner.Unchanged:
		return "nothing has changed since the last apply"
	case !r.HasChanges:
		return "no changes"
	case len(r.Changes) == 0:
		return "no resource changes, but its outputs or state do"
	default:
		return fmt.Sprintf("%d to add, %d to change, %d to destroy", counts.Additions, counts.Changes, counts.Destructions)
	}
}

// signs are those by which a diff is coloured.
var signs = map[runner.Action]string{runner.Create: "+", runner.Delete: "-", runner.Replace: "-", runner.Update: "!"}

// lines each begin with a sign or a space and a word, so that no address can end a Markdown fence.
func (r report) lines() (lines []string) {
	add := func(sign, word, address string) {
		lines = append(lines, fmt.Sprintf("%1s %-7s %s", sign, word, strings.NewReplacer("\n", " ", "\r", " ").Replace(address)))
	}
	for _, change := range r.Changes {
		add(signs[change.Action], string(change.Action), change.Address)
	}
	for _, address := range r.Drifted {
		add("", "drifted", address)
	}
	return lines
}

func (r report) markdown() string {
	text := fmt.Sprintf("#### `%s`: %s\n", r.workspace, r.headline())
	if lines := r.lines(); len(lines) > 0 {
		if more := len(lines) - summaryLines; more > 0 {
			lines = append(lines[:summaryLines], fmt.Sprintf("  and %d more", more))
		}
		text += "\n```diff\n" + strings.Join(lines, "\n") + "\n```\n"
	}
	if r.URL != "" {
		text += "\n[The whole plan](" + r.URL + ")\n"
	}
	return text
}

// warn names the workspace in the title, since the CLI folds warnings of one title together.
func (r report) warn(failure error, diags *diag.Diagnostics) {
	title := "Plan in " + r.workspace + ": " + r.headline()
	switch {
	case failure != nil:
		diags.AddWarning(title, tfkit.Sentence(failure))
	case r.Approval.Status == runner.NoWorkspace:
		diags.AddWarning(title, "Its approval is null, which sets no limit. If the workspace does exist, check its name, "+
			"its organization, and that the token can see it.")
	case r.HasChanges || len(r.Drifted) > 0:
		// The CLI wraps any line that is not indented.
		diags.AddWarning(title, "  "+strings.Join(append(r.lines(), "", r.URL), "\n  "))
	}
}

func (r report) outcome() Outcome {
	actions := map[string]string{}
	for _, change := range r.Changes {
		actions[change.Address] = strings.TrimPrefix(actions[change.Address]+","+string(change.Action), ",")
	}
	status := r.Approval.Status
	outcome := Outcome{
		Status: types.StringValue(string(status)), Changes: tfkit.StringMap(actions), Drifted: tfkit.StringList(r.Drifted),
		Summary: types.StringValue(r.markdown()), HTMLURL: tfkit.NullIfBlank(r.URL), ContentHash: tfkit.NullIfBlank(r.Approval.Code),
	}
	if status != runner.NoWorkspace {
		outcome.Approval = types.StringValue(r.Approval.String())
	}
	if counts := r.Counts(); status == runner.Planned || status == runner.Unchanged {
		outcome.ResourceAdditions = types.Int64Value(counts.Additions)
		outcome.ResourceChanges = types.Int64Value(counts.Changes)
		outcome.ResourceDestructions = types.Int64Value(counts.Destructions)
	}
	return outcome
}
