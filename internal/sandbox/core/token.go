package core

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// defaultTokenYears is how long a token lasts when its request names no expiry.
const defaultTokenYears = 2

// TokenOwner is the user, team, organization or agent pool that tokens belong to.
type TokenOwner struct {
	// ID groups the owner's tokens.
	ID string
	// Org is nil for a user.
	Org *Organization
	// Authorize refuses a caller who may not see and revoke the tokens.
	Authorize func(*kernel.Call) error
	// NewCaller returns what a token stands for. It is nil for agents' tokens, which this API does not take and which never expire.
	NewCaller func() *kernel.Caller
}

// Token is an API token of any kind. Only the reply to its creation shows the secret.
type Token struct {
	kernel.Record
	Owner       TokenOwner
	Description *string
	Creator     *kernel.Caller
	// Caller is nil for an agent's token.
	Caller *kernel.Caller
	secret string
}

// TokenInput is what a request says of a new token.
type TokenInput struct {
	Description *string
	ExpiresAt   time.Time
}

// DecodeToken reads a request for a token, whose body and type are both optional.
func DecodeToken(c *kernel.Call) (TokenInput, error) {
	if len(c.Content) == 0 {
		return TokenInput{}, nil
	}
	data, err := kernel.DecodeOne[struct {
		Description *string `json:"description"`
		ExpiresAt   string  `json:"expired-at"`
	}](c, "authentication-tokens", "authentication-token", "")
	in := TokenInput{Description: data.Attributes.Description}
	if text := data.Attributes.ExpiresAt; err == nil && text != "" && in.ExpiresAt.UnmarshalText([]byte(text)) != nil {
		err = jsonapi.Invalid("expired-at", "Expired at must be a date and time in ISO 8601 format")
	}
	return in, err
}

func (s *Service) registerTokens() {
	tokens := &s.accounts.tokens
	s.accounts.tokensByOwner = kernel.IndexBy(tokens, func(t *Token) string { return t.Owner.ID })
	kernel.Children(&s.Organizations, tokens, func(t *Token) *Organization { return t.Owner.Org })
	tokens.OnDelete(func(t *Token) { s.Revoke(t.secret) })

	byID := func(serve func(*kernel.Call, *Token) (*jsonapi.Reply, error)) kernel.Handler {
		return func(c *kernel.Call) (*jsonapi.Reply, error) {
			t := tokens.Get(c.PathValue("id"))
			if t == nil {
				return nil, jsonapi.ErrNotFound
			}
			if err := t.Owner.Authorize(c); err != nil {
				return nil, err
			}
			return serve(c, t)
		}
	}
	// The right depends on the token's owner.
	s.Route("GET authentication-tokens/{id}", rights.AnyToken, byID(func(_ *kernel.Call, t *Token) (*jsonapi.Reply, error) {
		return jsonapi.One(s.RenderToken(t)), nil
	}))
	s.Route("DELETE authentication-tokens/{id}", rights.AnyToken, byID(tokens.ServeDelete))
}

// Tokens returns the table of every kind of token. One that leaves it is revoked.
func (s *Service) Tokens() *kernel.Table[Token] { return &s.accounts.tokens }

// TokensOf returns an owner's tokens, the expired ones too.
func (s *Service) TokensOf(ownerID string) []*Token { return s.accounts.tokensByOwner.Of(ownerID) }

// RevokeTokensOf deletes an owner's tokens.
func (s *Service) RevokeTokensOf(ownerID string) { s.accounts.tokensByOwner.DeleteAll(ownerID) }

// CreateToken issues a token and answers with its secret.
func (s *Service) CreateToken(c *kernel.Call, owner TokenOwner, in TokenInput) *jsonapi.Reply {
	t := &Token{Record: kernel.NewRecord("at"), Owner: owner, Description: in.Description, Creator: c.Caller, secret: kernel.NewSecret()}
	if owner.NewCaller != nil {
		t.Caller = owner.NewCaller()
		t.Caller.ExpiresAt = in.ExpiresAt
		if in.ExpiresAt.IsZero() {
			t.Caller.ExpiresAt = time.Time(t.CreatedAt).AddDate(defaultTokenYears, 0, 0)
		}
		t.secret = s.IssueToken(t.Caller)
	}
	s.accounts.tokens.Add(t)
	return jsonapi.Created(s.renderToken(t, t.secret))
}

// ServeSoleToken serves the one token that an owner may have at a path, or none if current is nil. POST replaces it.
func (s *Service) ServeSoleToken(c *kernel.Call, owner TokenOwner, current *Token) (*jsonapi.Reply, error) {
	switch {
	case c.Method == http.MethodPost:
		in, err := DecodeToken(c)
		if err != nil {
			return nil, err
		}
		reply := s.CreateToken(c, owner, TokenInput{ExpiresAt: in.ExpiresAt})
		if current != nil {
			s.accounts.tokens.Remove(current)
		}
		return reply, nil
	case current == nil:
		return nil, jsonapi.ErrNotFound
	case c.Method == http.MethodDelete:
		return s.accounts.tokens.ServeDelete(c, current)
	}
	return jsonapi.One(s.RenderToken(current)), nil
}

// RenderToken renders a token without its secret.
func (s *Service) RenderToken(t *Token) jsonapi.Resource { return s.renderToken(t, "") }

func (s *Service) renderToken(t *Token, secret string) jsonapi.Resource {
	attributes := struct {
		Description *string           `json:"description"`
		CreatedAt   jsonapi.Timestamp `json:"created-at"`
		ExpiresAt   jsonapi.Timestamp `json:"expired-at,omitzero"`
		LastUsedAt  json.RawMessage   `json:"last-used-at"`
		Token       *string           `json:"token"`
	}{Description: t.Description, CreatedAt: t.CreatedAt, Token: jsonapi.Nullable(secret)}
	r := jsonapi.Resource{ID: t.ID, Type: "authentication-tokens"}
	switch {
	case t.Caller != nil:
		attributes.ExpiresAt = jsonapi.Timestamp(t.Caller.ExpiresAt)
		attributes.LastUsedAt = jsonapi.Encode(jsonapi.Timestamp(t.Caller.LastUsedAt))
		r.Relationships = jsonapi.Relationships{"created-by": s.principal(t.Creator)}
		if t.Caller.TeamID != "" {
			r.Relationships["team"] = jsonapi.ToOne("teams", t.Caller.TeamID)
		}
	case s.Dialect.SparseAgentTokens:
		attributes.LastUsedAt, attributes.Token = jsonapi.Encode(time.Time{}), &secret
	default:
		r.Relationships = jsonapi.Relationships{"created-by": jsonapi.ToOne("users", t.Creator.User.ID)}
	}
	r.Attributes = jsonapi.Encode(attributes)
	return r
}
