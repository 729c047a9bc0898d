package sandbox

import (
	"regexp"
	"strconv"
	"time"
)

var activityDurationForm = regexp.MustCompile(`^[1-9][0-9]{0,3}[dh]$`)

// autoDestroy is a workspace's schedule. The sandbox reports it, but never starts the destroy run.
type autoDestroy struct {
	at       timestamp
	duration string
	inherits bool
}

func checkActivityDuration(duration field[string]) error {
	if duration.given() && !activityDurationForm.MatchString(duration.value) {
		return invalid("auto-destroy-activity-duration", "Auto destroy activity duration must be 1 to 4 digits, above zero, followed by d or h")
	}
	return nil
}

// deadlineAfter adds a valid activity duration to a time.
func deadlineAfter(start timestamp, duration string) timestamp {
	hours, _ := strconv.Atoi(duration[:len(duration)-1])
	if duration[len(duration)-1] == 'd' {
		hours *= 24
	}
	return timestamp(time.Time(start).Add(time.Duration(hours) * time.Hour))
}

func (w *workspace) effectiveAutoDestroy() autoDestroy {
	if duration := w.project.autoDestroyDuration; w.autoDestroy.inherits && duration != "" {
		return autoDestroy{at: deadlineAfter(w.lastActivity, duration), duration: duration, inherits: true}
	}
	return w.autoDestroy
}

func (s *Server) changeAutoDestroy(schedule *autoDestroy, in *workspaceInput) error {
	if err := checkActivityDuration(in.AutoDestroyDuration); err != nil {
		return err
	}
	if in.AutoDestroyDuration.null && schedule.duration != "" {
		schedule.at = timestamp{}
	}
	in.AutoDestroyDuration.updateOrClear(&schedule.duration)
	if in.AutoDestroyAt.sent && !in.AutoDestroyDuration.given() {
		schedule.duration = ""
	}
	if in.AutoDestroyAt.null {
		schedule.at = timestamp{}
	} else if in.AutoDestroyAt.sent {
		at, err := time.Parse(time.RFC3339, in.AutoDestroyAt.value)
		if err != nil {
			return invalid("auto-destroy-at", "Auto destroy at must be an RFC 3339 time")
		}
		schedule.at = timestamp(at)
	}
	if in.AutoDestroyDuration.given() || schedule.duration != "" && schedule.at.IsZero() {
		schedule.at = deadlineAfter(now(), schedule.duration)
	}
	setsOwn := in.AutoDestroyAt.given() || in.AutoDestroyDuration.given()
	if setsOwn && !s.quirks.AutoDestroyKeepsInheritance {
		schedule.inherits = false
	}
	if in.AutoDestroyAt.null && !setsOwn {
		schedule.inherits = true
	}
	in.InheritsAutoDestroy.update(&schedule.inherits)
	if in.InheritsAutoDestroy.value && !setsOwn {
		*schedule = autoDestroy{inherits: true}
	}
	return nil
}
