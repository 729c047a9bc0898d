package histories

import (
	"maps"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// area is a configuration that has histories of its own. The names of blocks are unique across all areas.
type area struct {
	name string
	// blocks come after all that they depend on.
	blocks  []block
	objects map[string]object
	// themes are blocks that belong together. Most steps stay with one, since a fault of several steps needs them to meet at one block.
	themes [][]string
	// given prepares the server. Each value is a local in HCL, and {NAME} in an object's paths.
	given func(*acctest.Env) map[string]string
	// writes is about how many the first apply makes, and cases how many histories `make test` draws.
	writes, cases int
}

var (
	areas   []*area
	blocks  []block
	objects = map[string]object{}
)

func register(a area) *area {
	for _, b := range a.blocks {
		b.area = a.name
		blocks = append(blocks, b)
	}
	maps.Copy(objects, a.objects)
	areas = append(areas, &a)
	return &a
}
