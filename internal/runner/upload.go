package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// Uploaded is a configuration version that runs can use.
type Uploaded struct {
	ID string
	// Hash is that of the bytes that were sent, whatever has happened to the files since.
	Hash string
}

// Upload makes a configuration version of code and waits until it is usable. It queues no run.
func Upload(ctx context.Context, client *api.Client, workspaceID string, code Code, speculative bool) (Uploaded, error) {
	archive, err := os.CreateTemp("", "hcptf-*.tar.gz")
	if err != nil {
		return Uploaded{}, fmt.Errorf("making a temporary file for the archive: %w", err)
	}
	defer func() {
		_ = archive.Close()
		_ = os.Remove(archive.Name())
	}()
	// Packing comes first, so that bad files leave nothing on the server.
	hash, err := code.pack(ctx, archive)
	if err != nil {
		return Uploaded{}, err
	}
	size, err := archive.Seek(0, io.SeekCurrent)
	if err != nil {
		return Uploaded{}, err
	}

	version, err := client.ConfigurationVersions().Create(ctx, workspaceID, speculative)
	switch {
	case errors.Is(err, api.ErrNotFound):
		return Uploaded{}, fmt.Errorf("%w. Either the workspace does not exist, or the token may not upload to it. "+
			"Organization tokens never may; use a team or user token with write access", err)
	case err != nil:
		return Uploaded{}, err
	case version.AutoQueueRuns:
		return Uploaded{}, fmt.Errorf("the server would queue a run for %s although asked not to, so nothing was uploaded", version.ID)
	case version.Speculative != speculative:
		return Uploaded{}, fmt.Errorf("the server did not keep speculative = %t on %s, so nothing was uploaded", speculative, version.ID)
	}

	sendErr := client.Storage().Upload(ctx, version.UploadURL, archive, size)
	switch {
	case sendErr == nil:
		err = awaitUploaded(ctx, client, version.ID, client.Timing().Settle)
	case errors.Is(sendErr, api.ErrTooLarge):
		err = fmt.Errorf("%w. The archive of %d KiB is over the server's limit; leave files out with %s", sendErr, size>>10, ignoreFile)
	// The bytes may have arrived although the reply did not, and a repeat is then refused.
	case awaitUploaded(ctx, client, version.ID, client.Timing().Grace) != nil:
		err = sendErr
	}
	if err != nil {
		return Uploaded{}, err
	}
	identity, err := code.Expecting(hash).Identity(ctx)
	if err != nil {
		return Uploaded{}, err
	}
	client.Ledger().Announce(identityOf(version.ID), identity)
	return Uploaded{ID: version.ID, Hash: hash}, nil
}

func awaitUploaded(ctx context.Context, client *api.Client, id string, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	for {
		version, err := client.ConfigurationVersions().Get(api.Polling(ctx), id)
		switch {
		case err != nil:
			return err
		case version.Status == api.ConfigurationUploaded:
			return nil
		case version.Status == api.ConfigurationErrored, version.Status == api.ConfigurationArchived:
			return fmt.Errorf("the server could not use the code of %s: %s", id,
				cmp.Or(version.ErrorMessage, version.ErrorCode, "it is "+version.Status))
		case time.Now().After(deadline):
			return fmt.Errorf("the code was sent, but %s is still %q after %s. Apply again to upload it anew", id, version.Status, patience)
		}
		if err := api.Sleep(ctx, client.Timing().Poll); err != nil {
			return err
		}
	}
}
