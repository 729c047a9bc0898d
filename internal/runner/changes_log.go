package runner

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// addressPattern reads a quoted key whole, so that no key can pass for the words that follow the address.
const addressPattern = `((?:[^\s"]|"(?:[^"\\]|\\.)*")+)`

var (
	plainLine      = regexp.MustCompile(`^  ?# ` + addressPattern + ` (?:\(deposed object \w+\) )?(.+)$`)
	structuredLine = regexp.MustCompile(`^` + addressPattern + `: (Plan to .+|Drift detected .+)$`)
	dataAddress    = regexp.MustCompile(`^(?:module\.[^.\[]+(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])?\.)*data\.`)
	// planEnd proves that the log is a whole plan, in words that are understood here.
	planEnd = regexp.MustCompile(`^(Plan: \d+ to |No changes\.|Changes to Outputs:|This is a refresh-only plan)`)
)

const (
	drift   Action = "drift"
	movedTo string = "has moved to "
)

// actionsByPhrase has the words of Terraform and OpenTofu, in plain and in structured logs.
var actionsByPhrase = map[string]Action{
	"will be created": Create, "Plan to create": Create,
	"will be updated": Update, "Plan to update": Update,
	"will be destroyed": Delete, "Plan to delete": Delete,
	"must be replaced": Replace, "will be replaced": Replace, "is tainted": Replace, "Plan to replace": Replace,
	"will no longer be managed": Forget, "will be removed from": Forget, "Plan to remove": Forget,
	"will be imported": Import, "Plan to import": Import,
	movedTo: Move, "Plan to move": Move,
	"will be invoked": Invoke,
	"has changed":     drift, "has been deleted": drift, "Drift detected (update)": drift, "Drift detected (delete)": drift,
}

func (j *job) planOfLog(ctx context.Context) (Plan, error) {
	phase, err := j.client.Phases().Complete(ctx, j.Plan)
	if err != nil {
		return Plan{}, err
	}
	cursor := logCursor{url: phase.LogURL}
	var lines []logLine
	err = cursor.read(ctx, j.client, true, func(line logLine) {
		// The rest is attribute values, which are most of a large plan.
		if plainLine.MatchString(line.text) || structuredLine.MatchString(line.text) || planEnd.MatchString(line.text) {
			lines = append(lines, line)
		}
	})
	if err != nil {
		return Plan{}, err
	}
	return planOfLines(lines)
}

func planOfLines(lines []logLine) (plan Plan, err error) {
	if !slices.ContainsFunc(lines, func(line logLine) bool { return planEnd.MatchString(line.text) }) {
		return plan, errors.New("it does not hold a whole plan")
	}
	for _, line := range lines {
		pattern := plainLine
		if line.structured {
			pattern = structuredLine
		}
		match := pattern.FindStringSubmatch(line.text)
		if match == nil || dataAddress.MatchString(match[1]) {
			continue
		}
		for phrase, action := range actionsByPhrase {
			switch rest, found := strings.CutPrefix(match[2], phrase); {
			case !found:
			case action == drift:
				plan.Drifted = append(plan.Drifted, match[1])
			case phrase == movedTo:
				plan.Changes = append(plan.Changes, Change{Move, rest})
			default:
				plan.Changes = append(plan.Changes, Change{action, match[1]})
			}
		}
	}
	return plan.sorted(), nil
}
