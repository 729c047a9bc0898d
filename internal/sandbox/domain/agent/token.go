package agent

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

func registerTokens(s *core.Service, pools *kernel.Table[agentPool]) {
	pools.OnDelete(func(p *agentPool) { s.RevokeTokensOf(p.ID) })

	s.Route("GET agent-pools/{id}/authentication-tokens", rights.ManageAgentPools,
		kernel.With(kernel.ByID(pools), func(c *kernel.Call, p *agentPool) (*jsonapi.Reply, error) {
			return kernel.Paged(c, s.TokensOf(p.ID), s.RenderToken)
		}))
	s.Route("POST agent-pools/{id}/authentication-tokens", rights.ManageAgentPools,
		kernel.With(kernel.ByID(pools), func(c *kernel.Call, p *agentPool) (*jsonapi.Reply, error) {
			data, err := kernel.DecodeOne[struct {
				Description string `json:"description"`
			}](c, "authentication-tokens", "agent-tokens")
			if err = jsonapi.FirstError(err, jsonapi.CheckPresent("description", data.Attributes.Description)); err != nil {
				return nil, err
			}
			owner := core.TokenOwner{ID: p.ID, Org: p.Org, Authorize: func(c *kernel.Call) error { return c.Demand(rights.ManageAgentPools, p) }}
			return s.CreateToken(c, owner, core.TokenInput{Description: &data.Attributes.Description}), nil
		}))
}
