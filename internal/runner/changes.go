package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// Action is what a plan does to an object. Approvals store these words.
type Action string

// The actions.
const (
	Delete  Action = "delete"
	Replace Action = "replace"
	Forget  Action = "forget"
	Update  Action = "update"
	Create  Action = "create"
	Import  Action = "import"
	Move    Action = "move"
	Invoke  Action = "invoke"
)

var gravestFirst = []Action{Delete, Replace, Forget, Update, Create, Invoke, Import, Move}

// Change is one line of a plan. An address has two when a deposed object of it is deleted.
type Change struct {
	Action  Action
	Address string
}

func (c Change) String() string { return string(c.Action) + " " + c.Address }

// Plan is what a run's plan says, without any value.
type Plan struct {
	// Changes has the gravest first.
	Changes []Change
	// Drifted are the addresses of the objects that were changed outside Terraform.
	Drifted []string
}

// Counts counts as the CLI does: a replacement both adds and destroys.
func (p Plan) Counts() api.Counts {
	count := func(actions ...Action) int64 { return int64(len(p.only(actions...))) }
	return api.Counts{Additions: count(Create, Replace), Changes: count(Update), Destructions: count(Delete, Replace)}
}

func (p Plan) only(actions ...Action) []Change {
	return slices.DeleteFunc(slices.Clone(p.Changes), func(c Change) bool { return !slices.Contains(actions, c.Action) })
}

func (p Plan) sorted() Plan {
	slices.SortFunc(p.Changes, func(a, b Change) int {
		return cmp.Or(slices.Index(gravestFirst, a.Action)-slices.Index(gravestFirst, b.Action), cmp.Compare(a.Address, b.Address))
	})
	p.Drifted = slices.Compact(slices.Sorted(slices.Values(p.Drifted)))
	return p
}

// readPlan takes the first source that the token may read and that names as much as the server counted.
func (j *job) readPlan(ctx context.Context) (Plan, error) {
	fromJSON := func(read func(context.Context, api.Phase) (api.JSONPlan, error)) func() (Plan, error) {
		return func() (Plan, error) {
			document, err := read(ctx, j.Plan)
			return PlanOfJSON(document), err
		}
	}
	var counted api.Counts
	if j.count(ctx) == nil {
		counted = *j.Counts
	}
	var failures []string
	for _, source := range []struct {
		name string
		read func() (Plan, error)
	}{
		{"the redacted plan", fromJSON(j.client.Phases().RedactedPlanJSON)},
		{"the JSON plan", func() (Plan, error) {
			if err := j.client.CheckRight(j.Workspace, api.Administer); err != nil {
				return Plan{}, err
			}
			return fromJSON(j.client.Phases().PlanJSON)()
		}},
		{"the log", func() (Plan, error) { return j.planOfLog(ctx) }},
	} {
		plan, err := source.read()
		named := plan.Counts()
		switch {
		case err != nil:
			reason, _, _ := strings.Cut(err.Error(), "\n")
			failures = append(failures, source.name+": "+reason)
		case named.Additions < counted.Additions || named.Changes < counted.Changes || named.Destructions < counted.Destructions:
			failures = append(failures, source.name+" names fewer changes than the server counted")
		default:
			return plan, nil
		}
	}
	return Plan{}, fmt.Errorf("the changes of run %s cannot be read:%s", j.ID, itemize(failures))
}

// PlanOfJSON leaves out data sources, which change nothing.
func PlanOfJSON(document api.JSONPlan) (plan Plan) {
	for _, resource := range document.ResourceChanges {
		if action := actionOf(resource); action != "" {
			plan.Changes = append(plan.Changes, Change{action, resource.Address})
		}
	}
	for _, invocation := range document.ActionInvocations {
		plan.Changes = append(plan.Changes, Change{Invoke, invocation.Address})
	}
	for _, resource := range document.ResourceDrift {
		if action := actionOf(resource); action != "" && action != Move {
			plan.Drifted = append(plan.Drifted, resource.Address)
		}
	}
	return plan.sorted()
}

func actionOf(resource api.ResourceChange) Action {
	actions := resource.Change.Actions
	switch {
	case resource.Mode == "data" || len(actions) == 0 || actions[0] == "read":
		return ""
	case len(actions) > 1:
		return Replace
	case actions[0] != "no-op":
		return Action(actions[0]) // One that a later Terraform adds is shown by its own name.
	case resource.Change.Importing != nil:
		return Import
	case resource.PreviousAddress != "" && resource.PreviousAddress != resource.Address:
		return Move
	default:
		return ""
	}
}

const maxItems = 50

// itemize makes an indented list to follow a colon.
func itemize[T string | Change](items []T) string {
	var text strings.Builder
	text.WriteString("\n")
	for _, item := range items[:min(len(items), maxItems)] {
		fmt.Fprintf(&text, "\n  %s", item)
	}
	if len(items) > maxItems {
		fmt.Fprintf(&text, "\n  and %d more", len(items)-maxItems)
	}
	return text.String() + "\n"
}
