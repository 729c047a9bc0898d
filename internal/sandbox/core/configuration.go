package core

import (
	"cmp"
	"crypto/sha256"
	"fmt"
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
	workspace                           *Workspace
	autoQueue, speculative, provisional bool
	status, failure                     string
	timestamps                          statusTimestamps
	archive                             []byte
	// repo is set when the code came from VCS.
	repo vcsRepo
}

// inIngress is true from a push until its code is usable or has errored.
func (cv *configurationVersion) inIngress() bool {
	return cv.repo.connected() && (cv.status == configurationPending || cv.status == configurationFetching)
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
			if !cv.repo.connected() {
				return nil, jsonapi.ErrNotFound
			}
			return jsonapi.One(cv.includedIngress(true)[0]), nil
		}))
	s.Route("GET configuration-versions/{id}/download", rights.ReadRuns,
		kernel.With(find, func(_ *kernel.Call, cv *configurationVersion) (*jsonapi.Reply, error) {
			if cv.status != configurationUploaded {
				return nil, jsonapi.ErrNotFound
			}
			return s.download(cv.workspace, "download", http.StatusFound, jsonapi.OctetStream, cv.archive), nil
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
	cv.autoQueue, cv.speculative = true, data.Attributes.Speculative
	cv.provisional = data.Attributes.Provisional && !s.Dialect.NoProvisionalConfigurations
	data.Attributes.AutoQueue.Update(&cv.autoQueue)
	if s.Quirks.CurrentBeforeUpload && !cv.speculative && !cv.provisional {
		s.makeCurrent(cv)
	}
	path := s.storagePath(w, http.MethodPut, "upload", storageURLLifetime, func(c *kernel.Call) (*jsonapi.Reply, error) {
		if cv.archive != nil && !s.Dialect.AcceptsSecondUpload {
			return nil, jsonapi.Conflict("The configuration version has already been uploaded")
		}
		cv.archive = lists.OrEmpty(c.Content)
		s.processArchive(cv, cv.autoQueue && !s.Dialect.NeverAutoQueues)
		return &jsonapi.Reply{Status: http.StatusOK}, nil
	})
	return jsonapi.Created(renderConfigurationWithURL(cv, s.URL(path))), nil
}

// ingress fetches the workspace's repository into a new configuration version.
func (s *Service) ingress(w *Workspace, queueRun bool) {
	cv := s.addConfiguration(w)
	cv.repo, cv.autoQueue = w.vcs, queueRun
	// Files that cannot be packed leave no archive, which processing reports.
	r := s.repositories.byIdentifier[w.vcs.identifier]
	cv.archive, _ = r.Archive(r.Head(w.vcs.branch), "")
	s.AfterProcessing(func() {
		cv.setStatus(configurationFetching)
		s.processArchive(cv, queueRun)
	})
}

func (s *Service) processArchive(cv *configurationVersion, queueRun bool) {
	w, archive := cv.workspace, cv.archive
	s.AfterProcessing(func() {
		var err error
		s.Unlocked(func() { err = engine.CheckArchive(archive) })
		defer s.wakeRuns()
		if err != nil {
			cv.failure = err.Error()
			cv.setStatus(configurationErrored)
			return
		}
		cv.setStatus(configurationUploaded)
		if !cv.speculative && !cv.provisional {
			s.makeCurrent(cv)
		}
		if queueRun && s.Workspaces.Has(w) && w.EffectiveExecution().Mode != ModeLocal {
			s.AddRun(w, cv, s.Owner, RunOptions{
				Source: "tfe-configuration-version", Message: "Triggered by a new configuration version",
				Refresh: true, PlanOnly: cv.speculative, AutoApply: w.autoApply && !cv.speculative,
			})
		}
	})
}

// makeCurrent does nothing if a newer version is current.
func (s *Service) makeCurrent(cv *configurationVersion) {
	w := cv.workspace
	if slices.Index(s.workspaceConfigurations.Of(w), cv) > slices.Index(s.workspaceConfigurations.Of(w), w.CurrentConfiguration) {
		w.CurrentConfiguration = cv
	}
}

func (s *Service) archiveConfiguration(_ *kernel.Call, cv *configurationVersion) (*jsonapi.Reply, error) {
	inUse := slices.ContainsFunc(s.WorkspaceRuns.Of(cv.workspace), func(r *Run) bool { return r.Configuration == cv && !r.Final() })
	if cv.status != configurationUploaded || cv == cv.workspace.CurrentConfiguration || inUse {
		return nil, jsonapi.Conflict("Only an uploaded configuration version that is neither current nor in use can be archived")
	}
	cv.archive = []byte{}
	cv.setStatus(configurationArchived)
	return jsonapi.Accepted(), nil
}

func renderConfiguration(cv *configurationVersion) jsonapi.Resource {
	return renderConfigurationWithURL(cv, "")
}

func renderConfigurationWithURL(cv *configurationVersion, uploadURL string) jsonapi.Resource {
	source, ingressID, failureCode := "tfe-api", "", ""
	if cv.repo.connected() {
		source, ingressID = "github", cv.ingressID()
	}
	if cv.failure != "" {
		failureCode = "unprocessable_archive"
	}
	path := jsonapi.APIPrefix + "/configuration-versions/" + cv.ID
	return jsonapi.Resource{
		ID: cv.ID, Type: "configuration-versions", Links: jsonapi.Links{"self": path, "download": path + "/download"},
		Relationships: jsonapi.Relationships{"ingress-attributes": jsonapi.ToOne("ingress-attributes", ingressID)},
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
			cv.autoQueue, cv.speculative, cv.provisional, source, cv.status, cv.timestamps,
			jsonapi.Nullable(failureCode), jsonapi.Nullable(cv.failure), uploadURL,
		}),
	}
}

func (cv *configurationVersion) ingressID() string { return "ia-" + cv.ID[len("cv-"):] }

func (cv *configurationVersion) includedIngress(wanted bool) []jsonapi.Resource {
	if !wanted || !cv.repo.connected() {
		return nil
	}
	return []jsonapi.Resource{{ID: cv.ingressID(), Type: "ingress-attributes", Attributes: jsonapi.Encode(map[string]string{
		"identifier": cv.repo.identifier,
		"branch":     cmp.Or(cv.repo.branch, "main"),
		"commit-sha": fmt.Sprintf("%.20x", sha256.Sum256(cv.archive)),
	})}}
}
