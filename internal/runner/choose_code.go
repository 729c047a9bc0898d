package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// ErrNoCode reports a workspace that has nothing to run.
var ErrNoCode = errors.New("the workspace has no configuration. Upload one with hcptf_configuration_version and refer to its ID " +
	"or depend on it, or connect a repository with the workspace's vcs_repo")

// chooseCode returns the configuration version to run, once it is usable. The run must name it,
// since some servers would take the newest of any kind. It is blank only when the server has
// to fetch a repository for the run.
func (j *job) chooseCode(ctx context.Context) (string, error) {
	if j.request.Upload != nil {
		return j.request.Upload(ctx)
	}
	if code := j.Workspace.CurrentCode; code != nil && code.Status == api.ConfigurationUploaded && !code.Speculative {
		// A repository may have a newer commit on its way.
		if named := j.request.ConfigurationVersionID; named == code.ID || named == "" && j.Workspace.VCSRepo == nil {
			return code.ID, nil
		}
	}
	started := time.Now()
	find := func(ctx context.Context) (api.ConfigurationVersion, error) { return j.currentCode(ctx, started) }
	if j.request.ConfigurationVersionID != "" {
		find = j.namedCode
	}
	for ; ; ctx = api.Polling(ctx) {
		version, err := find(ctx)
		if err != nil {
			return "", err
		}
		patience := j.timing.Settle
		switch version.Status {
		case api.ConfigurationErrored:
			return "", fmt.Errorf("the server could not use the code of %s: %s. Push or upload the code again, or name an earlier version "+
				"in configuration_version_id", version.ID, cmp.Or(version.ErrorMessage, version.ErrorCode, "it errored"))
		case api.ConfigurationPending:
			if !j.isCommit(version) {
				patience = j.timing.Retry // Its upload may never come.
			}
		case api.ConfigurationFetching:
		default:
			return version.ID, nil
		}
		if time.Since(started) > patience && j.isCommit(version) {
			return "", fmt.Errorf("the newest commit, %s, is still %s after %s. Check the workspace's VCS connection and apply again",
				version.ID, version.Status, patience)
		} else if time.Since(started) > patience {
			return "", fmt.Errorf("configuration version %s is still %s after %s, so %w", version.ID, version.Status, patience, ErrNoCode)
		}
		if err := api.Sleep(ctx, j.timing.Poll); err != nil {
			return "", err
		}
	}
}

func (j *job) namedCode(ctx context.Context) (api.ConfigurationVersion, error) {
	version, err := j.client.ConfigurationVersions().Get(ctx, j.request.ConfigurationVersionID)
	if err == nil && version.Speculative && j.request.Mode != ModePlan {
		err = fmt.Errorf(`configuration version %s is speculative, so it serves only type = "plan"`, version.ID)
	}
	return version, err
}

func (j *job) isCommit(version api.ConfigurationVersion) bool {
	return j.Workspace.VCSRepo != nil && !version.IsUpload()
}

// mustNotPassOver reports whether a run of older code would be taken for a run of this version,
// which is not usable. A destroy makes no such claim. An upload that stays pending was abandoned.
func (j *job) mustNotPassOver(version api.ConfigurationVersion, since time.Time) bool {
	isCurrent := version.ID == j.Workspace.CurrentConfigurationVersionID
	switch version.Status {
	case api.ConfigurationPending:
		return j.isCommit(version) || isCurrent && time.Since(since) < j.timing.Grace
	case api.ConfigurationErrored:
		return (j.isCommit(version) || isCurrent) && j.request.Mode != ModeDestroy
	default:
		return false
	}
}

// currentCode returns the newest version that is usable or must not be passed over; failing that, the newest that may explain why not.
func (j *job) currentCode(ctx context.Context, since time.Time) (api.ConfigurationVersion, error) {
	var unusable api.ConfigurationVersion
	hasRepository := j.Workspace.VCSRepo != nil
	if id := j.Workspace.CurrentConfigurationVersionID; id != "" && !hasRepository {
		current, err := j.client.ConfigurationVersions().Get(ctx, id)
		if err != nil || current.Status == api.ConfigurationUploaded || j.mustNotPassOver(current, since) {
			return current, err
		}
	}
	for version, err := range j.versionsNewestFirst(ctx) {
		switch {
		case err != nil:
			return version, err
		case (version.Speculative || version.Provisional) && version.ID != j.Workspace.CurrentConfigurationVersionID:
		case version.Status == api.ConfigurationUploaded, version.Status == api.ConfigurationFetching, j.mustNotPassOver(version, since):
			return version, nil
		case version.Status == api.ConfigurationArchived && hasRepository:
			return api.ConfigurationVersion{}, nil
		case unusable.ID == "" && (version.Status == api.ConfigurationPending || version.Status == api.ConfigurationErrored):
			unusable = version
		}
	}
	if unusable.ID == "" && !hasRepository {
		return unusable, ErrNoCode
	}
	return unusable, nil
}

// versionsNewestFirst sorts the list of a server that names no current version, since such a server may keep no order either.
func (j *job) versionsNewestFirst(ctx context.Context) iter.Seq2[api.ConfigurationVersion, error] {
	listed := j.client.ConfigurationVersions().List(ctx, j.Workspace.ID)
	if j.Workspace.CurrentConfigurationVersionID != "" {
		return listed
	}
	return func(yield func(api.ConfigurationVersion, error) bool) {
		versions, err := api.Collect(listed)
		if err != nil {
			yield(api.ConfigurationVersion{}, err)
		}
		slices.SortStableFunc(versions, func(a, b api.ConfigurationVersion) int { return b.Timestamps.Latest().Compare(a.Timestamps.Latest()) })
		for _, version := range versions {
			if !yield(version, nil) {
				return
			}
		}
	}
}
