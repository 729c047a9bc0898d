package histories

import (
	"fmt"
	"strings"
)

type action string

const (
	apply          action = "apply"
	edit           action = "edit"
	revert         action = "revert"
	changeKey      action = "change the key of"
	changeLabel    action = "change the label of"
	move           action = "move"
	flipLifecycle  action = "flip create_before_destroy of"
	remove         action = "remove"
	addAgain       action = "add again what was removed"
	addSecondRun   action = "add a second run"
	editOutside    action = "edit outside"
	deleteOutside  action = "delete outside"
	destroyOutside action = "destroy outside"
)

// step is one event of a history. A step that finds nothing to act on does nothing, so any part of a history is one.
type step struct {
	Do    action `json:"do"`
	Block string `json:"block,omitempty"`

	// The rest describes an apply.
	Replace string `json:"replace,omitempty"`
	Saved   bool   `json:"saved,omitempty"`
	// Elsewhere applies the saved plan without the notes that planning left in .terraform.
	Elsewhere bool  `json:"elsewhere,omitempty"`
	RunsFail  bool  `json:"runs_fail,omitempty"`
	Fault     fault `json:"fault,omitzero"`
}

// kinds names what a step exercises.
func (s step) kinds() []string {
	kinds := []string{string(s.Do)}
	for _, option := range []struct {
		name string
		set  bool
	}{{"-replace", s.Replace != ""}, {"saved plan", s.Saved}, {"on another machine", s.Elsewhere}, {"runs fail", s.RunsFail}} {
		if option.set {
			kinds = append(kinds, option.name)
		}
	}
	return kinds
}

func (s step) String() string {
	text := strings.Replace(strings.Join(s.kinds(), ", "), "-replace", "-replace="+s.Replace, 1)
	if s.Fault != (fault{}) {
		text += fmt.Sprint(", ", s.Fault)
	}
	return strings.TrimSpace(text + " " + s.Block)
}

func (s step) simpler() (simpler []step) {
	for _, simplify := range []func(*step){
		func(s *step) { s.Fault = fault{} },
		func(s *step) { s.Replace = "" },
		func(s *step) { s.RunsFail = false },
		func(s *step) { s.Saved, s.Elsewhere = false, false },
		func(s *step) { s.Elsewhere = false },
		func(s *step) { s.Fault.Skip = 0 },
		func(s *step) { s.Fault.Skip = max(0, s.Fault.Skip-1) },
	} {
		candidate := s
		if simplify(&candidate); candidate != s {
			simpler = append(simpler, candidate)
		}
	}
	return simpler
}
