package core

// accounts holds users and their tokens.
type accounts struct{}

func (s *Service) registerAccounts() {}
