package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// contents is what a directory holds before an export.
type contents struct {
	// exported are the files of an earlier export, and others the names of all else.
	exported, others []string
	labels           map[importKey]string
}

var importPattern = regexp.MustCompile(`(?m)^ +to += (hcptf_\w+)\.([a-z_][a-z0-9_]{0,200})\r?\n +id += "([^"\n]+)"`)

// inspect refuses a directory in which an export would replace something unasked, whatever the server holds.
func inspect(dir string, overwrite bool) (found contents, _ error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return found, nil
	} else if err != nil {
		return found, fmt.Errorf("cannot export to %s: %w", dir, err)
	}
	for _, entry := range entries {
		if entry.Type().IsRegular() && filepath.Ext(entry.Name()) == ".tf" && isMarked(filepath.Join(dir, entry.Name())) {
			found.exported = append(found.exported, entry.Name())
		} else {
			found.others = append(found.others, entry.Name())
		}
	}
	if len(found.exported) > 0 && !overwrite {
		return found, fmt.Errorf("%s holds an earlier export (%s). Choose another directory, or give --overwrite to replace those files, "+
			"with any edits to them", dir, strings.Join(found.exported, ", "))
	}
	if slices.Contains(found.exported, importsFile) {
		imports, err := os.ReadFile(filepath.Join(dir, importsFile))
		if err != nil {
			return found, err
		}
		found.labels = map[importKey]string{}
		for _, match := range importPattern.FindAllStringSubmatch(string(imports), -1) {
			found.labels[importKey{match[1], match[3]}] = match[2]
		}
	}
	return found, found.checkRoom(dir, versionsFile, importsFile)
}

func isMarked(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(mark))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == mark
}

// checkRoom ignores letter case, as some file systems do. OpenTofu would read NAME.tofu in place of NAME.tf.
func (c contents) checkRoom(dir string, names ...string) error {
	for _, other := range c.others {
		if slices.Contains(names, strings.Replace(strings.ToLower(other), ".tofu", ".tf", 1)) {
			return fmt.Errorf("%s is in the way, and was not written by an export. Rename it, or choose another directory",
				filepath.Join(dir, other))
		}
	}
	return nil
}

// write puts all the files in place of an earlier export's, or leaves the directory as it was.
func write(ctx context.Context, dir string, overwrite bool, files fileSet) (err error) {
	names := slices.Sorted(maps.Keys(files))
	present, err := inspect(dir, overwrite) // It may have changed since the export began.
	if err == nil {
		err = present.checkRoom(dir, names...)
	}
	if err != nil {
		return err
	}
	if _, statErr := os.Stat(dir); statErr != nil {
		defer func() {
			if err != nil {
				_ = os.Remove(dir) // Only an empty one goes.
			}
		}()
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	// A CLI reads nothing in a folder beneath, and a rename from there cannot cross file systems.
	stage, err := os.MkdirTemp(dir, ".export-")
	if err != nil {
		return err
	}
	var moves []move
	for _, name := range present.exported {
		moves = append(moves, move{filepath.Join(dir, name), filepath.Join(stage, name+".old")})
	}
	for _, name := range names {
		moves = append(moves, move{filepath.Join(stage, name), filepath.Join(dir, name)})
		if err == nil {
			err = os.WriteFile(filepath.Join(stage, name), files[name].Bytes(), 0o666)
		}
	}
	if err == nil {
		err = ctx.Err()
	}
	if err == nil {
		var isUndone bool
		if isUndone, err = moveAll(moves); err != nil && !isUndone {
			return fmt.Errorf("%w. The earlier files could not all be put back, and the rest are in %s", err, stage)
		}
	}
	_ = os.RemoveAll(stage) // What is left there does no harm.
	return err
}

type move struct{ from, to string }

// moveAll makes every move, or else tries to undo those that it made.
func moveAll(moves []move) (isUndone bool, _ error) {
	for done, m := range moves {
		if err := os.Rename(m.from, m.to); err != nil {
			isUndone = true
			for _, made := range slices.Backward(moves[:done]) {
				isUndone = os.Rename(made.to, made.from) == nil && isUndone
			}
			return isUndone, err
		}
	}
	return false, nil
}
