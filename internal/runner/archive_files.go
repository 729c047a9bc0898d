package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var drivePrefix = regexp.MustCompile(`^[A-Za-z]:`)

// Files is code that is held in memory, as content by path.
func Files(files map[string]string) Code {
	return Code{list: func(_ context.Context, listed *manifest) error {
		if err := CheckPaths(slices.Collect(maps.Keys(files))); err != nil {
			return err
		}
		for name, content := range files {
			open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }
			if err := listed.add(fileEntry(name, int64(len(content)), false, open)); err != nil {
				return err
			}
		}
		return nil
	}}
}

// CheckPaths refuses paths for Files that would land outside the archive, or on each other.
func CheckPaths(names []string) error {
	sorted := slices.Sorted(slices.Values(names))
	var problems []error
	for _, name := range sorted {
		if !fs.ValidPath(name) || name == "." || drivePrefix.MatchString(name) || strings.Contains(name, `\`) ||
			strings.ContainsFunc(name, unicode.IsControl) {
			problems = append(problems, fmt.Errorf(`the path %q must be relative and plain, such as "modules/app/main.tf": `+
				`no "." or ".." parts, backslashes, control characters, or leading, trailing or doubled slashes`, name))
			continue
		}
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if _, isFile := slices.BinarySearch(sorted, folder); isFile {
				problems = append(problems, fmt.Errorf("the path %q needs a folder where the file %q is", name, folder))
			}
		}
	}
	return errors.Join(problems...)
}
