package runtask

import (
	"net/http"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

type runTask struct {
	kernel.Record
	core.Owned
	taskSettings
}

type taskSettings struct {
	name, description, url, category, hmacKey string
	enabled                                   bool
}

type runTasks struct {
	*core.Service
	table kernel.Table[runTask]
	inOrg *kernel.Index[*core.Organization, runTask]
}

func registerTasks(base *core.Service) *kernel.Table[runTask] {
	s := &runTasks{Service: base}
	s.inOrg = kernel.Children(&s.Organizations, &s.table, (*runTask).Organization)

	find := kernel.ByID(&s.table)
	s.Route("GET organizations/{org}/tasks", rights.ManageRunTasks,
		kernel.With(s.FindOrganization, func(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
			return kernel.Paged(c, s.inOrg.Of(org), s.renderRunTask)
		}))
	s.Route("POST organizations/{org}/tasks", rights.ManageRunTasks, kernel.With(s.FindOrganization, s.createRunTask))
	s.Route("GET tasks/{id}", rights.ManageRunTasks, kernel.Show(find, s.renderRunTask))
	s.Route("PATCH tasks/{id}", rights.ManageRunTasks, kernel.With(find, func(c *kernel.Call, t *runTask) (*jsonapi.Reply, error) {
		err := s.changeRunTask(c, t)
		return jsonapi.One(s.renderRunTask(t)), err
	}))
	s.Route("DELETE tasks/{id}", rights.ManageRunTasks, kernel.With(find, s.table.ServeDelete))

	return &s.table
}

func (s *runTasks) createRunTask(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	t := &runTask{Record: kernel.NewRecord("task"), Owned: core.Owned{Org: org}, taskSettings: taskSettings{enabled: true}}
	if err := s.changeRunTask(c, t); err != nil {
		return nil, err
	}
	s.table.Add(t)
	return jsonapi.Created(s.renderRunTask(t)), nil
}

func (s *runTasks) changeRunTask(c *kernel.Call, t *runTask) error {
	data, err := kernel.DecodeOne[struct {
		Name        jsonapi.Field[string] `json:"name"`
		Description jsonapi.Field[string] `json:"description"`
		URL         jsonapi.Field[string] `json:"url"`
		Category    jsonapi.Field[string] `json:"category"`
		HMACKey     jsonapi.Field[string] `json:"hmac-key"`
		Enabled     jsonapi.Field[bool]   `json:"enabled"`
	}](c, "tasks")
	in, next := data.Attributes, t.taskSettings
	in.Name.Update(&next.name)
	in.Description.UpdateOrClear(&next.description)
	in.URL.Update(&next.url)
	in.Category.Update(&next.category)
	in.HMACKey.UpdateOrClear(&next.hmacKey)
	in.Enabled.Update(&next.enabled)
	err = jsonapi.FirstError(err, jsonapi.CheckName(next.name), jsonapi.CheckLength("description", next.description, 300),
		jsonapi.CheckURL(next.url), jsonapi.CheckOneOf("category", next.category, "task"))
	if err != nil {
		return err
	}
	if next.url != t.url {
		hook := kernel.Webhook{
			URL: next.url, SignatureHeader: "X-TFC-Task-Signature", Secret: next.hmacKey,
			Body: []byte(`{"payload_version":1,"access_token":"test-token","stage":"test"}`),
		}
		status := 0
		s.Unlocked(func() { status = s.Deliver(hook) })
		if status != http.StatusOK {
			return jsonapi.Invalid("url", "Url did not answer the test request with 200")
		}
	}
	if err := jsonapi.CheckUnique(s.inOrg.Of(t.Org), t, next.name, func(o *runTask) string { return o.name }); err != nil {
		return err
	}
	t.taskSettings = next
	return nil
}

func (s *runTasks) renderRunTask(t *runTask) jsonapi.Resource {
	return jsonapi.Resource{
		ID: t.ID, Type: "tasks", Links: jsonapi.SelfLink("/tasks/" + t.ID),
		Attributes: jsonapi.Encode(struct {
			Name        string  `json:"name"`
			Description *string `json:"description"`
			URL         string  `json:"url"`
			Category    string  `json:"category"`
			HMACKey     *string `json:"hmac-key"`
			Enabled     bool    `json:"enabled"`
		}{t.name, jsonapi.Nullable(t.description), t.url, t.category, nil, t.enabled}),
		Relationships: s.table.Link(t, jsonapi.Relationships{"organization": jsonapi.ToOne("organizations", t.Org.Name)}),
	}
}
