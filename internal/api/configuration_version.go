package api

import (
	"context"
	"iter"
	"net/http"
	"strings"
	"time"
)

// The statuses of a configuration version that callers act on.
const (
	ConfigurationPending  = "pending"
	ConfigurationFetching = "fetching"
	ConfigurationUploaded = "uploaded"
	ConfigurationArchived = "archived"
	ConfigurationErrored  = "errored"
)

// ConfigurationVersion is one upload of a workspace's code.
type ConfigurationVersion struct {
	ID            string     `json:"-"`
	Status        string     `json:"status"`
	Source        string     `json:"source"`
	Speculative   bool       `json:"speculative"`
	Provisional   bool       `json:"provisional"`
	AutoQueueRuns bool       `json:"auto-queue-runs"`
	ErrorCode     string     `json:"error"`
	ErrorMessage  string     `json:"error-message"`
	Timestamps    Timestamps `json:"status-timestamps"`
	// UploadURL is a secret, and only in the reply to a create.
	UploadURL string `json:"upload-url"`
}

// IsUpload reports whether the code was sent through the API or the CLI, instead of fetched from a repository.
func (v ConfigurationVersion) IsUpload() bool {
	return v.Source == "tfe-api" || strings.HasPrefix(v.Source, "terraform")
}

func newConfigurationVersion(data object[ConfigurationVersion]) ConfigurationVersion {
	data.Attributes.ID = data.ID
	return data.Attributes
}

// ConfigurationVersions holds the calls for configuration versions.
// They use our own documents: go-tfe drops the timestamp of an upload, by which an unordered list is sorted.
type ConfigurationVersions struct{ client *Client }

// ConfigurationVersions returns those calls.
func (c *Client) ConfigurationVersions() ConfigurationVersions { return ConfigurationVersions{c} }

// Get reads a version afresh.
func (ns ConfigurationVersions) Get(ctx context.Context, id string) (ConfigurationVersion, error) {
	got, err := getObject[ConfigurationVersion](ctx, ns.client, route("configuration-versions", id), nil)
	return newConfigurationVersion(got.Data), err
}

// List streams a workspace's versions, newest first.
func (ns ConfigurationVersions) List(ctx context.Context, workspaceID string) iter.Seq2[ConfigurationVersion, error] {
	return objects(ctx, ns.client, route("workspaces", workspaceID, "configuration-versions"), nil, newConfigurationVersion)
}

// Create makes an empty version whose upload will queue no run.
func (ns ConfigurationVersions) Create(ctx context.Context, workspaceID string, speculative bool) (ConfigurationVersion, error) {
	body := newObject("configuration-versions", map[string]bool{"auto-queue-runs": false, "speculative": speculative})
	return createOnce(ctx, ns.client, creation[ConfigurationVersion]{
		key: "configuration " + workspaceID,
		create: func(ctx context.Context) (ConfigurationVersion, error) {
			got, err := writeObject[ConfigurationVersion](ctx, ns.client, http.MethodPost,
				route("workspaces", workspaceID, "configuration-versions"), body)
			if err == nil && got.Data.Attributes.UploadURL == "" {
				err = &Error{Kind: ErrMalformed, Reason: "the reply holds no upload address"}
			}
			return newConfigurationVersion(got.Data), err
		},
		// A lost reply takes the upload address with it. That version can be neither filled nor
		// deleted, and runs pass it over, so there is nothing to look for.
		find:     func(context.Context) ([]ConfigurationVersion, error) { return nil, nil },
		identify: func(v ConfigurationVersion) (string, time.Time) { return v.ID, time.Time{} },
	})
}

// Download returns a version's tar.gz.
func (ns ConfigurationVersions) Download(ctx context.Context, id string) ([]byte, error) {
	return result(ns.client.tfe.ConfigurationVersions.Download(ctx, id))
}
