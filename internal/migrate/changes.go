package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/migrate/source"
)

// change is the new content of one file. before is nil for a file that does not exist yet.
type change struct {
	path, realPath string
	before, after  []byte
	// isEmptied is true if nothing is left of the file, which is then removed.
	isEmptied bool
}

// changes returns the files that differ, in order, once each of them has been shown to parse.
func (t *tree) changes() ([]change, error) {
	var files []*source.File
	for _, m := range t.modules {
		files = slices.AppendSeq(append(files, m.files...), maps.Values(m.added))
	}
	for _, test := range t.tests {
		files = append(files, test.file)
	}
	slices.SortFunc(files, func(a, b *source.File) int { return strings.Compare(a.Path, b.Path) })

	linked := map[string]bool{}
	for _, file := range files {
		if _, err := os.Readlink(file.Path); err == nil {
			real, _ := realPath(file.Path) // It has just been read.
			linked[real] = true
		}
	}

	var changes []change
	byRealPath := map[string]change{}
	for _, file := range files {
		c := change{path: file.Path, realPath: file.Path, before: file.Content(), after: file.Result()}
		if real, err := realPath(file.Path); err == nil {
			c.realPath = real
		}
		if other, shared := byRealPath[c.realPath]; shared && !bytes.Equal(other.after, c.after) {
			return nil, fmt.Errorf("%s and %s are one file, which their modules need rewritten in different ways. "+
				"Put a copy in the place of the link", other.path, c.path)
		} else if shared {
			continue
		}
		if byRealPath[c.realPath] = c; bytes.Equal(c.before, c.after) {
			continue
		}
		if _, err := source.Parse(c.path, c.after); err != nil {
			return nil, fmt.Errorf("the new content of %s would not parse, which is a bug in this command. Please report it: %w", c.path, err)
		}
		c.isEmptied = len(bytes.TrimSpace(c.after)) == 0 && !linked[c.realPath]
		changes = append(changes, c)
	}
	return changes, nil
}

func (c change) diff() string {
	from, to := filepath.ToSlash(c.path), filepath.ToSlash(c.path)
	if c.before == nil {
		from = "/dev/null"
	} else if c.isEmptied {
		to, c.after = "/dev/null", nil
	}
	return udiff.Unified(from, to, string(c.before), string(c.after))
}

// write stages every file before it replaces any, since half a move is not a valid configuration.
func write(changes []change) error {
	var staged []string
	defer func() {
		for _, path := range staged {
			_ = os.Remove(path) // Those that were renamed are gone.
		}
	}()
	for _, c := range changes {
		path, err := c.stage()
		if staged = append(staged, path); err != nil {
			return fmt.Errorf("cannot write %s, so nothing was changed: %w", c.path, err)
		}
	}
	for i, c := range changes {
		err := os.Rename(staged[i], c.realPath)
		if err == nil && c.isEmptied {
			err = os.Remove(c.realPath)
		}
		if err != nil {
			return fmt.Errorf("cannot replace %s, after %d other files were written. Restore them from version control: %w", c.path, i, err)
		}
	}
	return nil
}

// stage writes the new content to a hidden file beside the old, with the same permissions.
func (c change) stage() (string, error) {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(c.realPath); err == nil {
		mode = info.Mode().Perm()
	}
	file, err := os.CreateTemp(filepath.Dir(c.realPath), ".migrate-*")
	if err != nil {
		return "", err
	}
	_, err = file.Write(c.after)
	return file.Name(), errors.Join(err, file.Chmod(mode), file.Close())
}
