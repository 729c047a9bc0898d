package sandbox

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"time"
)

const (
	configurationPending  = "pending"
	configurationFetching = "fetching"
	configurationUploaded = "uploaded"
	configurationArchived = "archived"
	configurationErrored  = "errored"
)

type configurationVersion struct {
	record
	workspace                           *workspace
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

func (s *Server) configurationRoutes() {
	find := byID(s.configurations)
	s.route("POST workspaces/{id}/configuration-versions", with(s.findWorkspace, s.createConfiguration), notOrgToken, planWritable)
	s.route("GET workspaces/{id}/configuration-versions", with(s.findWorkspace, func(c *call, w *workspace) (*reply, error) {
		wanted, includeErr := c.includes("ingress_attributes", "run")
		listed := newestFirst(w.configurations)
		if s.quirks.OTF {
			listed = w.configurations // It promises no order, and this is the usual one.
		}
		page, doc, err := paginate(c, listed)
		if err = firstError(includeErr, err); err != nil {
			return nil, err
		}
		doc.Data = mapped(page, renderConfiguration)
		for _, cv := range page {
			doc.Included = append(doc.Included, cv.includedIngress(wanted["ingress_attributes"])...)
		}
		return doc.reply(), nil
	}))
	s.route("GET configuration-versions/{id}", with(find, func(c *call, cv *configurationVersion) (*reply, error) {
		wanted, err := c.includes("ingress_attributes", "run")
		return one(renderConfiguration(cv), cv.includedIngress(wanted["ingress_attributes"])...), err
	}))
	s.route("GET configuration-versions/{id}/ingress-attributes", with(find, func(_ *call, cv *configurationVersion) (*reply, error) {
		if !cv.repo.connected() {
			return nil, errNotFound
		}
		return one(cv.includedIngress(true)[0]), nil
	}))
	s.route("GET configuration-versions/{id}/download", with(find, func(_ *call, cv *configurationVersion) (*reply, error) {
		if cv.status != configurationUploaded {
			return nil, errNotFound
		}
		return s.download(cv.workspace, "download", http.StatusFound, octetStream, cv.archive), nil
	}))
	s.route("POST configuration-versions/{id}/actions/archive", with(find, archiveConfiguration), absentFromOTF)
}

func (s *Server) addConfiguration(w *workspace) *configurationVersion {
	cv := &configurationVersion{record: newRecord("cv"), workspace: w, status: configurationPending, timestamps: statusTimestamps{}}
	if s.quirks.OTF {
		cv.timestamps["queued-at"] = time.Now().UTC().Format(time.RFC3339Nano)
	}
	s.configurations[cv.id] = cv
	w.configurations = append(w.configurations, cv)
	return cv
}

func (s *Server) createConfiguration(c *call, w *workspace) (*reply, error) {
	data, err := decodeOne[struct {
		AutoQueue   field[bool] `json:"auto-queue-runs"`
		Speculative bool        `json:"speculative"`
		Provisional bool        `json:"provisional"`
	}](c, "configuration-versions")
	if err != nil {
		return nil, err
	}
	cv := s.addConfiguration(w)
	cv.autoQueue, cv.speculative, cv.provisional = true, data.Attributes.Speculative, data.Attributes.Provisional && !s.quirks.OTF
	data.Attributes.AutoQueue.update(&cv.autoQueue)
	if s.quirks.CurrentBeforeUpload && !cv.speculative && !cv.provisional {
		cv.becomeCurrent()
	}
	path := s.storagePath(w, http.MethodPut, "upload", storageURLLifetime, func(c *call) (*reply, error) {
		if cv.archive != nil && !s.quirks.OTF {
			return nil, conflict("The configuration version has already been uploaded")
		}
		cv.archive = orEmpty(c.body)
		s.processArchive(cv, cv.autoQueue && !s.quirks.OTF)
		return &reply{status: http.StatusOK}, nil
	})
	return created(renderConfigurationWithURL(cv, s.url(path))), nil
}

// ingress fetches the workspace's repository into a new configuration version.
func (s *Server) ingress(w *workspace, queueRun bool) {
	cv := s.addConfiguration(w)
	cv.repo, cv.autoQueue = w.vcs, queueRun
	// Files that cannot be packed leave no archive, which processing reports.
	cv.archive, _ = pack(s.repositories[w.vcs.identifier])
	s.afterProcessing(func() {
		cv.setStatus(configurationFetching)
		s.processArchive(cv, queueRun)
	})
}

func (s *Server) processArchive(cv *configurationVersion, queueRun bool) {
	w, archive := cv.workspace, cv.archive
	s.afterProcessing(func() {
		var err error
		s.unlocked(func() { err = checkArchive(archive) })
		defer s.wakeRuns()
		if err != nil {
			cv.failure = err.Error()
			cv.setStatus(configurationErrored)
			return
		}
		cv.setStatus(configurationUploaded)
		if !cv.speculative && !cv.provisional {
			cv.becomeCurrent()
		}
		if queueRun && s.workspaces[w.id] != nil && w.effectiveExecution().mode != modeLocal {
			s.addRun(w, cv, s.owner, runOptions{
				source: "tfe-configuration-version", message: "Triggered by a new configuration version",
				refresh: true, planOnly: cv.speculative, autoApply: w.autoApply && !cv.speculative,
			})
		}
	})
}

// becomeCurrent does nothing if a newer version is current.
func (cv *configurationVersion) becomeCurrent() {
	w := cv.workspace
	if slices.Index(w.configurations, cv) > slices.Index(w.configurations, w.currentConfiguration) {
		w.currentConfiguration = cv
	}
}

func archiveConfiguration(_ *call, cv *configurationVersion) (*reply, error) {
	inUse := slices.ContainsFunc(cv.workspace.runs, func(r *run) bool { return r.configuration == cv && !r.final() })
	if cv.status != configurationUploaded || cv == cv.workspace.currentConfiguration || inUse {
		return nil, conflict("Only an uploaded configuration version that is neither current nor in use can be archived")
	}
	cv.archive = []byte{}
	cv.setStatus(configurationArchived)
	return accepted(), nil
}

func renderConfiguration(cv *configurationVersion) resource {
	return renderConfigurationWithURL(cv, "")
}

func renderConfigurationWithURL(cv *configurationVersion, uploadURL string) resource {
	source, ingressID, failureCode := "tfe-api", "", ""
	if cv.repo.connected() {
		source, ingressID = "github", cv.ingressID()
	}
	if cv.failure != "" {
		failureCode = "unprocessable_archive"
	}
	path := apiPrefix + "/configuration-versions/" + cv.id
	return resource{
		ID: cv.id, Type: "configuration-versions", Links: links{"self": path, "download": path + "/download"},
		Relationships: relationships{"ingress-attributes": toOne("ingress-attributes", ingressID)},
		Attributes: encode(struct {
			AutoQueue    bool             `json:"auto-queue-runs"`
			Speculative  bool             `json:"speculative"`
			Provisional  bool             `json:"provisional"`
			Source       string           `json:"source"`
			Status       string           `json:"status"`
			Timestamps   statusTimestamps `json:"status-timestamps"`
			Error        *string          `json:"error"`
			ErrorMessage *string          `json:"error-message"`
			UploadURL    string           `json:"upload-url,omitempty"`
		}{cv.autoQueue, cv.speculative, cv.provisional, source, cv.status, cv.timestamps, nullable(failureCode), nullable(cv.failure), uploadURL}),
	}
}

func (cv *configurationVersion) ingressID() string { return "ia-" + cv.id[len("cv-"):] }

func (cv *configurationVersion) includedIngress(wanted bool) []resource {
	if !wanted || !cv.repo.connected() {
		return nil
	}
	return []resource{{ID: cv.ingressID(), Type: "ingress-attributes", Attributes: encode(map[string]string{
		"identifier": cv.repo.identifier,
		"branch":     cmp.Or(cv.repo.branch, "main"),
		"commit-sha": fmt.Sprintf("%.20x", sha256.Sum256(cv.archive)),
	})}}
}
