package sandbox

import "encoding/json"

// agentToken keeps no secret: only the reply to its creation has one.
type agentToken struct {
	record
	pool        *agentPool
	description string
	creator     *user
}

func (s *Server) agentTokenRoutes() {
	render := func(t *agentToken) resource { return s.renderAgentToken(t, "") }
	s.route("GET agent-pools/{id}/authentication-tokens", with(byID(s.agentPools), func(c *call, p *agentPool) (*reply, error) {
		return paged(c, p.tokens, render)
	}))
	s.route("POST agent-pools/{id}/authentication-tokens", with(byID(s.agentPools), s.createAgentToken))
	s.route("GET authentication-tokens/{id}", show(byID(s.agentTokens), render))
	s.route("DELETE authentication-tokens/{id}", with(byID(s.agentTokens), func(_ *call, t *agentToken) (*reply, error) {
		delete(s.agentTokens, t.id)
		t.pool.tokens = without(t.pool.tokens, t)
		return noContent(), nil
	}))
}

func (s *Server) createAgentToken(c *call, p *agentPool) (*reply, error) {
	data, err := decodeOne[struct {
		Description string `json:"description"`
	}](c, "authentication-tokens", "agent-tokens")
	if err = firstError(err, checkPresent("description", data.Attributes.Description)); err != nil {
		return nil, err
	}
	t := &agentToken{record: newRecord("at"), pool: p, description: data.Attributes.Description, creator: c.caller.user}
	s.agentTokens[t.id] = t
	p.tokens = append(p.tokens, t)
	return created(s.renderAgentToken(t, newSecret())), nil
}

func (s *Server) renderAgentToken(t *agentToken, secret string) resource {
	attributes := struct {
		Description string          `json:"description"`
		CreatedAt   timestamp       `json:"created-at"`
		LastUsedAt  json.RawMessage `json:"last-used-at"`
		Token       *string         `json:"token"`
	}{t.description, t.createdAt, nil, nullable(secret)}
	r := resource{ID: t.id, Type: "authentication-tokens"}
	if s.quirks.OTF {
		attributes.LastUsedAt, attributes.Token = encode("0001-01-01T00:00:00Z"), &secret
	} else {
		r.Relationships = relationships{"created-by": toOne("users", t.creator.id)}
	}
	r.Attributes = encode(attributes)
	return r
}
