package core

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	configurationPending  = "pending"
	configurationFetching = "fetching"
	configurationUploaded = "uploaded"
	configurationArchived = "archived"
	configurationErrored  = "errored"
)

type configurationVersion struct {
	kernel.Record
	// uploader is nil for code that came from VCS.
	uploader                            *kernel.Caller
	workspace                           *Workspace
	autoQueue, speculative, provisional bool
	status, failure                     string
	timestamps                          statusTimestamps
	archive                             []byte
	origin                              origin
}

func (cv *configurationVersion) inProcessing() bool {
	return cv.inIngress() || cv.status == configurationPending && cv.archive != nil
}

func (cv *configurationVersion) setStatus(status string) {
	cv.status = status
	cv.timestamps.mark(status)
}

func (s *Service) registerConfigurations() {
	s.workspaceConfigurations = kernel.Children(&s.Workspaces, &s.configurations,
		func(cv *configurationVersion) *Workspace { return cv.workspace })

	find := kernel.ByID(&s.configurations)
	s.Route("POST workspaces/{id}/configuration-versions", rights.QueuePlans, kernel.With(s.FindWorkspace, s.createConfiguration),
		kernel.NotOrgToken)
	s.Route("GET workspaces/{id}/configuration-versions", rights.ReadRuns,
		kernel.With(s.FindWorkspace, func(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
			wanted, includeErr := c.Includes("ingress_attributes", "run")
			listed := lists.Reversed(s.workspaceConfigurations.Of(w))
			if s.Dialect.OldestConfigurationFirst {
				listed = s.workspaceConfigurations.Of(w)
			}
			page, doc, err := kernel.Paginate(c, listed)
			if err = jsonapi.FirstError(includeErr, err); err != nil {
				return nil, err
			}
			doc.Data = lists.Map(page, renderConfiguration)
			for _, cv := range page {
				doc.Included = append(doc.Included, cv.includedIngress(wanted["ingress_attributes"])...)
			}
			return doc.Reply(), nil
		}))
	s.Route("GET configuration-versions/{id}", rights.ReadRuns,
		kernel.With(find, func(c *kernel.Call, cv *configurationVersion) (*jsonapi.Reply, error) {
			wanted, err := c.Includes("ingress_attributes", "run")
			return jsonapi.One(renderConfiguration(cv), cv.includedIngress(wanted["ingress_attributes"])...), err
		}))
	s.Route("GET configuration-versions/{id}/ingress-attributes", rights.ReadRuns,
		kernel.With(find, func(_ *kernel.Call, cv *configurationVersion) (*jsonapi.Reply, error) {
			if !cv.fromVCS() {
				return nil, jsonapi.ErrNotFound
			}
			return jsonapi.One(cv.includedIngress(true)[0]), nil
		}))
	s.Route("GET configuration-versions/{id}/download", rights.ReadRuns, kernel.With(find, s.downloadConfiguration))
	s.Route("GET runs/{id}/configuration-version/download", rights.ReadRuns,
		kernel.With(kernel.ByID(&s.Runs), func(c *kernel.Call, r *Run) (*jsonapi.Reply, error) {
			return s.downloadConfiguration(c, r.Configuration)
		}))
	s.Route("POST configuration-versions/{id}/actions/archive", rights.AdminWorkspace, kernel.With(find, s.archiveConfiguration))
}

func (s *Service) addConfiguration(w *Workspace) *configurationVersion {
	cv := &configurationVersion{Record: kernel.NewRecord("cv"), workspace: w, status: configurationPending, timestamps: statusTimestamps{}}
	if s.Dialect.StampsQueuedConfiguration {
		cv.timestamps["queued-at"] = time.Now().UTC().Format(time.RFC3339Nano)
	}
	s.configurations.Add(cv)
	return cv
}

func (s *Service) createConfiguration(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		AutoQueue   jsonapi.Field[bool] `json:"auto-queue-runs"`
		Speculative bool                `json:"speculative"`
		Provisional bool                `json:"provisional"`
	}](c, "configuration-versions")
	if err != nil {
		return nil, err
	}
	cv := s.addConfiguration(w)
	cv.uploader = c.Caller
	cv.autoQueue, cv.speculative = true, data.Attributes.Speculative
	cv.provisional = data.Attributes.Provisional && !s.Dialect.NoProvisionalConfigurations
	data.Attributes.AutoQueue.Update(&cv.autoQueue)
	// The service does not wait for the upload, so the current version may never get one.
	if !s.Dialect.CurrentOnlyOnceUploaded && !cv.speculative && !cv.provisional {
		s.makeCurrent(cv)
	}
	path := s.StoragePath(w, http.MethodPut, "upload", StorageURLLifetime, func(c *kernel.Call) (*jsonapi.Reply, error) {
		s.storeUpload(cv, lists.OrEmpty(c.Content))
		return &jsonapi.Reply{Status: http.StatusOK}, nil
	})
	return jsonapi.Created(renderConfigurationWithURL(cv, s.URL(path))), nil
}

// storeUpload processes the first upload. A later one replaces the files, and starts nothing.
func (s *Service) storeUpload(cv *configurationVersion, archive []byte) {
	first := cv.archive == nil
	if cv.status != configurationArchived {
		cv.archive = archive
	}
	if !first {
		return
	}
	s.AfterProcessing(func() {
		var err error
		latest := cv.archive
		s.Unlocked(func() { err = engine.CheckArchive(latest) })
		s.endProcessing(cv, cv.autoQueue && !s.Dialect.NeverAutoQueues, err)
	})
}

func (s *Service) endProcessing(cv *configurationVersion, queueRun bool, failure error) {
	defer s.wakeRuns()
	if failure != nil {
		cv.failure = failure.Error()
		cv.setStatus(configurationErrored)
		return
	}
	cv.setStatus(configurationUploaded)
	if !cv.speculative && !cv.provisional {
		s.makeCurrent(cv)
	}
	if w := cv.workspace; queueRun && s.Workspaces.Has(w) && w.EffectiveExecution().Mode != ModeLocal {
		creator := cmp.Or(cv.uploader, s.CallerOf(s.Owner))
		s.AddRun(w, cv, creator.User, RunOptions{
			CreatorCannotApply: cv.uploader != nil && !creator.Rights(w.Scope()).HasAny(rights.ApplyRuns),
			Source:             "tfe-configuration-version", Message: cmp.Or(cv.Commit().Message, "Triggered by a new configuration version"),
			Refresh: true, PlanOnly: cv.speculative, AutoApply: w.autoApply && !cv.speculative,
		})
	}
}

func (s *Service) downloadConfiguration(_ *kernel.Call, cv *configurationVersion) (*jsonapi.Reply, error) {
	if cv.status != configurationUploaded {
		return nil, jsonapi.ErrNotFound
	}
	return s.download(cv.workspace, "download", http.StatusFound, jsonapi.OctetStream, cv.archive), nil
}

// makeCurrent does nothing if a newer version is current.
func (s *Service) makeCurrent(cv *configurationVersion) {
	w := cv.workspace
	if slices.Index(s.workspaceConfigurations.Of(w), cv) > slices.Index(s.workspaceConfigurations.Of(w), w.CurrentConfiguration) {
		w.CurrentConfiguration = cv
	}
}

func (s *Service) archiveConfiguration(_ *kernel.Call, cv *configurationVersion) (*jsonapi.Reply, error) {
	if reason := s.reasonToKeep(cv); reason != "" {
		return nil, &jsonapi.Problem{
			Status: http.StatusConflict, Title: "transition not allowed", Detail: "The configuration could not be archived because it " + reason,
		}
	}
	cv.archive = []byte{}
	cv.setStatus(configurationArchived)
	return jsonapi.Accepted(), nil
}

func (s *Service) reasonToKeep(cv *configurationVersion) string {
	switch {
	case cv.fromVCS():
		return "was created through VCS"
	case cv.status != configurationUploaded:
		return "is " + cv.status
	case cv == cv.workspace.CurrentConfiguration:
		return "is current"
	}
	for r := range s.activeRuns {
		if r.Configuration == cv {
			return "has a run in progress"
		}
	}
	return ""
}

func renderConfiguration(cv *configurationVersion) jsonapi.Resource {
	return renderConfigurationWithURL(cv, "")
}

func renderConfigurationWithURL(cv *configurationVersion, uploadURL string) jsonapi.Resource {
	failureCode := ""
	if cv.failure != "" {
		failureCode = "unprocessable_archive"
	}
	path := jsonapi.APIPrefix + "/configuration-versions/" + cv.ID
	return jsonapi.Resource{
		ID: cv.ID, Type: "configuration-versions", Links: jsonapi.Links{"self": path, "download": path + "/download"},
		Relationships: jsonapi.Relationships{"ingress-attributes": jsonapi.ToOne("ingress-attributes", cv.ingressID())},
		Attributes: jsonapi.Encode(struct {
			AutoQueue    bool             `json:"auto-queue-runs"`
			Speculative  bool             `json:"speculative"`
			Provisional  bool             `json:"provisional"`
			Source       string           `json:"source"`
			Status       string           `json:"status"`
			Timestamps   statusTimestamps `json:"status-timestamps"`
			Error        *string          `json:"error"`
			ErrorMessage *string          `json:"error-message"`
			UploadURL    string           `json:"upload-url,omitempty"`
		}{
			cv.autoQueue, cv.speculative, cv.provisional, cv.source(), cv.status, cv.timestamps,
			jsonapi.Nullable(failureCode), jsonapi.Nullable(cv.failure), uploadURL,
		}),
	}
}
