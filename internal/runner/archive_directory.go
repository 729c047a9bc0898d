package runner

import (
	"archive/tar"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// Directory is the code in a folder, less what its .terraformignore leaves out and what belongs to
// this machine, such as state. A link that leaves the folder is an error, or with followSymlinks
// stands for what it points to. If the folder does not exist, using it gives an error that matches
// fs.ErrNotExist.
func Directory(dir string, followSymlinks bool) Code {
	return Code{list: func(ctx context.Context, listed *manifest) error {
		root, err := realFolder(dir)
		if err != nil {
			return err
		}
		rules, err := loadIgnoreRules(root)
		if err != nil {
			return err
		}
		listed.warnings = rules.warnings()
		top := place{location: root, name: "."}
		w := walker{listed: listed, rules: rules, followSymlinks: followSymlinks, cliFolders: cliFolders(), trees: []place{top}}
		return w.addChildren(ctx, top)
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

// place is something's location on disk, and its name in the archive.
type place struct{ location, name string }

// walker lists a folder. Each step down works on a copy.
type walker struct {
	listed         *manifest
	rules          ignoreRules
	followSymlinks bool
	// trees are the folder itself, and then each outside folder that the walk came through.
	trees []place
	// cliFolders are the locations that the environment gives the CLI for its downloads.
	cliFolders []string
	// localFolders names the folders of this machine that the walk is in.
	localFolders []string
}

func (w walker) addChildren(ctx context.Context, folder place) error {
	children, err := os.ReadDir(folder.location)
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := ctx.Err(); err != nil {
			return err
		}
		found := place{filepath.Join(folder.location, child.Name()), path.Join(folder.name, child.Name())}
		if err := w.add(ctx, found, child); err != nil {
			return err
		}
	}
	return nil
}

// add passes over sockets, pipes and devices, as the CLI does.
func (w walker) add(ctx context.Context, found place, kind fs.DirEntry) error {
	if local := w.localFolder(found); local != "" {
		if !slices.ContainsFunc(w.rules, func(rule ignoreRule) bool { return rule.negated && rule.hasSegment(local) }) {
			return nil
		}
		w.localFolders = append(slices.Clip(w.localFolders), local)
	}
	switch {
	case kind.IsDir():
		return w.addFolder(ctx, found)
	case w.rules.excludes(found.name), !w.localFoldersAllow(found.name):
		return nil
	case kind.Type().IsRegular():
		return w.addFile(found, kind)
	case kind.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // Windows reports a junction as irregular.
		return w.addLink(ctx, found)
	default:
		return nil
	}
}

func (w walker) addFolder(ctx context.Context, folder place) error {
	if w.rules.prunes(folder.name) {
		return nil
	}
	// A followed link always counts towards the limit, which so bounds a maze of them.
	followed := folder == w.trees[len(w.trees)-1]
	if followed || !w.rules.excludes(folder.name) && !w.rules.excludes(folder.name+"/") {
		if err := w.listed.add(entry{Header: tar.Header{Typeflag: tar.TypeDir, Name: folder.name + "/", Mode: 0o755}}); err != nil {
			return err
		}
	}
	return w.addChildren(ctx, folder)
}

func (w walker) addFile(file place, kind fs.DirEntry) error {
	info, err := kind.Info()
	if err != nil {
		return err
	}
	// Opening within a folder keeps a link that takes the file's place from leading elsewhere.
	within := filepath.Dir(file.location)
	if tree, _, ok := w.treeOf(file.location); ok {
		within = tree.location
	}
	relative, err := filepath.Rel(within, file.location)
	if err != nil {
		return err
	}
	open := func() (io.ReadCloser, error) { return os.OpenInRoot(within, relative) }
	if stays, err := w.staysLocal(file, open); stays || err != nil {
		return err
	}
	return w.listed.add(fileEntry(file.name, info.Size(), info.Mode()&0o100 != 0, open))
}
