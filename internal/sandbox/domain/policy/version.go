package policy

import (
	"net/http"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	versionType = "policy-set-versions"

	versionPending    = "pending"
	versionIngressing = "ingressing"
	versionReady      = "ready"
	versionErrored    = "errored"

	uploadLifetime = time.Hour
)

// setVersion is one upload or one commit of a set's code.
type setVersion struct {
	kernel.Record
	set                     *policySet
	source, status, failure string
	timestamps              map[string]string
	updatedAt               jsonapi.Timestamp
	uploadURL               string
	commit                  *commitAttributes
	archive                 []byte
	// processed is nil until there is code to process, and closed once the version is ready or has errored.
	processed chan struct{}
}

func (v *setVersion) Scope() rights.Scope { return v.set.Scope() }

func (v *setVersion) setStatus(status string) {
	v.status, v.updatedAt = status, jsonapi.Now()
	v.timestamps[status+"-at"] = time.Now().UTC().Format("2006-01-02T15:04:05+00:00")
}

func (s *Policies) registerVersions() {
	s.versionsOf = kernel.Children(&s.sets, &s.versions, func(v *setVersion) *policySet { return v.set })
	core.OwnsStorage(s.Service, &s.versions)

	const need = rights.ManagePolicies
	findSet := kernel.ByID(&s.sets)
	s.Route("POST policy-sets/{id}/versions", need, kernel.With(findSet, s.createVersion))
	s.Route("GET policy-sets/{id}/versions", need, kernel.With(findSet, func(c *kernel.Call, set *policySet) (*jsonapi.Reply, error) {
		return kernel.Paged(c, lists.Reversed(s.versionsOf.Of(set)), renderVersion)
	}))
	s.Route("GET policy-set-versions/{id}", need,
		kernel.With(kernel.ByID(&s.versions), func(c *kernel.Call, v *setVersion) (*jsonapi.Reply, error) {
			wanted, err := c.Includes("policy_set")
			if wanted["policy_set"] {
				return jsonapi.One(renderVersion(v), s.renderSet(v.set)), nil
			}
			return jsonapi.One(renderVersion(v)), err
		}))
}

func (s *Policies) addVersion(set *policySet, source string) *setVersion {
	v := &setVersion{
		Record: kernel.NewRecord("polsetver"), set: set, source: source,
		status: versionPending, timestamps: map[string]string{}, updatedAt: jsonapi.Now(),
	}
	s.versions.Add(v)
	return v
}

func (s *Policies) createVersion(_ *kernel.Call, set *policySet) (*jsonapi.Reply, error) {
	if set.source.connected() || len(set.policies) > 0 {
		return nil, jsonapi.Unprocessable("A policy set with a VCS repository or individually managed policies does not take uploads")
	}
	v := s.addVersion(set, "tfe-api")
	v.uploadURL = s.URL(s.StoragePath(v, http.MethodPut, "policy-set", uploadLifetime, func(c *kernel.Call) (*jsonapi.Reply, error) {
		if v.processed != nil {
			return nil, jsonapi.Conflict("The policy set version has already been uploaded")
		}
		archive := c.Content
		s.process(v, func() ([]byte, error) { return archive, engine.CheckArchive(archive) })
		return &jsonapi.Reply{Status: http.StatusOK}, nil
	}))
	return jsonapi.Created(renderVersion(v)), nil
}

// process makes a version ready or errored after a delay. It calls fetch without the lock.
func (s *Policies) process(v *setVersion, fetch func() ([]byte, error)) {
	v.processed = make(chan struct{})
	s.AfterProcessing(func() {
		defer close(v.processed)
		var (
			archive []byte
			err     error
		)
		s.Unlocked(func() { archive, err = fetch() })
		if err != nil {
			v.failure = err.Error()
			v.setStatus(versionErrored)
			return
		}
		v.archive = archive
		v.setStatus(versionReady)
	})
}

func (v *setVersion) inProcessing() bool {
	return v.processed != nil && v.status != versionReady && v.status != versionErrored
}

func (s *Policies) newestVersion(set *policySet) *setVersion {
	return lists.First(lists.Reversed(s.versionsOf.Of(set)), func(*setVersion) bool { return true })
}

func (s *Policies) currentVersion(set *policySet) *setVersion {
	return lists.First(lists.Reversed(s.versionsOf.Of(set)), func(v *setVersion) bool { return v.status == versionReady })
}

func renderVersion(v *setVersion) jsonapi.Resource {
	links := jsonapi.SelfLink("/policy-set-versions/" + v.ID)
	if v.processed == nil {
		links["upload"] = v.uploadURL
	}
	failure := jsonapi.Nullable(v.failure)
	return jsonapi.Resource{
		ID: v.ID, Type: versionType, Links: links,
		Attributes: jsonapi.Encode(struct {
			Source       string            `json:"source"`
			Status       string            `json:"status"`
			Timestamps   map[string]string `json:"status-timestamps"`
			Error        *string           `json:"error"`
			ErrorMessage *string           `json:"error-message"`
			Commit       *commitAttributes `json:"ingress-attributes,omitempty"`
			CreatedAt    jsonapi.Timestamp `json:"created-at"`
			UpdatedAt    jsonapi.Timestamp `json:"updated-at"`
		}{v.source, v.status, v.timestamps, failure, failure, v.commit, v.CreatedAt, v.updatedAt}),
		Relationships: jsonapi.Relationships{"policy-set": jsonapi.ToOne("policy-sets", v.set.ID)},
	}
}
