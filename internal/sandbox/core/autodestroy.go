package core

import (
	"regexp"
	"strconv"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

var activityDurationForm = regexp.MustCompile(`^[1-9][0-9]{0,3}[dh]$`)

// autoDestroy is a workspace's schedule. The sandbox reports it, but never starts the destroy run.
type autoDestroy struct {
	at       jsonapi.Timestamp
	duration string
	inherits bool
}

func checkActivityDuration(duration jsonapi.Field[string]) error {
	if duration.Given() && !activityDurationForm.MatchString(duration.Value) {
		return jsonapi.Invalid("auto-destroy-activity-duration",
			"Auto destroy activity duration has an incorrect format, we expect up to 4 numeric digits and 1 unit ('d' or 'h')")
	}
	return nil
}

// deadlineAfter adds a valid activity duration to a time.
func deadlineAfter(start jsonapi.Timestamp, duration string) jsonapi.Timestamp {
	hours, _ := strconv.Atoi(duration[:len(duration)-1])
	if duration[len(duration)-1] == 'd' {
		hours *= 24
	}
	return jsonapi.Timestamp(time.Time(start).Add(time.Duration(hours) * time.Hour))
}

func (w *Workspace) effectiveAutoDestroy() autoDestroy {
	if duration := w.Project.autoDestroyDuration; w.autoDestroy.inherits && duration != "" {
		return autoDestroy{at: deadlineAfter(w.lastActivity, duration), duration: duration, inherits: true}
	}
	return w.autoDestroy
}

func (s *Service) changeAutoDestroy(schedule *autoDestroy, in *workspaceInput) error {
	if err := checkActivityDuration(in.AutoDestroyDuration); err != nil {
		return err
	}
	if in.AutoDestroyDuration.Null && schedule.duration != "" {
		schedule.at = jsonapi.Timestamp{}
	}
	in.AutoDestroyDuration.UpdateOrClear(&schedule.duration)
	if in.AutoDestroyAt.Sent && !in.AutoDestroyDuration.Given() {
		schedule.duration = ""
	}
	if in.AutoDestroyAt.Null {
		schedule.at = jsonapi.Timestamp{}
	} else if in.AutoDestroyAt.Sent {
		at, err := time.Parse(time.RFC3339, in.AutoDestroyAt.Value)
		if err != nil {
			return jsonapi.Invalid("auto-destroy-at", "Auto destroy at must be an RFC 3339 time")
		}
		schedule.at = jsonapi.Timestamp(at)
	}
	if in.AutoDestroyDuration.Given() || schedule.duration != "" && schedule.at.IsZero() {
		schedule.at = deadlineAfter(jsonapi.Now(), schedule.duration)
	}
	setsOwn := in.AutoDestroyAt.Given() || in.AutoDestroyDuration.Given()
	if setsOwn && !s.Quirks.AutoDestroyKeepsInheritance {
		schedule.inherits = false
	}
	if in.AutoDestroyAt.Null && !setsOwn {
		schedule.inherits = true
	}
	in.InheritsAutoDestroy.Update(&schedule.inherits)
	if in.InheritsAutoDestroy.Value && !setsOwn {
		*schedule = autoDestroy{inherits: true}
	}
	return nil
}
