// Package comment serves the comments of runs.
package comment

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

type comment struct {
	kernel.Record
	run  *core.Run
	body string
}

type comments struct {
	*core.Service
	table kernel.Table[comment]
	onRun *kernel.Index[*core.Run, comment]
}

// Register adds the comments of runs.
func Register(base *core.Service) {
	s := &comments{Service: base}
	s.onRun = kernel.Children(&s.Runs, &s.table, func(c *comment) *core.Run { return c.run })
	s.ProvideComments(func(r *core.Run, body string) { s.add(r, body) })

	s.Route("GET runs/{id}/comments", rights.ReadRuns,
		kernel.With(kernel.ByID(&s.Runs), func(c *kernel.Call, r *core.Run) (*jsonapi.Reply, error) {
			return kernel.Paged(c, s.onRun.Of(r), renderComment)
		}))
	s.Route("POST runs/{id}/comments", rights.QueuePlans,
		kernel.With(kernel.ByID(&s.Runs), func(c *kernel.Call, r *core.Run) (*jsonapi.Reply, error) {
			data, err := kernel.DecodeOne[struct {
				Body string `json:"body"`
			}](c, "comments")
			if err = jsonapi.FirstError(err, jsonapi.CheckPresent("body", data.Attributes.Body)); err != nil {
				return nil, err
			}
			return jsonapi.Created(renderComment(s.add(r, data.Attributes.Body))), nil
		}), kernel.NotOrgToken)
}

func (s *comments) add(r *core.Run, body string) *comment {
	added := &comment{kernel.NewRecord("wsc"), r, body}
	s.table.Add(added)
	return added
}

func renderComment(c *comment) jsonapi.Resource {
	return jsonapi.Resource{ID: c.ID, Type: "comments", Attributes: jsonapi.Encode(map[string]string{"body": c.body})}
}
