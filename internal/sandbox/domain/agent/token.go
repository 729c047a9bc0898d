package agent

import (
	"encoding/json"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// agentToken keeps no secret: only the reply to its creation has one.
type agentToken struct {
	kernel.Record
	pool        *agentPool
	description string
	creator     *kernel.User
}

func (t *agentToken) Scope() rights.Scope { return t.pool.Scope() }

type agentTokens struct {
	*core.Service
	table kernel.Table[agentToken]
}

func registerTokens(base *core.Service, pools *kernel.Table[agentPool]) {
	s := &agentTokens{Service: base}
	inPool := kernel.Children(pools, &s.table, func(t *agentToken) *agentPool { return t.pool })

	render := func(t *agentToken) jsonapi.Resource { return s.renderAgentToken(t, "") }
	s.Route("GET agent-pools/{id}/authentication-tokens", rights.ManageAgentPools,
		kernel.With(kernel.ByID(pools), func(c *kernel.Call, p *agentPool) (*jsonapi.Reply, error) {
			return kernel.Paged(c, inPool.Of(p), render)
		}))
	s.Route("POST agent-pools/{id}/authentication-tokens", rights.ManageAgentPools, kernel.With(kernel.ByID(pools), s.createAgentToken))
	s.Route("GET authentication-tokens/{id}", rights.ManageAgentPools, kernel.Show(kernel.ByID(&s.table), render))
	s.Route("DELETE authentication-tokens/{id}", rights.ManageAgentPools, kernel.With(kernel.ByID(&s.table), s.table.ServeDelete))
}

func (s *agentTokens) createAgentToken(c *kernel.Call, p *agentPool) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		Description string `json:"description"`
	}](c, "authentication-tokens", "agent-tokens")
	if err = jsonapi.FirstError(err, jsonapi.CheckPresent("description", data.Attributes.Description)); err != nil {
		return nil, err
	}
	t := &agentToken{Record: kernel.NewRecord("at"), pool: p, description: data.Attributes.Description, creator: c.Caller.User}
	s.table.Add(t)
	return jsonapi.Created(s.renderAgentToken(t, kernel.NewSecret())), nil
}

func (s *agentTokens) renderAgentToken(t *agentToken, secret string) jsonapi.Resource {
	attributes := struct {
		Description string            `json:"description"`
		CreatedAt   jsonapi.Timestamp `json:"created-at"`
		LastUsedAt  json.RawMessage   `json:"last-used-at"`
		Token       *string           `json:"token"`
	}{t.description, t.CreatedAt, nil, jsonapi.Nullable(secret)}
	r := jsonapi.Resource{ID: t.ID, Type: "authentication-tokens"}
	if s.Dialect.SparseAgentTokens {
		attributes.LastUsedAt, attributes.Token = jsonapi.Encode("0001-01-01T00:00:00Z"), &secret
	} else {
		r.Relationships = jsonapi.Relationships{"created-by": jsonapi.ToOne("users", t.creator.ID)}
	}
	r.Attributes = jsonapi.Encode(attributes)
	return r
}
