package api

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// goneSet holds the objects that this operation takes as deleted. It is safe for concurrent use.
type goneSet struct {
	mu sync.Mutex
	// unseenIDs has each object's GoneError.UnseenID, by ID and then by collection.
	unseenIDs map[string]map[string]string
}

func (s *goneSet) add(object Key, unseenID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unseenIDs == nil {
		s.unseenIDs = map[string]map[string]string{}
	}
	if s.unseenIDs[object.id] == nil {
		s.unseenIDs[object.id] = map[string]string{}
	}
	s.unseenIDs[object.id][object.collection] = unseenID
}

func (s *goneSet) lookUp(object Key) (unseenID string, known bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	unseenID, known = s.unseenIDs[object.id][object.collection]
	return unseenID, known
}

func (s *goneSet) has(object Key) bool {
	_, known := s.lookUp(object)
	return known
}

// doubtOf only words a warning, so a bare ID will do.
func (s *goneSet) doubtOf(id string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(slices.Collect(maps.Values(s.unseenIDs[id]))...)
}

// forget is for a create: a link or an organization comes back under the ID that it had.
func (s *goneSet) forget(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.unseenIDs, id)
}
