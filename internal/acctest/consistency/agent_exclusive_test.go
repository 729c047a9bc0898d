package consistency

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

func poolTokensPath(state acctest.Object) string {
	return "agent-pools/" + state.ID() + "/authentication-tokens"
}

var _ = register(subject{
	Type: "hcptf_agent_tokens_exclusive",
	Each: `
		resource "hcptf_agent_pool" "$N_a" { name = "$N-a" }
		resource "hcptf_agent_pool" "$N_b" { name = "$N-b" }
		resource "hcptf_agent_pool" "$N_c" { name = "$N-c" }
		resource "hcptf_agent_token" "$N" {
		  for_each      = toset(["one", "two"])
		  agent_pool_id = hcptf_agent_pool.$N_a.id
		  description   = each.key
		}`,
	Base: map[string]string{"agent_pool_id": "hcptf_agent_pool.$N_a.id"},
	Path: byID("agent-pools"),
	Observe: func(env *acctest.Env, state acctest.Object) acctest.Object {
		ids := []any{}
		for _, token := range env.API.List(poolTokensPath(state)) {
			ids = append(ids, token.ID())
		}
		return acctest.Object{"pool": env.API.Get("agent-pools/" + state.ID()).ID(), "tokens": ids}
	},
	Args: map[string]argument{
		"agent_pool_id": {
			A: "hcptf_agent_pool.$N_b.id", B: "hcptf_agent_pool.$N_c.id", With: map[string]string{"token_ids": "[]"},
			Field: "pool", Replaces: true,
		},
		// A revoked token cannot come back, so A and B are the same tokens. The service's own tests add and remove some.
		"token_ids": {
			A: "values(hcptf_agent_token.$N)[*].id", B: "reverse(values(hcptf_agent_token.$N)[*].id)", Field: "tokens",
			Drift: func(env *acctest.Env, state acctest.Object) {
				env.API.Create(poolTokensPath(state), "authentication-tokens", `{"description":"stray"}`)
			},
		},
	},
})
