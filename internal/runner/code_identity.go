package runner

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// KnownAs returns code that a preview and an approval take for other.
func (c Code) KnownAs(other Code) Code {
	c.knownAs = &other
	return c
}

// Identity is the hash by which a run's code is compared with a preview's.
func (c Code) Identity(ctx context.Context) (string, error) {
	switch {
	case c.knownAs != nil:
		return c.knownAs.Hash(ctx)
	case c.expectedHash != "": // Nothing else can be uploaded.
		return c.expectedHash, nil
	default:
		return c.Hash(ctx)
	}
}

func identityOf(versionID string) string { return "the hash of " + versionID }

// knownIdentity is blank unless this process has uploaded or downloaded the version.
func knownIdentity(client *api.Client, versionID string) string {
	return cmp.Or(client.Ledger().Details(identityOf(versionID))...)
}

// versionIdentity hashes a configuration version, and downloads it for that if it must.
func versionIdentity(ctx context.Context, client *api.Client, versionID string) (string, error) {
	if hash := knownIdentity(client, versionID); hash != "" {
		return hash, nil
	}
	archive, err := client.ConfigurationVersions().Download(ctx, versionID)
	if err != nil {
		return "", fmt.Errorf("downloading %s: %w", versionID, err)
	}
	hash, err := packed(archive).Hash(ctx)
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", versionID, err)
	}
	client.Ledger().Announce(identityOf(versionID), hash)
	return hash, nil
}

// packed is the code in a tar.gz.
func packed(archive []byte) Code {
	return Code{list: func(_ context.Context, listed *manifest) error {
		unzipped, err := gzip.NewReader(bytes.NewReader(archive))
		if err != nil {
			return err
		}
		for reader := tar.NewReader(unzipped); err == nil; {
			err = listNext(reader, listed)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	}}
}

func listNext(reader *tar.Reader, listed *manifest) error {
	header, err := reader.Next()
	if err != nil {
		return err
	}
	name := strings.TrimPrefix(header.Name, "./")
	switch header.Typeflag {
	case tar.TypeSymlink:
		return listed.add(entry{Header: tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: header.Linkname, Mode: 0o777}})
	case tar.TypeReg:
		var content []byte
		open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
		// The limits are checked before the content is read.
		if err = listed.add(fileEntry(name, header.Size, header.Mode&0o100 != 0, open)); err == nil {
			content, err = io.ReadAll(reader)
		}
	}
	return err
}
