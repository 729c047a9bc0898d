package jsonapi

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// Problem is an error that the API reports to its client.
type Problem struct {
	Status                 int
	Title, Detail, pointer string
	Kind                   Kind
}

// The problems that are told apart by identity, since a dialect may answer each in its own way.
var (
	ErrNotFound     = StatusProblem(http.StatusNotFound, "")
	ErrNoRoute      = StatusProblem(http.StatusNotFound, "").OfKind(KindNoRoute)
	ErrDenied       = StatusProblem(http.StatusNotFound, "").OfKind(KindDenied)
	ErrUnauthorized = StatusProblem(http.StatusUnauthorized, "")
)

func (p *Problem) Error() string { return p.Title + ": " + p.Detail }

// Kind groups the problems to which a dialect may give another status.
type Kind int

// The kinds of problem. The zero value is for those whose status is the same everywhere.
const (
	KindDenied Kind = iota + 1
	KindBadRequest
	KindInvalid
	KindNameTaken
	KindSelfReference
	KindBadTransition
	KindNoRoute
)

// OfKind sets the kind of a new problem.
func (p *Problem) OfKind(kind Kind) *Problem {
	p.Kind = kind
	return p
}

// StatusProblem is titled by its status.
func StatusProblem(status int, detail string) *Problem {
	return &Problem{Status: status, Title: strings.ToLower(http.StatusText(status)), Detail: detail}
}

// NotEmulated is the 404 for a route that the sandbox lacks.
func NotEmulated(route string) *Problem {
	return StatusProblem(http.StatusNotFound, route+" is not emulated").OfKind(KindNoRoute)
}

// BadRequest is a 400.
func BadRequest(detail string) *Problem {
	return StatusProblem(http.StatusBadRequest, detail).OfKind(KindBadRequest)
}

// Conflict is a 409.
func Conflict(detail string) *Problem { return StatusProblem(http.StatusConflict, detail) }

// Unprocessable is a 422 that blames no attribute.
func Unprocessable(detail string) *Problem {
	return StatusProblem(http.StatusUnprocessableEntity, detail).OfKind(KindInvalid)
}

// Invalid is a 422 that points at an attribute.
func Invalid(attribute, detail string) *Problem {
	p := Unprocessable(detail)
	p.Title, p.pointer = "invalid attribute", "/data/attributes/"+attribute
	return p
}

// SentenceName turns "agent-pool-id" into "Agent pool id", as validation messages begin.
func SentenceName(attribute string) string {
	return strings.ToUpper(attribute[:1]) + strings.ReplaceAll(attribute[1:], "-", " ")
}

// Taken refuses a value that another object has.
func Taken(attribute string) *Problem {
	return Invalid(attribute, SentenceName(attribute)+" has already been taken")
}

// TooLong refuses a value above a limit.
func TooLong(attribute string, limit int) *Problem {
	return Invalid(attribute, fmt.Sprintf("%s is too long (maximum is %d characters)", SentenceName(attribute), limit))
}

// Reply renders the documented error document.
func (p *Problem) Reply() *Reply {
	type source struct {
		Pointer string `json:"pointer"`
	}
	type entry struct {
		Status json.RawMessage `json:"status"`
		Title  string          `json:"title"`
		Detail string          `json:"detail,omitempty"`
		Source source          `json:"source,omitzero"`
	}
	status := Encode(strconv.Itoa(p.Status))
	if p.Status == http.StatusTooManyRequests {
		// The documented 429 is the one error whose status is a number.
		status = Encode(p.Status)
	}
	return RawReply(p.Status, MediaType, Encode(map[string][]entry{"errors": {{status, p.Title, p.Detail, source{p.pointer}}}}))
}

// InvalidInclude refuses an include path.
func InvalidInclude(path string) error {
	return &Problem{
		Status: http.StatusBadRequest, Title: "Invalid include parameter", Detail: fmt.Sprintf("%q is not a valid include parameter", path),
	}
}
