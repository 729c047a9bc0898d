package sandbox

// SetPlan moves an organization to the plan named Free, Standard, Plus or Premium. It starts on Premium, which has every feature.
func (s *Server) SetPlan(organization, plan string) { s.core.SetPlan(organization, plan) }

// AcceptInvitation makes a membership active, as its user would. An empty name keeps the user's own, or derives one from the address.
func (s *Server) AcceptInvitation(membershipID, username string) error {
	return s.domains.teams.AcceptInvitation(membershipID, username)
}

// AcceptAllInvitations makes each later invitation active at once, with a user name derived from the address.
func (s *Server) AcceptAllInvitations(accept bool) { s.domains.teams.AcceptAllInvitations(accept) }

// AddMember adds someone who has accepted their invitation and is on no team. An empty name is derived from the address.
func (s *Server) AddMember(organization, username, email string) (membershipID string, err error) {
	return s.domains.teams.AddMember(organization, username, email)
}

// MemberToken issues a token to the user who has a membership. It carries the rights of their teams.
func (s *Server) MemberToken(membershipID string) (string, error) {
	return s.domains.teams.MemberToken(membershipID)
}
