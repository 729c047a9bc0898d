package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// UploadPolicies makes code the version of a policy set that runs use.
func UploadPolicies(ctx context.Context, client *api.Client, setID string, code Code) (Uploaded, error) {
	archive, err := os.CreateTemp("", "hcptf-*.tar.gz")
	if err != nil {
		return Uploaded{}, fmt.Errorf("making a temporary file for the archive: %w", err)
	}
	defer func() {
		_ = archive.Close()
		_ = os.Remove(archive.Name())
	}()
	hash, err := code.pack(ctx, archive)
	if err != nil {
		return Uploaded{}, err
	}
	size, err := archive.Seek(0, io.SeekCurrent)
	if err != nil {
		return Uploaded{}, err
	}
	id, err := client.PolicySetVersions().Upload(ctx, setID, archive, size)
	if errors.Is(err, api.ErrTooLarge) {
		err = fmt.Errorf("%w. The archive of %d KiB is over the server's limit; leave files out with %s", err, size>>10, ignoreFile)
	}
	if err != nil {
		return Uploaded{}, err
	}
	return Uploaded{ID: id, Hash: hash}, nil
}
