package engine

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

const (
	maxUnpackedBytes  = 2 << 30
	maxArchiveEntries = 200_000
)

// walkArchive visits the entries of a tar.gz, and refuses any that would lead outside its directory.
func walkArchive(archive []byte, visit func(*tar.Header, io.Reader) error) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return errors.New("the upload is not a gzip archive")
	}
	entries := tar.NewReader(unzipped)
	remaining := int64(maxUnpackedBytes)
	for count := 0; ; count++ {
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("reading the archive: %w", err)
		case header.Size > remaining, count >= maxArchiveEntries:
			return errors.New("the archive is too large when unpacked")
		case !filepath.IsLocal(header.Name):
			return fmt.Errorf("the path %q is outside the archive", header.Name)
		case header.Typeflag == tar.TypeSymlink &&
			(path.IsAbs(header.Linkname) || !filepath.IsLocal(path.Join(path.Dir(header.Name), header.Linkname))):
			return fmt.Errorf("the link %q leads outside the archive", header.Name)
		}
		remaining -= header.Size
		if err := visit(header, entries); err != nil {
			return err
		}
	}
}

// CheckArchive refuses an archive that cannot be unpacked safely.
func CheckArchive(archive []byte) error {
	return walkArchive(archive, func(*tar.Header, io.Reader) error { return nil })
}

// ReadArchive returns the regular files of a tar.gz, by their cleaned paths.
func ReadArchive(archive []byte) (map[string]string, error) {
	files := map[string]string{}
	err := walkArchive(archive, func(header *tar.Header, content io.Reader) error {
		if header.Typeflag != tar.TypeReg {
			return nil
		}
		data, err := io.ReadAll(content)
		files[path.Clean(header.Name)] = string(data)
		return err
	})
	return files, err
}

// unpack writes through a root, which also stops chains of links that look harmless one by one.
func unpack(archive []byte, root *os.Root) error {
	return walkArchive(archive, func(header *tar.Header, content io.Reader) error {
		name := filepath.Clean(header.Name)
		if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		switch header.Typeflag {
		case tar.TypeDir:
			return root.MkdirAll(name, 0o700)
		case tar.TypeSymlink:
			return root.Symlink(header.Linkname, name)
		case tar.TypeReg:
			file, err := root.OpenFile(name, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, header.FileInfo().Mode().Perm()|0o600)
			if err != nil {
				return err
			}
			_, err = io.Copy(file, content)
			return errors.Join(err, file.Close())
		}
		return nil
	})
}

// Pack makes a tar.gz of files, given by path.
func Pack(files map[string]string) ([]byte, error) {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := entries.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))}); err != nil {
			return nil, err
		}
		if _, err := io.WriteString(entries, files[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(entries.Close(), zipped.Close())
	return archive.Bytes(), err
}
