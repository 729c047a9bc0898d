package runner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// Mode is what a run does.
type Mode string

// The modes.
const (
	ModeApply   Mode = "apply"
	ModePlan    Mode = "plan"
	ModeRefresh Mode = "refresh"
	ModeDestroy Mode = "destroy"
)

// ModeOf tells the mode of an existing run.
func ModeOf(run api.Run) Mode {
	switch {
	case run.PlanOnly:
		return ModePlan
	case run.Destroy:
		return ModeDestroy
	case run.RefreshOnly:
		return ModeRefresh
	default:
		return ModeApply
	}
}

// WhenBlocked is what to do about a run ahead that waits for a person, or about a manual lock.
type WhenBlocked string

// The choices. Blank means BlockedFail.
const (
	BlockedFail    WhenBlocked = "fail"
	BlockedWait    WhenBlocked = "wait"
	BlockedDiscard WhenBlocked = "discard"
)

// Behaviour is how a run is attended. The zero value waits for it and confirms it.
type Behaviour struct {
	Message string
	// Detach returns as soon as the run is queued.
	Detach          bool
	ManualConfirm   bool
	WhenBlocked     WhenBlocked
	MaxDestructions *int64
	// Approval, if set, is all that the run may do.
	Approval *Approval
	// Retries is how many more runs may follow one that errors.
	Retries int64
}

// Unsafe returns the argument that cannot be honoured without waiting and why, or a nil error.
func (b Behaviour) Unsafe(mode Mode) (argument string, err error) {
	switch {
	case !b.Detach:
		return "", nil
	case b.MaxDestructions != nil:
		return "max_resource_destructions", errors.New("max_resource_destructions needs wait = true, since the plan must be checked " +
			"before it is applied")
	case b.Approval != nil:
		return "approved_plan", errors.New("approved_plan needs wait = true, since the plan must be checked before it is applied")
	case b.Retries > 0:
		return "retries", errors.New("retries needs wait = true, since a failure must be seen to be retried")
	case mode == ModeRefresh && !b.ManualConfirm:
		return "wait", errors.New(`a refresh needs wait = true or confirm = "manual": ` +
			"some servers ignore refresh-only, and would change resources unchecked")
	default:
		return "", nil
	}
}

// Request describes one run.
type Request struct {
	Behaviour

	WorkspaceID string
	// Mode defaults to ModeApply.
	Mode Mode
	// ConfigurationVersionID defaults to the workspace's current code.
	ConfigurationVersionID string
	// Upload, if set, supplies the configuration version instead. It is not called when there is a
	// run to resume, so Keys must then stand for the code.
	Upload func(context.Context) (configurationVersionID string, err error)
	// Keys are whatever else tells this run from others, such as a revision. Only their hash is sent.
	Keys map[string]string

	// ModuleNames are those that a generated module block has had, for a preview of the next name.
	ModuleNames []string

	TerraformVersion string
	// Variables are HCL literals by name; see Literal.
	Variables                 map[string]string
	TargetAddrs, ReplaceAddrs []string
	AllowEmptyApply           bool

	// Recorded is true when state will hold the run. One that ended out of sight is then taken up too,
	// unless it is older than a MaxAge that is set.
	Recorded bool
	MaxAge   time.Duration
	// Replaces are the runs whose records this apply has given up, the likeliest predecessor last.
	Replaces []string
	// ResumeID names a run of the same Mark whose end was never seen, for a server that keeps no messages.
	ResumeID string
	// Progress, if set, is given each change of status and each line of the logs.
	Progress func(line string)
}

func (r Request) mode() Mode { return cmp.Or(r.Mode, ModeApply) }

// work is the part of the options that decides what the run does.
func (r Request) work() api.RunOptions {
	options := api.RunOptions{
		PlanOnly: r.Mode == ModePlan, RefreshOnly: r.Mode == ModeRefresh, Destroy: r.Mode == ModeDestroy,
		AllowEmptyApply: r.AllowEmptyApply, TerraformVersion: r.TerraformVersion,
		TargetAddrs: r.TargetAddrs, ReplaceAddrs: r.ReplaceAddrs,
	}
	for _, name := range slices.Sorted(maps.Keys(r.Variables)) {
		options.Variables = append(options.Variables, api.RunVariable{Key: name, Value: r.Variables[name]})
	}
	return options
}

// Mark ends the run's message, so that a later process can tell the run for its own.
func (r Request) Mark() string {
	identity, _ := json.Marshal(struct { // Strings and booleans always encode.
		Workspace, Code string
		Keys            map[string]string `json:",omitempty"`
		Work            api.RunOptions
	}{r.WorkspaceID, r.ConfigurationVersionID, r.Keys, r.work()})
	return fmt.Sprintf("[hcptf:%.8x]", sha256.Sum256(identity))
}

func (r Request) options(o origin) api.RunOptions {
	options := r.work()
	options.Message = cmp.Or(strings.TrimSpace(r.Message), "Queued by terraform-provider-hcptf") + " " + o.String()
	// Only when nobody stays to confirm it.
	options.AutoApply = r.Detach && !r.ManualConfirm && r.mode() == ModeApply
	return options
}

// ignoredByServer names what the server's run lacks of the request, or is blank.
func (r Request) ignoredByServer(run api.Run) string {
	isExact := r.TerraformVersion != "" && r.TerraformVersion[0] >= '0' && r.TerraformVersion[0] <= '9'
	switch {
	case ModeOf(run) != r.mode():
		return fmt.Sprintf("its type is %q instead of %q", ModeOf(run), r.mode())
	case !sameSet(run.TargetAddrs, r.TargetAddrs):
		return "it lacks target_addrs"
	case !sameSet(run.ReplaceAddrs, r.ReplaceAddrs):
		return "it lacks replace_addrs"
	case run.Variables != nil && len(run.Variables) < len(r.Variables):
		return "it lacks variables"
	case isExact && run.TerraformVersion != "" && run.TerraformVersion != r.TerraformVersion:
		return fmt.Sprintf("its terraform_version is %s instead of %s", run.TerraformVersion, r.TerraformVersion)
	case run.AutoApply && !run.PlanOnly && (r.ManualConfirm || r.MaxDestructions != nil || r.Approval != nil) && !run.Finished():
		return "it would apply without confirmation"
	case r.AllowEmptyApply && run.Status == "planned_and_finished":
		return "it ended without the apply that allow_empty_apply asks for"
	default:
		return ""
	}
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b))))
}
