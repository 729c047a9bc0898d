package runner

import (
	"archive/tar"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// addLink keeps a link to something in the archive as a relative link, which works wherever that
// is unpacked. That also ends every cycle through outside folders.
func (w walker) addLink(ctx context.Context, link place) error {
	written, err := os.Readlink(link.location)
	if err != nil {
		return err
	}
	target, unresolved := filepath.EvalSymlinks(link.location)
	if unresolved != nil {
		// A dangling link may point to something that the run makes.
		if target = written; !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(link.location), target)
		}
	}
	if tree, inTree, ok := w.treeOf(target); ok {
		relative, err := filepath.Rel(path.Dir(link.name), filepath.Join(tree.name, inTree))
		if err != nil {
			return err
		}
		header := tar.Header{Typeflag: tar.TypeSymlink, Name: link.name, Linkname: filepath.ToSlash(relative), Mode: 0o777}
		return w.listed.add(entry{Header: header})
	}

	// No cause is wrapped: a missing target must not pass for a missing folder.
	refuse := func(why string) error {
		return fmt.Errorf("the link %q leads to %q, %s, or list the link in %s", link.name, written, why, ignoreFile)
	}
	switch {
	case !w.followSymlinks:
		return refuse("outside the folder. Set follow_symlinks = true to upload what it points to, upload a folder that holds both")
	case unresolved != nil:
		return refuse("which is missing, unreadable or a loop of links. Mend it")
	case w.rules.prunes(link.name) && isFolder(target):
		return nil
	case slices.ContainsFunc(w.trees, func(tree place) bool { return holds(target, tree.location) }):
		return refuse("a folder that holds the link itself, so the copy would never end. Point it at what the code needs")
	}
	info, err := os.Lstat(target)
	if err != nil {
		return err
	}
	followed := place{location: target, name: link.name}
	if info.IsDir() {
		w.trees = append(slices.Clip(w.trees), followed)
	}
	return w.add(ctx, followed, fs.FileInfoToDirEntry(info))
}

// treeOf finds the tree that holds a location, and the path within it.
func (w walker) treeOf(location string) (tree place, relative string, ok bool) {
	for _, tree := range w.trees {
		if relative, err := filepath.Rel(tree.location, location); err == nil && filepath.IsLocal(relative) {
			return tree, relative, true
		}
	}
	return place{}, "", false
}

func holds(folder, location string) bool {
	relative, err := filepath.Rel(folder, location)
	return err == nil && filepath.IsLocal(relative)
}

func isFolder(location string) bool {
	info, err := os.Stat(location)
	return err == nil && info.IsDir()
}
