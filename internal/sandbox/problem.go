package sandbox

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// problem is an error that the API reports to its client.
type problem struct {
	status                 int
	title, detail, pointer string
	// otfStatus is the status that OTF gives for the same problem, where it differs.
	otfStatus int
}

var (
	errNotFound     = statusProblem(http.StatusNotFound, "")
	errNoRoute      = statusProblem(http.StatusNotFound, "")
	errDenied       = statusProblem(http.StatusNotFound, "").onOTF(http.StatusForbidden)
	errUnauthorized = statusProblem(http.StatusUnauthorized, "")
)

func (p *problem) Error() string { return p.title + ": " + p.detail }

func (p *problem) onOTF(status int) *problem {
	p.otfStatus = status
	return p
}

func statusProblem(status int, detail string) *problem {
	return &problem{status: status, title: strings.ToLower(http.StatusText(status)), detail: detail}
}

func badRequest(detail string) *problem {
	return statusProblem(http.StatusBadRequest, detail).onOTF(http.StatusInternalServerError)
}

func conflict(detail string) *problem { return statusProblem(http.StatusConflict, detail) }

func unprocessable(detail string) *problem {
	return statusProblem(http.StatusUnprocessableEntity, detail).onOTF(http.StatusInternalServerError)
}

func invalid(attribute, detail string) *problem {
	p := unprocessable(detail)
	p.title, p.pointer = "invalid attribute", "/data/attributes/"+attribute
	return p
}

// sentenceName turns "agent-pool-id" into "Agent pool id", as validation messages begin.
func sentenceName(attribute string) string {
	return strings.ToUpper(attribute[:1]) + strings.ReplaceAll(attribute[1:], "-", " ")
}

func taken(attribute string) *problem {
	return invalid(attribute, sentenceName(attribute)+" has already been taken")
}

func tooLong(attribute string, limit int) *problem {
	return invalid(attribute, fmt.Sprintf("%s is too long (maximum is %d characters)", sentenceName(attribute), limit))
}

func (p *problem) reply() *reply {
	type source struct {
		Pointer string `json:"pointer"`
	}
	type entry struct {
		Status json.RawMessage `json:"status"`
		Title  string          `json:"title"`
		Detail string          `json:"detail,omitempty"`
		Source source          `json:"source,omitzero"`
	}
	status := encode(strconv.Itoa(p.status))
	if p.status == http.StatusTooManyRequests {
		// The documented 429 is the one error whose status is a number.
		status = encode(p.status)
	}
	return rawReply(p.status, jsonAPI, encode(map[string][]entry{"errors": {{status, p.title, p.detail, source{p.pointer}}}}))
}
