package core

// checks holds what the domains ask of a run before it may go on.
type checks struct{}

func (s *Service) registerChecks() {}
