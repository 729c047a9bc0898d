package runner

import (
	"archive/tar"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// ErrNoWorkingDirectory reports code in which a run would find nothing.
var ErrNoWorkingDirectory = errors.New("the code has no files in the workspace's working_directory")

// RunIn returns code that gives ErrNoWorkingDirectory, and is not uploaded, unless it has files in that folder.
func (c Code) RunIn(workingDirectory string) Code {
	c.workingDirectory = workingDirectory
	return c
}

func (m *manifest) checkWorkingDirectory(given string) error {
	folder := strings.TrimPrefix(path.Clean("/"+given), "/")
	if folder == "" || slices.ContainsFunc(m.entries, func(e entry) bool {
		isLinkOnTheWay := e.Typeflag == tar.TypeSymlink && strings.HasPrefix(folder+"/", e.Name+"/")
		return isLinkOnTheWay || e.Typeflag != tar.TypeDir && strings.HasPrefix(e.Name, folder+"/")
	}) {
		return nil
	}
	return fmt.Errorf("%w, %q, so every run would fail and nothing was uploaded. A run looks for that path inside the upload. "+
		"Upload the folder that holds %s, and check that %s keeps it; or unset working_directory",
		ErrNoWorkingDirectory, given, folder, ignoreFile)
}
