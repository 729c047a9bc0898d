package core

import (
	"errors"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// query is an execution of `terraform query`. It takes no lock and is in no list of runs.
type query struct {
	kernel.Record
	// run holds what is executed. Its plan holds the query's status and log.
	run            *Run
	generateConfig bool
}

func (q *query) Scope() rights.Scope { return q.run.Scope() }

type queries struct {
	*Service
	table       kernel.Table[query]
	inWorkspace *kernel.Index[*Workspace, query]
}

func (s *Service) registerQueries() {
	all := &queries{Service: s}
	all.inWorkspace = kernel.Children(&s.Workspaces, &all.table, func(q *query) *Workspace { return q.run.Workspace })
	all.table.OnDelete(func(q *query) { q.end(statusCanceled) })

	find := kernel.ByID(&all.table)
	s.Route("POST queries", rights.QueuePlans, all.create, kernel.NotOrgToken)
	s.Route("GET queries/{id}", rights.ReadRuns, kernel.With(find, func(c *kernel.Call, q *query) (*jsonapi.Reply, error) {
		included, err := all.included(c, q)
		return jsonapi.One(all.render(q), included...), err
	}))
	s.Route("GET workspaces/{id}/queries", rights.ReadRuns, kernel.With(s.FindWorkspace, all.list))
	s.Route("POST queries/{id}/actions/cancel", rights.ApplyRuns, kernel.With(find, cancelQuery), kernel.NotOrgToken)
	s.Route("POST queries/{id}/actions/force-cancel", rights.AdminWorkspace, kernel.With(find, all.forceCancel), kernel.NotOrgToken)
}

func (s *queries) create(c *kernel.Call) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		runInput
		Source         string              `json:"source"`
		GenerateConfig jsonapi.Field[bool] `json:"generate-config-out"`
	}](c, "queries")
	if err != nil {
		return nil, err
	}
	w, cv, err := s.linkedCode(c, data.Related)
	if err != nil {
		return nil, err
	}
	in := data.Attributes
	options := RunOptions{Source: in.Source, PlanOnly: true, variables: in.Variables}
	err = jsonapi.FirstError(jsonapi.CheckPresent("source", in.Source),
		s.changeVersion(&options.terraformVersion, in.TerraformVersion), s.checkRun(w, cv, options, runInput{}))
	if err != nil {
		return nil, err
	}
	q := &query{Record: kernel.NewRecord("query"), run: s.newRun(w, cv, c.Caller.User, options, s.nextScript(w)), generateConfig: true}
	in.GenerateConfig.Update(&q.generateConfig)
	q.run.plan = s.newPhase(q.run, "query")
	q.run.plan.timestamps.mark(statusPending)
	s.table.Add(q)
	s.AfterProcessing(func() { s.execute(q) })
	return jsonapi.Created(s.render(q)), nil
}

func (s *queries) execute(q *query) {
	r := q.run
	r.plan.timestamps.mark("queued")
	r.plan.begin()
	if release := r.Script.Hold[phaseRunning]; release != nil {
		s.Unlocked(func() {
			select {
			case <-release:
			case <-r.interrupted.Done():
			}
		})
	}
	err := r.interrupted.Err()
	if err == nil {
		r.plan.timestamps.mark(phaseRunning)
		err = s.perform(q)
	}
	switch {
	case r.interrupted.Err() != nil:
		q.end(statusCanceled)
	case err == nil:
		q.end(phaseFinished)
	default:
		if !errors.Is(err, engine.ErrReported) {
			r.plan.write("\nError: " + err.Error() + "\n")
		}
		q.end(statusErrored)
	}
}

// perform takes a scripted query's log and failure from those of the script's plan.
func (s *queries) perform(q *query) error {
	r := q.run
	if !r.Script.Execute {
		r.plan.write(r.Script.PlanLog)
		if r.Script.FailPlan {
			return engine.ErrReported
		}
		return nil
	}
	job, err := s.describeJob(r)
	if err == nil {
		s.Unlocked(func() { err = job.Query(logWriter{s.Service, r.plan}, q.generateConfig) })
	}
	return err
}

func (q *query) end(status string) {
	q.run.plan.end(status)
	q.run.kill()
}

func (q *query) cancelable() bool { return !q.run.plan.ended && q.run.canceledAt.IsZero() }

func (s *queries) mayForceCancel(q *query) bool { return !q.run.plan.ended && s.forceCancelable(q.run) }

func cancelQuery(c *kernel.Call, q *query) (*jsonapi.Reply, error) {
	r := q.run
	if !q.cancelable() {
		return nil, TransitionNotAllowed()
	}
	r.canceledAt, r.canceledBy = jsonapi.Now(), c.Caller.User
	if !r.Script.IgnoreCancel {
		r.interrupt()
	}
	return jsonapi.Accepted(), nil
}

func (s *queries) forceCancel(_ *kernel.Call, q *query) (*jsonapi.Reply, error) {
	if !s.mayForceCancel(q) {
		return nil, TransitionNotAllowed()
	}
	q.run.plan.timestamps.mark(statusForceCanceled)
	q.end(statusCanceled)
	return jsonapi.Accepted(), nil
}

func (s *queries) list(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	page, doc, err := kernel.Paginate(c, lists.Reversed(s.inWorkspace.Of(w)))
	if err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, s.render)
	doc.Included, err = s.included(c, page...)
	return doc.Reply(), err
}

func (s *queries) included(c *kernel.Call, all ...*query) ([]jsonapi.Resource, error) {
	wanted, err := c.Includes("created_by", "configuration_version", "configuration_version.ingress_attributes")
	return slices.Concat(lists.Map(all, func(q *query) []jsonapi.Resource { return s.includedWithRun(q.run, wanted, "") })...), err
}

func (s *queries) render(q *query) jsonapi.Resource {
	r := q.run
	return jsonapi.Resource{
		ID: q.ID, Type: "queries", Links: jsonapi.SelfLink("/queries/" + q.ID),
		Attributes: jsonapi.Encode(struct {
			Status           string            `json:"status"`
			Timestamps       statusTimestamps  `json:"status-timestamps"`
			CreatedAt        jsonapi.Timestamp `json:"created-at"`
			CanceledAt       jsonapi.Timestamp `json:"canceled-at"`
			Source           string            `json:"source"`
			TerraformVersion string            `json:"terraform-version"`
			GenerateConfig   bool              `json:"generate-config-out"`
			Variables        []runVariable     `json:"variables"`
			LogURL           string            `json:"log-read-url"`
			Actions          map[string]bool   `json:"actions"`
		}{
			r.plan.status, r.plan.timestamps, q.CreatedAt, r.canceledAt, r.Source, r.terraformVersion, q.generateConfig,
			lists.OrEmpty(r.variables), s.URL(r.plan.logPath),
			map[string]bool{"is-cancelable": q.cancelable(), "is-force-cancelable": s.mayForceCancel(q)},
		}),
		Relationships: jsonapi.Relationships{
			"workspace":             jsonapi.ToOne("workspaces", r.Workspace.ID),
			"configuration-version": jsonapi.ToOne("configuration-versions", r.Configuration.ID),
			"created-by":            jsonapi.ToOne("users", r.Creator.ID),
			"canceled-by":           jsonapi.ToOne("users", jsonapi.IDOf(r.canceledBy)),
		},
	}
}
