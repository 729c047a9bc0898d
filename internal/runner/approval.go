package runner

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Approval is what a preview showed. It guards against change between a review and an apply. It is
// not signed: whoever can edit it can edit the configuration too.
type Approval struct {
	WorkspaceID string        `json:"workspace"`
	Status      PreviewStatus `json:"status"`
	// Code is the code's hash, and VersionID a configuration version that holds it. Either may be blank.
	Code      string `json:"code,omitempty"`
	VersionID string `json:"version,omitempty"`
	// Variables has the workspace's variables by ID. It is nil if they could not be read.
	Variables map[string]reviewedVariable `json:"variables"`
	// Proposed has the meaning of each proposed value by name.
	Proposed map[string]string   `json:"proposed,omitempty"`
	Changes  map[Action][]string `json:"changes,omitempty"`
}

type reviewedVariable struct {
	Key string `json:"key"`
	// Name is that of the Terraform variable which it sets, if any.
	Name  string `json:"name,omitempty"`
	SetID string `json:"set,omitempty"`
	Print string `json:"print"`
}

func (in inputs) reviewed() map[string]reviewedVariable {
	byID := map[string]reviewedVariable{}
	for _, v := range in.variables {
		byID[v.ID] = reviewedVariable{Key: v.Key, Name: terraformName(v), SetID: v.SetID, Print: printOf(v)}
	}
	return byID
}

const approvalPrefix = "hcptf1."

func (a Approval) String() string {
	encoded, _ := json.Marshal(a) // Strings always encode.
	return approvalPrefix + base64.RawURLEncoding.EncodeToString(encoded)
}

// ParseApproval reverses String.
func ParseApproval(text string) (approval Approval, ok bool) {
	rest, found := strings.CutPrefix(text, approvalPrefix)
	encoded, err := base64.RawURLEncoding.DecodeString(rest)
	ok = found && err == nil && json.Unmarshal(encoded, &approval) == nil && approval.WorkspaceID != ""
	return approval, ok
}

// UnapprovedError reports a run that is not the one that was reviewed.
type UnapprovedError struct{ differences []string }

func (e *UnapprovedError) Error() string {
	return "the run differs from approved_plan, so nothing was applied:" + itemize(e.differences) + "\nPlan again, and review the new result"
}

func (j *job) checkApproval(ctx context.Context) error {
	approval := j.request.Approval
	switch {
	case approval == nil:
		return nil
	case approval.WorkspaceID != j.Workspace.ID:
		return &UnapprovedError{[]string{"the reviewed plan is of another workspace, " + approval.WorkspaceID}}
	}
	var all []string
	for _, compare := range []func(context.Context, *Approval) ([]string, error){j.compareCode, j.compareVariables, j.compareChanges} {
		differences, err := compare(ctx, approval)
		if err != nil {
			return fmt.Errorf("approved_plan cannot be checked, so nothing was applied: %w", err)
		}
		all = append(all, differences...)
	}
	if len(all) > 0 {
		return &UnapprovedError{all}
	}
	return nil
}

func (j *job) compareCode(ctx context.Context, approval *Approval) ([]string, error) {
	reviewed := approval.Code
	if j.ConfigurationVersionID == approval.VersionID || reviewed == "" && approval.VersionID == "" {
		return nil, nil
	}
	actual, err := versionIdentity(ctx, j.client, j.ConfigurationVersionID)
	if err == nil && reviewed == "" {
		reviewed, err = versionIdentity(ctx, j.client, approval.VersionID)
	}
	if err != nil || actual == reviewed {
		return nil, err
	}
	return []string{fmt.Sprintf("its code is not what was reviewed: the hash is %s, not %s", codeTag(actual), codeTag(reviewed))}, nil
}

// compareVariables looks before and after the run's creation, which is when the server fixes the values.
func (j *job) compareVariables(ctx context.Context, approval *Approval) ([]string, error) {
	now, err := readInputs(ctx, j.client, j.Workspace)
	if err != nil {
		return nil, err
	}
	var differences []string
	for _, in := range []inputs{j.inputs, now} {
		in, readable, err := in.orOwn(ctx, j.client, j.Workspace.ID)
		switch {
		case err != nil:
			return nil, err
		case readable:
			differences = slices.Concat(differences, j.editedVariables(approval, in), j.unmetProposals(approval, in))
		case approval.Variables != nil:
			return nil, errors.New("the token may not read the workspace's variables")
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(differences))), nil
}

// editedVariables passes over what this apply has written, since the outer plan showed that.
func (j *job) editedVariables(approval *Approval, in inputs) (differences []string) {
	if approval.Variables == nil {
		return nil
	}
	before, after := approval.Variables, in.reviewed()
	both := maps.Clone(before)
	maps.Copy(both, after)
	for id, variable := range both {
		_, overridden := j.request.Variables[variable.Name]
		verb := "edited"
		if before[id].Print == "" {
			verb = "added"
		} else if after[id].Print == "" {
			verb = "removed"
		}
		cameWithItsSet := verb != "edited" && j.client.Variables().WrittenHere(variable.SetID)
		if before[id].Print != after[id].Print && !overridden && !j.client.Variables().WrittenHere(id) && !cameWithItsSet {
			differences = append(differences, fmt.Sprintf("the variable %q was %s after the review", variable.Key, verb))
		}
	}
	return differences
}

func (j *job) unmetProposals(approval *Approval, in inputs) (differences []string) {
	for name, proposed := range approval.Proposed {
		// A secret cannot be compared, so editedVariables has to do for it.
		if actual, known := in.meaning(name, j.request.Variables); known && actual != proposed {
			differences = append(differences, fmt.Sprintf("the variable %q lacks the value that hcptf_plan was given; "+
				"if this apply sets it, make the run depend on that", name))
		}
	}
	return differences
}

func (j *job) compareChanges(ctx context.Context, approval *Approval) ([]string, error) {
	if !j.HasChanges && j.Finished() {
		return nil, nil
	}
	plan, err := j.readPlan(ctx)
	if err != nil {
		return nil, err
	}
	shown := map[Change]bool{}
	for action, addresses := range approval.Changes {
		for _, address := range addresses {
			shown[Change{action, address}] = true
		}
	}
	var differences []string
	if approval.Status != Planned && (j.HasChanges || len(plan.Changes) > 0) {
		differences = append(differences,
			fmt.Sprintf("it has changes, but the status of hcptf_plan was %q, which approves none", approval.Status))
	}
	for _, change := range plan.Changes {
		if !shown[change] {
			differences = append(differences, fmt.Sprintf("it would %s, which was not shown", change))
		}
	}
	return differences, nil
}
