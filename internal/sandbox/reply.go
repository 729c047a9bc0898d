package sandbox

import (
	"encoding/json"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	jsonAPI     = "application/vnd.api+json"
	plainJSON   = "application/json"
	plainText   = "text/plain; charset=utf-8"
	octetStream = "application/octet-stream"

	defaultPageSize = 20
	maxPageSize     = 100
	includedWeight  = 0.2
)

type reply struct {
	status      int
	contentType string
	header      http.Header
	body        []byte
	// weight is how many times the item latency applies.
	weight float64
}

type (
	links         map[string]string
	relationships map[string]relationship
)

type resource struct {
	ID            string          `json:"id"`
	Type          string          `json:"type"`
	Attributes    json.RawMessage `json:"attributes"`
	Relationships relationships   `json:"relationships,omitempty"`
	Links         links           `json:"links,omitempty"`
}

type relationship struct {
	Data  json.RawMessage `json:"data,omitempty"`
	Links links           `json:"links,omitempty"`
}

type identifier struct {
	ID   string `json:"id"`
	Type string `json:"type"`
}

// encode marshals a value of the sandbox's own making, which cannot fail.
func encode[T any](value T) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// toOne is a relationship to one object, or to none when id is empty.
func toOne(kind, id string) relationship {
	if id == "" {
		return relationship{Data: json.RawMessage("null")}
	}
	return relationship{Data: encode(identifier{id, kind})}
}

func toMany[T interface{ key() string }](kind string, objects []T) relationship {
	return relationship{Data: encode(mapped(objects, func(o T) identifier { return identifier{o.key(), kind} }))}
}

func related(path string) relationship {
	return relationship{Links: links{"related": apiPrefix + path}}
}

func selfLink(path string) links { return links{"self": apiPrefix + path} }

// granted renders a permissions object in which every named permission is held.
func granted(names string) json.RawMessage {
	permissions := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		permissions["can-"+name] = true
	}
	return encode(permissions)
}

// timestamp renders in the API's own format, and as null when zero.
type timestamp time.Time

func now() timestamp { return timestamp(time.Now()) }

func (t timestamp) IsZero() bool { return time.Time(t).IsZero() }

func (t timestamp) MarshalJSON() ([]byte, error) {
	if t.IsZero() {
		return []byte("null"), nil
	}
	return []byte(time.Time(t).UTC().Format(`"2006-01-02T15:04:05.000Z"`)), nil
}

// nullable renders an empty string as null.
func nullable(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}

func rawReply(status int, contentType string, body []byte) *reply {
	return &reply{status: status, contentType: contentType, body: body}
}

func noContent() *reply { return &reply{status: http.StatusNoContent} }

func one(data resource, included ...resource) *reply {
	return rawReply(http.StatusOK, jsonAPI, encode(struct {
		Data     resource   `json:"data"`
		Included []resource `json:"included,omitempty"`
	}{data, distinct(included)}))
}

func created(data resource, included ...resource) *reply {
	r := one(data, included...)
	r.status = http.StatusCreated
	return r
}

func distinct(resources []resource) []resource {
	seen := make(map[identifier]bool, len(resources))
	return filtered(resources, func(r resource) bool {
		key := identifier{r.ID, r.Type}
		first := !seen[key]
		seen[key] = true
		return first
	})
}

type pagination struct {
	CurrentPage int  `json:"current-page"`
	PageSize    int  `json:"page-size"`
	PrevPage    *int `json:"prev-page"`
	NextPage    *int `json:"next-page"`
	TotalPages  *int `json:"total-pages,omitempty"`
	TotalCount  *int `json:"total-count,omitempty"`
}

type listDocument struct {
	Data     []resource         `json:"data"`
	Included []resource         `json:"included,omitempty"`
	Links    map[string]*string `json:"links,omitempty"`
	Meta     struct {
		Pagination *pagination `json:"pagination"`
	} `json:"meta,omitzero"`
}

func (d *listDocument) reply() *reply {
	d.Included = distinct(d.Included)
	r := rawReply(http.StatusOK, jsonAPI, encode(d))
	r.weight = float64(len(d.Data)) + includedWeight*float64(len(d.Included))
	return r
}

func emptyList() *reply { return (&listDocument{Data: []resource{}}).reply() }

func unpaged[T any](objects []T, render func(T) resource) *reply {
	return (&listDocument{Data: mapped(objects, render)}).reply()
}

func paged[T any](c *call, objects []T, render func(T) resource) (*reply, error) {
	page, doc, err := paginate(c, objects)
	if err != nil {
		return nil, err
	}
	doc.Data = mapped(page, render)
	return doc.reply(), nil
}

// pagedExceptOnOTF serves the lists that OTF returns whole.
func pagedExceptOnOTF[T any](c *call, objects []T, render func(T) resource) (*reply, error) {
	if c.quirks.OTF {
		return unpaged(objects, render), nil
	}
	return paged(c, objects, render)
}

// paginate cuts out the requested page and starts its document.
func paginate[T any](c *call, objects []T) ([]T, *listDocument, error) {
	number, numberErr := c.pageParameter("page[number]", 1)
	size, sizeErr := c.pageParameter("page[size]", defaultPageSize)
	if err := firstError(numberErr, sizeErr); err != nil {
		return nil, nil, err
	}
	if size > maxPageSize && c.quirks.RefuseOversizePage {
		return nil, nil, badRequest("page[size] cannot exceed 100")
	}
	size = min(size, maxPageSize)
	total := len(objects)
	pages := max((total+size-1)/size, 1)
	meta := &pagination{CurrentPage: number, PageSize: size, TotalPages: &pages, TotalCount: &total}
	if number > 1 {
		meta.PrevPage = new(number - 1)
	}
	if number < pages {
		meta.NextPage = new(number + 1)
	}
	doc := &listDocument{}
	doc.Meta.Pagination = meta
	if !c.quirks.OTF {
		doc.Links = map[string]*string{}
		for name, page := range map[string]*int{"self": &number, "first": new(1), "prev": meta.PrevPage, "next": meta.NextPage, "last": &pages} {
			doc.Links[name] = c.pageURL(page, size)
		}
	}
	start := min(min(number-1, pages)*size, total)
	return objects[start:min(start+size, total)], doc, nil
}

func (c *call) pageParameter(name string, fallback int) (int, error) {
	if !c.query.Has(name) {
		return fallback, nil
	}
	value, err := strconv.Atoi(c.query.Get(name))
	if err != nil || value < 1 {
		return 0, badRequest(name + " must be a positive integer")
	}
	return value, nil
}

func (c *call) pageURL(number *int, size int) *string {
	if number == nil {
		return nil
	}
	query := maps.Clone(c.query)
	query.Set("page[number]", strconv.Itoa(*number))
	query.Set("page[size]", strconv.Itoa(size))
	return new("https://" + c.Host + c.URL.Path + "?" + query.Encode())
}
