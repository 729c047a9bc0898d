package core

// FindPool returns nil for an unknown ID.
func (s *Service) FindPool(id string) Pool { return s.hooks.findPool(id) }
