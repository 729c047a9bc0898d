package core

import (
	"bytes"
	"cmp"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// trackedResource is a resource instance, followed from one state to the next by its address.
type trackedResource struct {
	kernel.Record
	engine.Instance
	modifiedBy *stateVersion
}

// trackResources takes over the instances of a state that has been processed.
func (w *Workspace) trackResources(sv *stateVersion) {
	known := map[string]*trackedResource{}
	for _, r := range w.resources {
		known[r.Address] = r
	}
	w.resourceCount = sv.File.ManagedInstances()
	w.resources = lists.Map(sv.File.Instances(), func(instance engine.Instance) *trackedResource {
		r := known[instance.Address]
		if r == nil {
			r = &trackedResource{Record: kernel.NewRecord("wsr")}
		}
		if !bytes.Equal(r.Content, instance.Content) {
			r.Instance, r.modifiedBy = instance, sv
		}
		return r
	})
}

func listResources(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	matching := lists.Filter(w.resources, func(r *trackedResource) bool { return kernel.ContainsFold(r.Address, c.Query.Get("q")) })
	return kernel.Paged(c, matching, renderResource)
}

func renderResource(r *trackedResource) jsonapi.Resource {
	return jsonapi.Resource{ID: r.ID, Type: "resources", Attributes: jsonapi.Encode(struct {
		Address    string            `json:"address"`
		Name       string            `json:"name"`
		Index      *string           `json:"name-index"`
		Module     string            `json:"module"`
		Provider   string            `json:"provider"`
		Type       string            `json:"provider-type"`
		CreatedAt  jsonapi.Timestamp `json:"created-at"`
		UpdatedAt  jsonapi.Timestamp `json:"updated-at"`
		ModifiedBy string            `json:"modified-by-state-version-id"`
	}{
		r.Address, r.Name, jsonapi.Nullable(r.Index), cmp.Or(r.Module, "root"), r.Provider, r.Type,
		r.CreatedAt, r.modifiedBy.CreatedAt, r.modifiedBy.ID,
	})}
}
