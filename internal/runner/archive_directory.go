package runner

import (
	"archive/tar"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Directory is the code in a folder, less what its .terraformignore leaves out. If the folder
// does not exist, using it gives an error that matches fs.ErrNotExist.
func Directory(dir string) Code {
	return Code{func(ctx context.Context, listed *manifest) error {
		root, err := realFolder(dir)
		if err != nil {
			return err
		}
		rules, err := loadIgnoreRules(root)
		if err != nil {
			return err
		}
		return filepath.WalkDir(root, func(location string, found fs.DirEntry, err error) error {
			if err = cmp.Or(err, ctx.Err()); err != nil || location == root {
				return err
			}
			relative, err := filepath.Rel(root, location)
			if err != nil {
				return err
			}
			name := filepath.ToSlash(relative)
			if found.IsDir() && rules.prunes(name) {
				return fs.SkipDir
			}
			if rules.excludes(name) || found.IsDir() && rules.excludes(name+"/") {
				return nil
			}
			return listed.addFound(root, name, found)
		})
	}}
}

func realFolder(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(absolute)
	if err != nil {
		return "", fmt.Errorf("opening the folder: %w", err)
	}
	if !info.IsDir() {
		return "", fmt.Errorf("%q is a file, not a folder", dir)
	}
	return filepath.EvalSymlinks(absolute)
}

// addFound passes over sockets, pipes and devices, as the CLI does.
func (m *manifest) addFound(root, name string, found fs.DirEntry) error {
	info, err := found.Info()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return m.add(entry{Header: tar.Header{Typeflag: tar.TypeDir, Name: name + "/", Mode: 0o755}})
	case info.Mode().IsRegular():
		return m.add(fileEntry(name, info.Size(), info.Mode()&0o100 != 0, func() (io.ReadCloser, error) { return os.OpenInRoot(root, name) }))
	case info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // Windows reports a junction as irregular.
		target, err := linkTarget(root, name)
		if err != nil {
			return err
		}
		return m.add(entry{Header: tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target, Mode: 0o777}})
	default:
		return nil
	}
}

// linkTarget returns where a link ends up, relative to the link, so that it works wherever the
// archive is unpacked.
func linkTarget(root, name string) (string, error) {
	link := filepath.Join(root, name)
	written, err := os.Readlink(link)
	if err != nil {
		return "", err
	}
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		// A dangling link may point to something that the run makes.
		if target = written; !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(link), target)
		}
	}
	if inRoot, err := filepath.Rel(root, target); err != nil || !filepath.IsLocal(inRoot) {
		return "", fmt.Errorf("the link %q leads to %q, outside the folder. Copy its target in, upload a folder that holds both, or list the link in %s",
			name, written, ignoreFile)
	}
	target, err = filepath.Rel(filepath.Dir(link), target)
	return filepath.ToSlash(target), err
}
