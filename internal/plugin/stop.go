package plugin

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// stops follows the CLI's requests to stop. Each ends the calls under way, and none that come later.
type stops struct {
	mu      sync.Mutex
	current context.Context
	end     context.CancelFunc
}

// next returns a context that ends at the next request.
func (s *stops) next() context.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil {
		s.current, s.end = context.WithCancel(context.Background())
	}
	return s.current
}

func (s *stops) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		s.end()
		s.current = nil
	}
}

func (s *server) StopProvider(ctx context.Context, req *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	s.stops.stop()
	return s.frameworkServer.StopProvider(ctx, req)
}
