package jsonapi

import (
	"net/http"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// The content types.
const (
	MediaType   = "application/vnd.api+json"
	PlainJSON   = "application/json"
	PlainText   = "text/plain; charset=utf-8"
	OctetStream = "application/octet-stream"
)

// includedWeight is the cost of an included object, as a share of a listed one.
const includedWeight = 0.2

// Reply is an answer that has not been written yet.
type Reply struct {
	Status      int
	ContentType string
	Header      http.Header
	Body        []byte
	// Weight is how many times the item latency applies.
	Weight float64
	// Denied marks the refusal of a token that lacks a right.
	Denied bool
}

// RawReply answers with a body as it is.
func RawReply(status int, contentType string, body []byte) *Reply {
	return &Reply{Status: status, ContentType: contentType, Body: body}
}

// NoContent answers 204.
func NoContent() *Reply { return &Reply{Status: http.StatusNoContent} }

// One answers 200 with one resource.
func One(data Resource, included ...Resource) *Reply {
	return RawReply(http.StatusOK, MediaType, Encode(struct {
		Data     Resource   `json:"data"`
		Included []Resource `json:"included,omitempty"`
	}{data, distinct(included)}))
}

// Created answers 201 with one resource.
func Created(data Resource, included ...Resource) *Reply {
	r := One(data, included...)
	r.Status = http.StatusCreated
	return r
}

func distinct(resources []Resource) []Resource {
	seen := make(map[identifier]bool, len(resources))
	return lists.Filter(resources, func(r Resource) bool {
		key := identifier{r.ID, r.Type}
		first := !seen[key]
		seen[key] = true
		return first
	})
}

// Pagination places a page within its list.
type Pagination struct {
	CurrentPage int  `json:"current-page"`
	PageSize    int  `json:"page-size"`
	PrevPage    *int `json:"prev-page"`
	NextPage    *int `json:"next-page"`
	TotalPages  *int `json:"total-pages,omitempty"`
	TotalCount  *int `json:"total-count,omitempty"`
}

// ListDocument is the body of a list's reply.
type ListDocument struct {
	Data     []Resource         `json:"data"`
	Included []Resource         `json:"included,omitempty"`
	Links    map[string]*string `json:"links,omitempty"`
	Meta     struct {
		Pagination *Pagination `json:"pagination"`
	} `json:"meta,omitzero"`
}

// Reply renders the list, with each included object once.
func (d *ListDocument) Reply() *Reply {
	d.Included = distinct(d.Included)
	r := RawReply(http.StatusOK, MediaType, Encode(d))
	r.Weight = float64(len(d.Data)) + includedWeight*float64(len(d.Included))
	return r
}

// EmptyList answers a list with no items and no pages.
func EmptyList() *Reply { return (&ListDocument{Data: []Resource{}}).Reply() }

// Unpaged answers a whole list.
func Unpaged[T any](objects []T, render func(T) Resource) *Reply {
	return (&ListDocument{Data: lists.Map(objects, render)}).Reply()
}

// Accepted answers 202.
func Accepted() *Reply { return &Reply{Status: http.StatusAccepted} }
