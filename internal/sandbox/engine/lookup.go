package engine

import (
	"archive/tar"
	"io"
	"path"
)

// FileIn returns the content of one file of a tar.gz.
func FileIn(archive []byte, name string) (content []byte, found bool) {
	err := walkArchive(archive, func(header *tar.Header, body io.Reader) (err error) {
		if header.Typeflag == tar.TypeReg && path.Clean(header.Name) == name {
			content, err = io.ReadAll(body)
			found = true
		}
		return err
	})
	return content, found && err == nil
}
