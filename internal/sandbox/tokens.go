package sandbox

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// TokenKind is a token that tests often need. The API issues the others, such as that of a team with particular grants.
type TokenKind int

// The kinds of token.
const (
	// UserToken belongs to the user who owns the first organizations, and shares that user's rate limit.
	UserToken TokenKind = iota
	// OrganizationToken belongs to the first organization.
	OrganizationToken
	// NoAccessToken belongs to a user who is in no organization.
	NoAccessToken
	// RunToken is that of a hosted run in the first organization. It reads only the workspaces that share their state with all.
	RunToken
	// PlanToken belongs to a team with plan access to every workspace of the first organization.
	PlanToken
)

// NewToken issues another API token.
func (s *Server) NewToken(kind TokenKind) string {
	s.kernel.Lock()
	defer s.kernel.Unlock()
	return s.kernel.IssueToken(s.callerOfKind(kind))
}

func (s *Server) callerOfKind(kind TokenKind) *kernel.Caller {
	org := s.core.OrganizationNamed(s.opts.Organizations[0])
	switch kind {
	case OrganizationToken:
		return org.TokenCaller()
	case NoAccessToken:
		name := "outsider-" + kernel.RandomText(8)
		return s.core.PersonCaller(s.core.AddUser(name, name+"@sandbox.test"))
	case RunToken:
		return s.core.RunCaller(org, nil)
	case PlanToken:
		return &kernel.Caller{
			Kind: kernel.ByTeam, User: kernel.NewServiceAccount("api-team"), Rights: rights.Within(org.ID, rights.Member|rights.PlanLevel),
		}
	}
	return s.core.PersonCaller(s.kernel.Owner)
}

// RevokeToken makes a token invalid, so that it gets 401.
func (s *Server) RevokeToken(token string) {
	s.kernel.Lock()
	defer s.kernel.Unlock()
	s.kernel.Revoke(token)
}
